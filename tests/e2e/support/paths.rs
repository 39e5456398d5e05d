//! Where the binary, the repository and other programs are.

use std::env;
use std::path::{Path, PathBuf};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mazearena");

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap().join(path)
}

/// The `PATH` of every program that a test starts.
///
/// A version manager's shim for Python goes last. It is a shell script that costs more than most
/// of these matches do, and the suite starts Python thousands of times.
pub fn search_path() -> String {
    let inherited = env::var("PATH").unwrap();
    let mut folders: Vec<&str> = inherited.split(':').collect();
    // Debian puts nats-server here.
    folders.push("/usr/sbin");
    folders.sort_by_key(|folder| has_python_shim(Path::new(folder)));
    folders.join(":")
}

fn has_python_shim(folder: &Path) -> bool {
    folder.ends_with("shims") && folder.join("python3").exists()
}
