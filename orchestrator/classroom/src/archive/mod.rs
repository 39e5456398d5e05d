//! Unpacks what a team sent: a zip, a tarball or one file. Only plain files and folders come out, beneath one folder.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::{fs, io};

use bytesize::ByteSize;
use flate2::read::MultiGzDecoder;
use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, decode, printable, read_text};

/// The largest upload.
pub const MAX_UPLOAD: u64 = 32 << 20;
/// The most that it may expand to.
const MAX_BYTES: u64 = 128 << 20;
const MAX_ENTRIES: usize = 5000;
const MAX_DEPTH: usize = 32;
/// Room for a tar entry's own header, with a long name.
const MAX_HEADER: u64 = 64 << 10;
/// What archivers and tools add, and no bot needs.
const LITTER: [&str; 7] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    "__pycache__",
    "pax_global_header",
];

enum Mishap {
    Refused(String),
    Host(io::Error),
}

fn damaged(error: impl std::fmt::Display) -> Mishap {
    Mishap::Refused(format!(
        "the archive can't be read ({}); make it again as a plain zip",
        printable(&error.to_string(), 200)
    ))
}

fn refused(name: &str, cause: &str) -> Mishap {
    Mishap::Refused(format!("`{}` {cause}", printable(name, 120)))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File,
    Folder,
    Other,
}

struct Unpacker<'a> {
    folder: &'a Path,
    entries: usize,
    bytes: u64,
}

impl Unpacker<'_> {
    fn add(&mut self, name: &str, kind: Kind, content: impl Read) -> Result<(), Mishap> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(Mishap::Refused(format!(
                "the archive has over {MAX_ENTRIES} entries; leave out .git, venvs and build output"
            )));
        }
        let parts: Vec<&str> = name
            .split(['/', '\\'])
            .filter(|part| !["", "."].contains(part))
            .collect();
        let has_drive = parts
            .first()
            .is_some_and(|first| first.as_bytes().get(1) == Some(&b':'));
        if name.starts_with(['/', '\\']) || has_drive || parts.contains(&"..") {
            return Err(refused(name, "leads out of the bot's folder"));
        }
        if kind == Kind::Other {
            return Err(refused(
                name,
                "is a link or a device; an upload may hold only files and folders",
            ));
        }
        if parts.len() > MAX_DEPTH
            || name.len() > 1024
            || parts
                .iter()
                .any(|part| part.len() > 255 || part.contains('\0'))
        {
            return Err(refused(name, "is too long or too deep a name"));
        }
        let is_litter = parts
            .iter()
            .any(|part| LITTER.contains(part) || part.starts_with("._"));
        let path = self.folder.join(PathBuf::from_iter(&parts));
        let blame = |error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                refused(name, "is in the archive twice")
            }
            _ => Mishap::Host(error),
        };
        if is_litter || parts.is_empty() {
            self.copy(content, io::sink())
        } else if kind == Kind::Folder || name.ends_with(['/', '\\']) {
            fs::create_dir_all(path)
                .map_err(blame)
                .and_then(|()| self.copy(content, io::sink()))
        } else {
            let file = fs::create_dir_all(path.parent().unwrap_or(self.folder))
                .and_then(|()| File::create_new(&path));
            self.copy(content, file.map_err(blame)?)
        }
    }

    /// Counts what really comes out, since an archive can lie about its sizes.
    fn copy(&mut self, mut content: impl Read, mut out: impl io::Write) -> Result<(), Mishap> {
        let mut buffer = [0; 1 << 15];
        loop {
            let length = content.read(&mut buffer).map_err(damaged)?;
            self.bytes += length as u64;
            if self.bytes > MAX_BYTES {
                return Err(Mishap::Refused(format!(
                    "the archive expands past the limit of {}",
                    ByteSize(MAX_BYTES)
                )));
            }
            if length == 0 {
                return Ok(());
            }
            out.write_all(&buffer[..length]).map_err(Mishap::Host)?;
        }
    }

    fn zip(&mut self, file: File) -> Result<(), Mishap> {
        let mut archive = zip::ZipArchive::new(io::BufReader::new(file)).map_err(damaged)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            let is_plain = entry
                .unix_mode()
                .is_none_or(|mode| [0, 0o040_000, 0o100_000].contains(&(mode & 0o170_000)));
            let name = decode(entry.name_raw()).into_owned();
            self.add(
                &name,
                if is_plain { Kind::File } else { Kind::Other },
                entry,
            )?;
        }
        Ok(())
    }

    fn tar(&mut self, input: impl Read) -> Result<(), Mishap> {
        // The tar crate holds a long name in memory whole, so what it may read between entries is rationed.
        let allowance = std::cell::Cell::new(MAX_HEADER);
        let mut archive = tar::Archive::new(Rationed(input, &allowance));
        for entry in archive.entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let kind = match entry.header().entry_type() {
                tar::EntryType::Regular | tar::EntryType::Continuous => Kind::File,
                tar::EntryType::Directory | tar::EntryType::XGlobalHeader => Kind::Folder,
                _ => Kind::Other,
            };
            let name = decode(&entry.path_bytes()).into_owned();
            allowance.set(u64::MAX);
            self.add(&name, kind, entry)?;
            allowance.set(MAX_HEADER);
        }
        Ok(())
    }

    fn one_file(&mut self, file: File, name: Option<&str>, start: &[u8]) -> Result<(), Mishap> {
        let name = name
            .and_then(|name| name.rsplit(['/', '\\']).next())
            .filter(|name| !name.is_empty());
        let suffix = name
            .and_then(|name| name.rsplit_once('.'))
            .map(|(_, suffix)| suffix.to_lowercase());
        let is_text = !decode(start).contains('\0');
        let (name, manifest) = match suffix.as_deref() {
            Some("so") | None if start.starts_with(b"\x7fELF") => {
                ("bot.so", "library = \"bot.so\"\n")
            }
            Some("py" | "txt") | None if is_text => ("bot.py", ""),
            Some("js") => (
                "bot.js",
                "transport = \"stdio\"\ncommand = [\"node\", \"bot.js\"]\n",
            ),
            Some("c") => (
                "bot.c",
                "transport = \"stdio\"\nbuild = [\"cc\", \"-O2\", \"-o\", \"bot\", \"bot.c\", \"-lm\"]\ncommand = [\"./bot\"]\n",
            ),
            _ => {
                let advice = "can't be taken as it is; send a .py, .js, .c or .so file, or a .zip, .tar or .tar.gz of the bot's folder";
                return Err(refused(name.unwrap_or("the file"), advice));
            }
        };
        self.add(name, Kind::File, file)?;
        if manifest.is_empty() {
            Ok(())
        } else {
            self.add("bot.toml", Kind::File, manifest.as_bytes())
        }
    }

    fn unpack(&mut self, path: &Path, name: Option<&str>) -> Result<PathBuf, Mishap> {
        let mut file = File::open(path).map_err(Mishap::Host)?;
        let mut start = Vec::new();
        (&file)
            .take(512)
            .read_to_end(&mut start)
            .and_then(|_| file.rewind())
            .map_err(Mishap::Host)?;
        fs::create_dir_all(self.folder).map_err(Mishap::Host)?;
        match &start[..] {
            [] => return Err(Mishap::Refused("the file is empty".into())),
            [b'P', b'K', 3 | 5, 4 | 6, ..] => self.zip(file)?,
            [0x1f, 0x8b, ..] => self.tar(MultiGzDecoder::new(file))?,
            _ if start.get(257..262) == Some(b"ustar") => self.tar(file)?,
            _ => self.one_file(file, name, &start)?,
        }
        // People pack the folder, or the folder around that, as often as its content.
        let mut top = self.folder.to_path_buf();
        loop {
            let entries = fs::read_dir(&top)
                .map_err(Mishap::Host)?
                .flatten()
                .map(|entry| entry.path());
            let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) =
                entries.partition(|path| path.is_dir());
            let is_bot = |file: &PathBuf| {
                [".py", "bot.toml", "bot.toml.txt"]
                    .iter()
                    .any(|end| file.to_string_lossy().to_lowercase().ends_with(end))
            };
            match &folders[..] {
                [only] if !files.iter().any(is_bot) => top.clone_from(only),
                _ => {
                    return declare_stdio(&top, &files)
                        .map(|()| top)
                        .map_err(Mishap::Host);
                }
            }
        }
    }
}

