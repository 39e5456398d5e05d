//! What compilers call their output on each system, so that one `bot.toml` serves on all of them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};

/// The prefix and the suffix of a shared library on Linux, macOS and Windows.
const LIBRARY_FORMS: [(&str, &str); 3] = [("lib", ".so"), ("lib", ".dylib"), ("", ".dll")];

/// The program `name` within `folder`, or else the same with or without `.exe`.
pub(crate) fn find_program(folder: &Path, name: &str) -> Option<PathBuf> {
    let stem = name.strip_suffix(".exe").unwrap_or(name);
    first_file(folder, [name.into(), format!("{stem}{EXE_SUFFIX}").into()])
}

/// The library `name` within `folder`, or else the same as this system would call it.
pub(crate) fn find_library(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = Path::new(name);
    let file_name = path.file_name()?.to_str()?;
    let stem = LIBRARY_FORMS
        .iter()
        .find_map(|(prefix, suffix)| file_name.strip_prefix(prefix)?.strip_suffix(suffix))
        .unwrap_or(file_name);
    let native = path.with_file_name(format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}"));
    first_file(folder, [path.into(), native])
}

fn first_file(folder: &Path, candidates: [PathBuf; 2]) -> Option<PathBuf> {
    let found = candidates
        .into_iter()
        .find(|path| folder.join(path).is_file())?;
    Some(Path::new(".").join(found))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_any_system_finds_what_this_one_built() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let library = Path::new("./out").join(format!("{DLL_PREFIX}bot{DLL_SUFFIX}"));
        let program = Path::new("./out").join(format!("bot{EXE_SUFFIX}"));
        std::fs::create_dir(folder.join("out")).unwrap();
        for file in [&library, &program] {
            std::fs::write(folder.join(file), "").unwrap();
        }
        for name in ["out/libbot.so", "out/libbot.dylib", "out/bot.dll"] {
            assert_eq!(find_library(folder, name).as_ref(), Some(&library));
        }
        for name in ["out/bot", "out/bot.exe"] {
            assert_eq!(find_program(folder, name).as_ref(), Some(&program));
        }
        assert_eq!(find_library(folder, "out/other.dll"), None);
    }
}
