//! The languages whose source is read.

/// A programming language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Ruby,
    Shell,
    C,
    Cpp,
    /// A header of either of those two.
    Header,
    Java,
    Rust,
}

impl Language {
    /// The language of a file, by its name. Notepad adds `.txt` without showing it.
    pub fn of(path: &str) -> Option<Language> {
        let path = path.to_lowercase();
        if path.ends_with(".py.txt") {
            return Some(Language::Python);
        }
        let (_, suffix) = path.rsplit_once('.')?;
        match suffix {
            "py" | "pyw" => Some(Language::Python),
            "js" | "mjs" | "cjs" => Some(Language::JavaScript),
            "rb" => Some(Language::Ruby),
            "sh" => Some(Language::Shell),
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Language::Cpp),
            "h" | "hpp" | "hh" | "hxx" => Some(Language::Header),
            "java" => Some(Language::Java),
            "rs" => Some(Language::Rust),
            _ => None,
        }
    }

    /// The language of a script, by its `#!` line.
    pub fn of_script(text: &str) -> Option<Language> {
        let interpreter = text.lines().next()?.strip_prefix("#!")?;
        let names = [
            ("python", Language::Python),
            ("node", Language::JavaScript),
            ("ruby", Language::Ruby),
            ("sh", Language::Shell),
        ];
        let (_, language) = names.iter().find(|(name, _)| interpreter.contains(name))?;
        Some(*language)
    }

    /// The program that runs its scripts, unless it is compiled.
    pub fn interpreter(self) -> Option<&'static str> {
        match self {
            Language::Python => Some("python3"),
            Language::JavaScript => Some("node"),
            Language::Ruby => Some("ruby"),
            Language::Shell => Some("bash"),
            _ => None,
        }
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Language::C | Language::Cpp | Language::Header)
    }

    /// Whether `#` begins a comment, in place of `//` and `/*`.
    pub fn has_hash_comments(self) -> bool {
        matches!(self, Language::Python | Language::Ruby | Language::Shell)
    }
}
