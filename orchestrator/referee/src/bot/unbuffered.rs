//! Makes a bot's prints come out at once. Otherwise they wait in a buffer, and die with the bot.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use mazearena_sandbox::Program;

/// The library by which `stdbuf` sets the buffers of C and C++ programs, if every bot may read it.
static STDBUF_LIBRARY: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let output = Command::new("stdbuf")
        .args(["-oL", "printenv", "LD_PRELOAD"])
        .env_remove("LD_PRELOAD")
        .stdin(Stdio::null())
        .output();
    let path = PathBuf::from(String::from_utf8(output.ok()?.stdout).ok()?.trim());
    (path.starts_with("/usr") && path.is_file()).then_some(path)
});

/// Java, Node, Go and Rust need nothing: they hold back no whole line.
pub(crate) fn unbuffer_stdout(program: &mut Program) {
    program.environment.push(("PYTHONUNBUFFERED", "1".into()));
    if cfg!(target_os = "linux")
        && let Some(library) = &*STDBUF_LIBRARY
    {
        program.environment.extend([
            ("LD_PRELOAD", library.into()),
            ("_STDBUF_O", "L".into()),
            // A program built with `-fsanitize=address` would refuse to follow another library.
            ("ASAN_OPTIONS", "verify_asan_link_order=0".into()),
        ]);
    }
}
