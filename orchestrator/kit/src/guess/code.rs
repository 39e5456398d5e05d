//! The source of one program, and the questions that are asked of it.

use crate::source::{SourceFile, SourceTree, Token, TokenKind};

/// How unlikely a guess is.
pub(crate) type Cost = u32;

/// A guess that costs no more than this has evidence in the source.
pub(crate) const EVIDENT: Cost = 10;

/// The files that make up one program, its entry point first.
pub(crate) struct Code<'a> {
    pub files: Vec<&'a SourceFile>,
    /// All that is in the bot's folder.
    pub tree: &'a SourceTree,
}

impl<'a> Code<'a> {
    /// For a program that has no source to read.
    pub(super) fn none(tree: &'a SourceTree) -> Code<'a> {
        let files = Vec::new();
        Code { files, tree }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &'a [Token]> {
        self.files.iter().flat_map(|file| file.lines())
    }

    fn tokens(&self) -> impl Iterator<Item = &'a Token> {
        self.files.iter().flat_map(|file| &file.tokens)
    }

    pub(super) fn strings(&self) -> impl Iterator<Item = &'a str> {
        self.tokens().filter_map(Token::quoted)
    }

    /// Whether a string is `text`, in any letter case.
    pub(super) fn has_string(&self, text: &str) -> bool {
        self.strings()
            .any(|string| string.trim_end_matches("\\n").eq_ignore_ascii_case(text))
    }

    /// Whether a word or a string has one of these `parts`, in any letter case.
    pub(super) fn mentions(&self, parts: &[&str]) -> bool {
        self.files.iter().any(|file| mentions(&file.tokens, parts))
    }

    /// Whether these words and symbols stand in a row.
    pub(super) fn has_code(&self, code: &[&str]) -> bool {
        self.files.iter().any(|file| file.has_code(code))
    }

    pub(super) fn has_any_word(&self, words: &[&str]) -> bool {
        self.tokens()
            .any(|token| token.kind == TokenKind::Word && words.contains(&&*token.text))
    }

    pub(super) fn reads_stdin(&self) -> bool {
        self.has_any_word(&["stdin", "STDIN", "cin", "scanf", "getchar", "gets"])
            || self.has_code(&["input", "("])
            || self.has_code(&["System", ".", "in"])
            || self.has_code(&["readFileSync", "(", "0"])
            || self.has_code(&["read", "-", "r"])
    }

    /// Whether it takes its argument number `index` by its place.
    pub(super) fn takes_argument(&self, index: usize) -> bool {
        // Java leaves out the name of the program itself.
        self.has_code(&["argv", "[", &index.to_string(), "]"])
            || self.has_code(&["args", "[", &(index - 1).to_string(), "]"])
    }
}

/// Whether a word or a string among `tokens` has one of these `parts`, in any letter case.
pub(super) fn mentions(tokens: &[Token], parts: &[&str]) -> bool {
    tokens.iter().any(|token| has_any(&token.text, parts))
}

/// Whether `text` has one of these `parts`, in any letter case.
pub(super) fn has_any(text: &str, parts: &[&str]) -> bool {
    let text = text.to_lowercase();
    parts.iter().any(|part| text.contains(part))
}

/// Keeps the cheapest `count` different guesses, cheapest first.
pub(super) fn cheapest<T: PartialEq>(mut guesses: Vec<(Cost, T)>, count: usize) -> Vec<(Cost, T)> {
    guesses.sort_by_key(|(cost, _)| *cost);
    let mut kept: Vec<(Cost, T)> = Vec::new();
    for (cost, guess) in guesses {
        if kept.len() == count {
            break;
        }
        if kept.iter().all(|(_, known)| *known != guess) {
            kept.push((cost, guess));
        }
    }
    kept
}

pub(super) fn words(text: &[&str]) -> Vec<String> {
    text.iter().map(|&word| word.to_owned()).collect()
}
