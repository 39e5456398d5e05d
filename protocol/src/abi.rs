//! The C ABI of a library bot. `include/mazearena.h` is generated from this file.
#![expect(unsafe_code)]

use std::ffi::{c_char, c_void};

/// What `mazearena_abi_version` must return.
pub const MAZEARENA_ABI_VERSION: u32 = 1;

/// The least size of the reply buffer that the referee provides.
pub const MAZEARENA_REPLY_CAPACITY: usize = 1_048_576;

unsafe extern "C" {
    /// Returns `MAZEARENA_ABI_VERSION`. It is checked before any other call.
    pub fn mazearena_abi_version() -> u32;

    /// Makes the state for one seat of one match, or returns NULL on failure.
    /// One library may fill several seats at once, on several threads, so keep state here and not in globals.
    pub fn mazearena_bot_new() -> *mut c_void;

    /// Answers one JSON message of the stdio protocol. `message` holds `length` bytes and a closing NUL.
    /// Write the answer into `reply`, without a newline, and return its length: 0 for the end message, which needs none.
    /// A negative value gives up the match. Both buffers are the caller's and last only for this call.
    pub fn mazearena_bot_message(
        bot: *mut c_void,
        message: *const c_char,
        length: usize,
        reply: *mut c_char,
        capacity: usize,
    ) -> isize;

    /// Frees what `mazearena_bot_new` made.
    pub fn mazearena_bot_free(bot: *mut c_void);
}

/// The type of `mazearena_abi_version`.
pub type VersionFn = unsafe extern "C" fn() -> u32;
/// The type of `mazearena_bot_new`.
pub type NewFn = unsafe extern "C" fn() -> *mut c_void;
/// The type of `mazearena_bot_message`.
pub type MessageFn =
    unsafe extern "C" fn(*mut c_void, *const c_char, usize, *mut c_char, usize) -> isize;
/// The type of `mazearena_bot_free`.
pub type FreeFn = unsafe extern "C" fn(*mut c_void);

// The types are those of the declarations.
const _: (VersionFn, NewFn, MessageFn, FreeFn) = (
    mazearena_abi_version,
    mazearena_bot_new,
    mazearena_bot_message,
    mazearena_bot_free,
);
