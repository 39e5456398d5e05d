//! Loads a library bot through the C ABI: in a child process, or in the referee if it is trusted.
#![expect(unsafe_code)]

use std::error::Error;
use std::ffi::c_void;
use std::io;
use std::io::{BufRead, Write};
use std::path::Path;

use mazearena_protocol::Handler;
use mazearena_protocol::abi::{
    FreeFn, MAZEARENA_ABI_VERSION, MAZEARENA_REPLY_CAPACITY, MessageFn, NewFn, VersionFn,
};

/// The hidden command of the binary that calls [`serve_library`].
pub const HOST_COMMAND: &str = "library-host";

/// One seat's handle into a loaded library.
pub(crate) struct Library {
    bot: *mut c_void,
    message: MessageFn,
    free: FreeFn,
    input: Vec<u8>,
    reply: Vec<u8>,
}

impl Library {
    /// The library is never unloaded, since unloading can crash.
    pub fn load(path: &Path) -> Result<Library, String> {
        let explain = |error: libloading::Error| {
            error
                .source()
                .map_or_else(|| error.to_string(), ToString::to_string)
        };
        // SAFETY: loading runs the library's initialisers, and nothing can show that its functions
        // have the types that the ABI gives them. So this runs in a sandboxed child, unless the
        // organiser vouches for the library.
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path).map_err(explain)?));
            let version = library
                .get::<VersionFn>("mazearena_abi_version")
                .map_err(explain)?();
            if version != MAZEARENA_ABI_VERSION {
                return Err(format!(
                    "the library is for version {version} of the ABI, and this is version {MAZEARENA_ABI_VERSION}"
                ));
            }
            let message = *library
                .get::<MessageFn>("mazearena_bot_message")
                .map_err(explain)?;
            let free = *library
                .get::<FreeFn>("mazearena_bot_free")
                .map_err(explain)?;
            let bot = library.get::<NewFn>("mazearena_bot_new").map_err(explain)?();
            if bot.is_null() {
                return Err("mazearena_bot_new returned NULL".into());
            }
            Ok(Library {
                bot,
                message,
                free,
                input: Vec::new(),
                reply: vec![0; MAZEARENA_REPLY_CAPACITY],
            })
        }
    }
}

impl Handler for Library {
    fn handle(&mut self, message: &[u8], reply: &mut Vec<u8>) -> io::Result<()> {
        self.input.clear();
        self.input.extend_from_slice(message);
        self.input.push(0);
        let input = self.input.as_ptr().cast();
        let output = self.reply.as_mut_ptr().cast();
        // SAFETY: the handle is the library's own, and both buffers have the lengths given, as the
        // ABI promises.
        let length = unsafe {
            (self.message)(
                self.bot,
                input,
                message.len(),
                output,
                MAZEARENA_REPLY_CAPACITY,
            )
        };
        let answer = usize::try_from(length)
            .ok()
            .and_then(|length| self.reply.get(..length));
        let Some(answer) = answer else {
            let cause = format!("mazearena_bot_message returned {length}");
            return Err(io::Error::other(cause));
        };
        reply.extend_from_slice(answer);
        Ok(())
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: the handle came from `mazearena_bot_new`, and is not used again.
        unsafe { (self.free)(self.bot) }
    }
}

/// Plays the library at `path` on what this process was given as its stdin and stdout. What the
/// library prints goes to stderr.
pub fn serve_library(path: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if let Some((messages, replies)) = mazearena_sandbox::shared_stdio()? {
        take_stdout()?;
        return serve_on(path, messages, replies);
    }
    serve_on(path, io::stdin().lock(), take_stdout()?)
}

fn serve_on(path: &Path, messages: impl BufRead, replies: impl Write) -> io::Result<()> {
    let mut library = Library::load(path).map_err(io::Error::other)?;
    mazearena_protocol::serve(&mut library, messages, replies)
}

#[cfg(unix)]
fn take_stdout() -> io::Result<impl Write> {
    let replies = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(replies))
}

#[cfg(windows)]
fn take_stdout() -> io::Result<impl Write> {
    let replies = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and nothing here writes to the first. The C runtime also
    // changes the process's standard handle, which a library's own runtime reads as it loads.
    if unsafe { libc::dup2(2, 1) } != 0 {
        return Err(io::Error::other("can't send stdout to stderr"));
    }
    Ok(std::fs::File::from(replies))
}
