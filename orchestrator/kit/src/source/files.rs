//! Finds a bot's own source files among all that is in its folder.

use std::collections::BTreeSet;
use std::path::Path;

use mazearena_text::{MAX_CONFIG_BYTES, read_text};
use walkdir::{DirEntry, WalkDir};

use super::language::Language;
use super::tokens::{Token, TokenKind, tokenize};

/// The most source files that are read, nearest the top first, and the most text in all of them.
const MAX_FILES: usize = 400;
const MAX_BYTES: usize = 8 << 20;
const MAX_SETTINGS_FILES: usize = 8;
const MAX_SETTINGS_BYTES: u64 = 128 << 10;
const MAX_DEPTH: usize = 16;
/// Folders that hold other people's code, or what tools have made.
const FOREIGN_FOLDERS: [&str; 5] = [
    "node_modules",
    "site-packages",
    "CMakeFiles",
    "__pycache__",
    "__MACOSX",
];
/// A folder that has one of these is a virtual environment, or a tool's output.
const FOREIGN_MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
const IMPORT_WORDS: [&str; 5] = ["import", "from", "require", "require_relative", "include"];

/// One file of source code.
pub(crate) struct SourceFile {
    /// From the top of the bot's folder, with forward slashes.
    pub path: String,
    pub language: Language,
    pub tokens: Vec<Token>,
    /// The names on its import lines, in lower case. Each imported file's stem is one of them.
    imported_names: BTreeSet<String>,
}

impl SourceFile {
    pub fn new(path: &str, language: Language, text: &str) -> SourceFile {
        let tokens = tokenize(text, language);
        SourceFile {
            path: path.into(),
            language,
            imported_names: imported_names(&tokens),
            tokens,
        }
    }

    /// The tokens of each line that has any.
    pub fn lines(&self) -> impl Iterator<Item = &[Token]> {
        self.tokens.chunk_by(|a, b| a.line == b.line)
    }

    /// Whether these words and symbols stand in a row.
    pub fn has_code(&self, code: &[&str]) -> bool {
        self.find_code(code).is_some()
    }

    /// The tokens after the first place where these words and symbols stand in a row.
    pub fn find_code(&self, code: &[&str]) -> Option<&[Token]> {
        let is_match = |run: &[Token]| run.iter().zip(code).all(|(token, text)| token.is(text));
        let start = self.tokens.windows(code.len()).position(is_match)?;
        Some(&self.tokens[start + code.len()..])
    }

    pub fn imports(&self, other: &SourceFile) -> bool {
        let is_same_family = self.language == other.language
            || (self.language.is_c_family() && other.language.is_c_family());
        let name = match stem_of(&other.path) {
            "__init__" => file_name(folder_of(&other.path)),
            stem => stem,
        };
        is_same_family
            && self.path != other.path
            && self.imported_names.contains(&name.to_lowercase())
    }
}

fn imported_names(tokens: &[Token]) -> BTreeSet<String> {
    let is_import = |line: &&[Token]| {
        line.iter()
            .any(|token| IMPORT_WORDS.iter().any(|word| token.is(word)))
    };
    let lines = tokens.chunk_by(|a, b| a.line == b.line).filter(is_import);
    let name_of = |token: &Token| match token.kind {
        TokenKind::Word => Some(token.text.to_lowercase()),
        TokenKind::Quoted => Some(stem_of(&token.text).to_lowercase()),
        _ => None,
    };
    lines.flatten().filter_map(name_of).collect()
}

/// What a bot's folder holds, apart from other people's code.
pub(crate) struct SourceTree {
    /// Every file, nearest the top first.
    pub paths: Vec<String>,
    pub sources: Vec<SourceFile>,
    /// The tokens of a few small JSON files, in which a bot may keep its name.
    pub settings: Vec<Token>,
}

