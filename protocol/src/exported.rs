//! What [`export!`](crate::export!) expands to.
#![expect(unsafe_code)]

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Bot, Handler, Session};

/// Makes a [`Bot`] both a library and a stdio program, by defining the C ABI's functions and
/// `main`.
///
/// Build the crate as a `cdylib` for the one, and as a binary for the other. A panic in a library
/// does not cross into the referee: it is printed, and the bot gives up the match.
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

/// What a library keeps for one seat.
struct SeatState<B> {
    session: Session<B>,
    /// A buffer that each answer is written into.
    answer: Vec<u8>,
}

impl<B: Bot> SeatState<B> {
    /// The answer to `message`, or `None` if the bot gives up the match.
    fn answer(&mut self, message: &[u8]) -> Option<&[u8]> {
        self.answer.clear();
        let handle = || {
            let handled = self.session.handle(message, &mut self.answer);
            // Printing can panic too, so it is done where that is caught.
            if let Err(error) = &handled {
                eprintln!("the bot can't read a message: {error}");
            }
            handled
        };
        match catch_unwind(AssertUnwindSafe(handle)) {
            Ok(Ok(())) => Some(&self.answer),
            _ => None,
        }
    }
}

pub fn new<B: Bot>() -> *mut c_void {
    let seat = SeatState::<B> {
        session: Session::default(),
        answer: Vec::new(),
    };
    Box::into_raw(Box::new(seat)).cast()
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
    let seat = unsafe { &mut *bot.cast::<SeatState<B>>() };
    // SAFETY: as the caller promises.
    let message = unsafe { std::slice::from_raw_parts(message.cast(), length) };
    let Some(answer) = seat.answer(message) else {
        return -1;
    };
    if answer.len() > capacity {
        return -1;
    }
    // SAFETY: `reply` has room, and is not the answer's own buffer.
    unsafe { std::ptr::copy_nonoverlapping(answer.as_ptr(), reply.cast(), answer.len()) };
    answer.len() as isize
}

/// # Safety
/// `bot` is from [`new`] for the same `B`, and is not used again.
pub unsafe fn free<B: Bot>(bot: *mut c_void) {
    // SAFETY: as the caller promises.
    let seat = unsafe { Box::from_raw(bot.cast::<SeatState<B>>()) };
    // The match is over, so a panic in the bot's `Drop` has been printed and changes nothing.
    _ = catch_unwind(AssertUnwindSafe(|| drop(seat)));
}