/// A `bot.py` with no `bot.toml` is a file bot, unless it reads its standard input and says `ready`.
fn declare_stdio(folder: &Path, files: &[PathBuf]) -> io::Result<()> {
    let has_manifest = files
        .iter()
        .any(|file| file.to_string_lossy().to_lowercase().contains("bot.toml"));
    let script = read_text(&folder.join("bot.py"), MAX_CONFIG_BYTES).unwrap_or_default();
    let has = |signs: [&str; 2]| signs.iter().any(|sign| script.contains(sign));
    let is_stdio = has(["stdin", "input("])
        && has(["\"ready\"", "'ready'"])
        && !folder.join("bot.toml").exists();
    if is_stdio && !has_manifest {
        fs::write(folder.join("bot.toml"), "transport = \"stdio\"\n")
    } else {
        Ok(())
    }
}

struct Rationed<'a, R>(R, &'a std::cell::Cell<u64>);

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let left = self
            .1
            .get()
            .checked_sub(length as u64)
            .ok_or_else(|| io::Error::other("a header is too long"))?;
        self.1.set(left);
        Ok(length)
    }
}

/// Unpacks the file at `path`, which its sender called `name`, into `folder`. Returns where the bot is in there.
///
/// # Errors
/// The outer error is the host's, such as a full disk. The inner one is the sender's.
pub fn unpack(
    path: &Path,
    name: Option<&str>,
    folder: &Path,
) -> Result<Result<PathBuf, BadInput>, HostFault> {
    match (Unpacker {
        folder,
        entries: 0,
        bytes: 0,
    })
    .unpack(path, name)
    {
        Ok(top) => Ok(Ok(top)),
        Err(Mishap::Refused(cause)) => Ok(Err(BadInput(cause))),
        Err(Mishap::Host(error)) => Err(HostFault(format!("can't unpack an upload: {error}"))),
    }
}

#[cfg(test)]
mod tests;