impl SourceTree {
    /// A file that can't be read is passed over. No link is followed.
    pub fn read(folder: &Path) -> SourceTree {
        let paths = own_paths(folder);
        let mut sources = Vec::new();
        let mut bytes = 0;
        for path in &paths {
            if sources.len() == MAX_FILES || bytes > MAX_BYTES {
                break;
            }
            let named_language = Language::of(path);
            if named_language.is_none() && file_name(path).contains('.') {
                continue;
            }
            let Ok(text) = read_text(&folder.join(path), MAX_CONFIG_BYTES) else {
                continue;
            };
            if let Some(language) = named_language.or_else(|| Language::of_script(&text)) {
                bytes += text.len();
                sources.push(SourceFile::new(path, language, &text));
            }
        }
        let json_files = paths.iter().filter(|path| path.ends_with(".json"));
        let settings = json_files
            .take(MAX_SETTINGS_FILES)
            .filter_map(|path| read_text(&folder.join(path), MAX_SETTINGS_BYTES).ok())
            .flat_map(|text| tokenize(&text, Language::JavaScript))
            .collect();
        SourceTree {
            paths,
            sources,
            settings,
        }
    }

    /// The paths of the files that have one of these `names`, in any letter case.
    pub fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.paths.iter().map(String::as_str).filter(|path| {
            let name = file_name(path);
            names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted))
        })
    }

    /// `entry`, and then all that it imports, however indirectly.
    pub fn with_imports<'a>(&'a self, entry: &'a SourceFile) -> Vec<&'a SourceFile> {
        let mut files = vec![entry];
        let mut next = 0;
        while let Some(&importer) = files.get(next) {
            for source in self.imported_by(importer) {
                if files.iter().all(|known| known.path != source.path) {
                    files.push(source);
                }
            }
            next += 1;
        }
        files
    }

    /// Two versions of a project may each have a module of one name. The importer's own is taken.
    fn imported_by(&self, importer: &SourceFile) -> Vec<&SourceFile> {
        let imported = self.sources.iter().filter(|file| importer.imports(file));
        let (mut beside, mut elsewhere): (Vec<_>, Vec<_>) =
            imported.partition(|file| folder_of(&file.path) == folder_of(&importer.path));
        let names_beside: Vec<&str> = beside.iter().map(|file| file_name(&file.path)).collect();
        elsewhere.retain(|file| !names_beside.contains(&file_name(&file.path)));
        beside.append(&mut elsewhere);
        beside
    }
}

/// Whether `folder` holds source code, a library or a `bot.toml`, at any depth.
pub fn holds_program(folder: &Path) -> bool {
    own_paths(folder).iter().any(|path| is_program_name(path))
}

/// Whether a file's name is that of source code, a project, a library or a `bot.toml`.
pub fn is_program_name(path: &str) -> bool {
    let endings = [
        ".so",
        ".jar",
        "bot.toml",
        "bot.toml.txt",
        "cargo.toml",
        "makefile",
        "cmakelists.txt",
    ];
    let path = path.to_lowercase();
    Language::of(&path).is_some() || endings.iter().any(|ending| path.ends_with(ending))
}

fn own_paths(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder)
        .max_depth(MAX_DEPTH)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_foreign(entry))
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file());
    let mut paths = Vec::new();
    for entry in entries {
        let inner = entry.path().strip_prefix(folder).ok();
        if let Some(path) = inner.and_then(Path::to_str) {
            paths.push(path.replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    paths.sort_by_key(|path| path.matches('/').count());
    paths
}

fn is_foreign(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') {
        return true;
    }
    let has_marker = |marker: &&str| entry.path().join(marker).exists();
    entry.file_type().is_dir()
        && (FOREIGN_FOLDERS.contains(&&*name) || FOREIGN_MARKERS.iter().any(has_marker))
}

/// The last part of a path, whichever system's slashes it has.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The same without its suffixes.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = file_name(path);
    name.split_once('.').map_or(name, |(stem, _)| stem)
}

/// The folder that a path is in; empty for the top.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
