//! Makes a bot's folder of one script, source file or library.

use std::fs::File;

use mazearena_referee::Failure;
use mazearena_text::decode;

use super::destination::{EntryKind, SEPARATORS, UnpackFolder};
use super::failures::refused_entry;

/// The suffixes of source files that are kept as they are.
const SOURCE_SUFFIXES: [&str; 9] = ["js", "mjs", "cjs", "c", "cpp", "cc", "cxx", "rs", "rb"];

/// `sent_as` is the name or path that the sender gave the file, and `start` is its first bytes.
pub(super) fn unpack(
    file: File,
    sent_as: Option<&str>,
    start: &[u8],
    folder: &mut UnpackFolder<'_>,
) -> Result<(), Failure> {
    let name = sent_as
        .unwrap_or_default()
        .rsplit(SEPARATORS)
        .next()
        .unwrap_or_default();
    let Some(stored_name) = stored_name(name, start) else {
        let shown = if name.is_empty() { "the file" } else { name };
        let advice = "can't be taken as it is; send a .py, .js, .java, .c, .cpp, .rs or .so file, \
                      or a .zip, .tar or .tar.gz of the bot's folder";
        return Err(refused_entry(shown, advice));
    };
    folder.add(&stored_name, EntryKind::File, file)
}

fn stored_name(name: &str, start: &[u8]) -> Option<String> {
    let suffix = name
        .rsplit_once('.')
        .map(|(_, suffix)| suffix.to_lowercase());
    let is_elf = start.starts_with(b"\x7fELF");
    let is_text = !decode(start).contains('\0');
    match suffix.as_deref() {
        Some("so") | None if is_elf => Some("bot.so".into()),
        Some("py" | "txt") | None if is_text => Some("bot.py".into()),
        // Its class is named after it.
        Some("java") => Some(name.into()),
        Some(suffix) if SOURCE_SUFFIXES.contains(&suffix) => Some(format!("bot.{suffix}")),
        _ => None,
    }
}
