//! What [`export!`](crate::export!) expands to.
#![expect(unsafe_code)]

use std::ffi::{c_char, c_void};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Bot, Handler, Session};

/// Makes a [`Bot`] both a library and a stdio program, by defining the C ABI's functions and `main`.
///
/// Build the crate as a `cdylib` for the one, and as a binary for the other. A panic in a library does not cross into
/// the referee: it is printed, and the bot gives up the match.
#[macro_export]
macro_rules! export {
    ($bot:ty) => {
        #[allow(dead_code)]
        fn main() -> ::std::io::Result<()> {
            $crate::serve(
                &mut $crate::Session::<$bot>::default(),
                ::std::io::stdin().lock(),
                ::std::io::stdout(),
            )
        }

        #[allow(unsafe_code)]
        const _: () = {
            use ::std::ffi::{c_char, c_void};

            #[unsafe(no_mangle)]
            extern "C" fn mazearena_abi_version() -> u32 {
                $crate::abi::MAZEARENA_ABI_VERSION
            }

            #[unsafe(no_mangle)]
            extern "C" fn mazearena_bot_new() -> *mut c_void {
                $crate::exported::new::<$bot>()
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn mazearena_bot_message(
                bot: *mut c_void,
                message: *const c_char,
                length: usize,
                reply: *mut c_char,
                capacity: usize,
            ) -> isize {
                // SAFETY: the caller keeps to the ABI.
                unsafe { $crate::exported::message::<$bot>(bot, message, length, reply, capacity) }
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn mazearena_bot_free(bot: *mut c_void) {
                // SAFETY: the caller keeps to the ABI.
                unsafe { $crate::exported::free::<$bot>(bot) }
            }
        };
    };
}

/// A seat's session, and a buffer for its answers.
type Seat<B> = (Session<B>, Vec<u8>);

pub fn new<B: Bot>() -> *mut c_void {
    Box::into_raw(Box::<Seat<B>>::default()).cast()
}

/// # Safety
/// `bot` is from [`new`] for the same `B`, and the buffers have the lengths given.
pub unsafe fn message<B: Bot>(
    bot: *mut c_void,
    message: *const c_char,
    length: usize,
    reply: *mut c_char,
    capacity: usize,
) -> isize {
    // SAFETY: as the caller promises.
    let ((session, answer), message) = unsafe {
        (
            &mut *bot.cast::<Seat<B>>(),
            std::slice::from_raw_parts(message.cast(), length),
        )
    };
    answer.clear();
    let handled = catch_unwind(AssertUnwindSafe(|| {
        session
            .handle(message, answer)
            .inspect_err(|error: &io::Error| eprintln!("the bot can't read a message: {error}"))
    }));
    if !matches!(handled, Ok(Ok(()))) || answer.len() > capacity {
        return -1;
    }
    // SAFETY: `reply` has room, and is not the answer's own buffer.
    unsafe {
        reply
            .cast::<u8>()
            .copy_from_nonoverlapping(answer.as_ptr(), answer.len())
    };
    answer.len() as isize
}

/// # Safety
/// `bot` is from [`new`] for the same `B`, and is not used again.
pub unsafe fn free<B: Bot>(bot: *mut c_void) {
    // SAFETY: as the caller promises.
    let seat = unsafe { Box::from_raw(bot.cast::<Seat<B>>()) };
    // The match is over, so a panic in the bot's `Drop` has been printed and changes nothing.
    _ = catch_unwind(AssertUnwindSafe(|| drop(seat)));
}
