//! The C ABI of a library bot, as `include/mazearena.h` declares it.

use std::ffi::{c_char, c_void};

/// What `mazearena_abi_version` must return.
pub const ABI_VERSION: u32 = 1;

/// The size of the reply buffer that the referee provides, at the least.
pub const REPLY_CAPACITY: usize = 1 << 20;

/// `mazearena_abi_version`
pub type VersionFn = unsafe extern "C" fn() -> u32;
/// `mazearena_bot_new`
pub type NewFn = unsafe extern "C" fn() -> *mut c_void;
/// `mazearena_bot_message`
pub type MessageFn = unsafe extern "C" fn(*mut c_void, *const c_char, usize, *mut c_char, usize) -> isize;
/// `mazearena_bot_free`
pub type FreeFn = unsafe extern "C" fn(*mut c_void);
