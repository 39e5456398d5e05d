//! Makes a bot's folder of one script, source file or library.

use std::fs::File;

use mazearena_referee::Failure;
use mazearena_text::decode;

use super::destination::{EntryKind, SEPARATORS, UnpackFolder};
use super::failures::refused_entry;

/// The name that a lone file is given, and the `bot.toml` that it needs beside it.
struct BotTemplate {
    file_name: &'static str,
    manifest: Option<&'static str>,
}

const LIBRARY: BotTemplate = BotTemplate {
    file_name: "bot.so",
    manifest: Some("library = \"bot.so\"\n"),
};
const PYTHON: BotTemplate = BotTemplate {
    file_name: "bot.py",
    manifest: None,
};
const JAVASCRIPT: BotTemplate = BotTemplate {
    file_name: "bot.js",
    manifest: Some("transport = \"stdio\"\ncommand = [\"node\", \"bot.js\"]\n"),
};
const C: BotTemplate = BotTemplate {
    file_name: "bot.c",
    manifest: Some(
        "transport = \"stdio\"\n\
         build = [\"cc\", \"-O2\", \"-o\", \"bot\", \"bot.c\", \"-lm\"]\n\
         command = [\"./bot\"]\n",
    ),
};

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
    let Some(template) = template_for(name, start) else {
        let shown = if name.is_empty() { "the file" } else { name };
        let advice = "can't be taken as it is; send a .py, .js, .c or .so file, \
                      or a .zip, .tar or .tar.gz of the bot's folder";
        return Err(refused_entry(shown, advice));
    };
    folder.add(template.file_name, EntryKind::File, file)?;
    if let Some(manifest) = template.manifest {
        folder.add("bot.toml", EntryKind::File, manifest.as_bytes())?;
    }
    Ok(())
}

fn template_for(name: &str, start: &[u8]) -> Option<BotTemplate> {
    let suffix = name
        .rsplit_once('.')
        .map(|(_, suffix)| suffix.to_lowercase());
    let is_elf = start.starts_with(b"\x7fELF");
    let is_text = !decode(start).contains('\0');
    match suffix.as_deref() {
        Some("so") | None if is_elf => Some(LIBRARY),
        Some("py" | "txt") | None if is_text => Some(PYTHON),
        Some("js") => Some(JAVASCRIPT),
        Some("c") => Some(C),
        _ => None,
    }
}
