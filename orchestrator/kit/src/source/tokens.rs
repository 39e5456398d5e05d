//! Splits source code into tokens, without its comments. It is only as exact as guessing and
//! comparing need.

use super::language::Language;

/// The longest character literal, such as `'\u{1f409}'`. Rust's lifetimes are never closed.
const MAX_CHARACTER_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    /// A string, without its quotation marks.
    Quoted,
    /// One character of punctuation.
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub text: String,
    /// Counted from 1.
    pub line: usize,
}

impl Token {
    /// Whether this is the word or symbol `text`, and not a string that says so.
    pub fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::Quoted && self.text == text
    }

    /// Its text, if it is a string.
    pub fn quoted(&self) -> Option<&str> {
        (self.kind == TokenKind::Quoted).then_some(&self.text)
    }
}

/// The first piece of some code.
struct Piece<'a> {
    /// In bytes.
    length: usize,
    token: Option<(TokenKind, &'a str)>,
}

pub(crate) fn tokenize(code: &str, language: Language) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let piece = first_piece(rest, first, language);
        if let Some((kind, text)) = piece.token {
            let text = text.replace("\\\\", "\\");
            tokens.push(Token { kind, text, line });
        }
        line += rest[..piece.length].matches('\n').count();
        rest = &rest[piece.length..];
    }
    tokens
}

fn first_piece(code: &str, first: char, language: Language) -> Piece<'_> {
    let skip = |length| Piece {
        length,
        token: None,
    };
    let take = |kind, length| Piece {
        length,
        token: Some((kind, &code[..length])),
    };
    if first.is_whitespace() {
        return skip(first.len_utf8());
    }
    if let Some(length) = comment_length(code, language) {
        return skip(length);
    }
    if let Some(piece) = string(code, language) {
        return piece;
    }
    let is_in_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    if !is_in_word(first) {
        return take(TokenKind::Symbol, first.len_utf8());
    }
    let length = code
        .find(|symbol| !is_in_word(symbol))
        .unwrap_or(code.len());
    if first.is_ascii_digit() {
        take(TokenKind::Number, length)
    } else {
        take(TokenKind::Word, length)
    }
}

fn comment_length(code: &str, language: Language) -> Option<usize> {
    let line_comment = if language.has_hash_comments() {
        "#"
    } else {
        "//"
    };
    if code.starts_with(line_comment) {
        return Some(code.find('\n').unwrap_or(code.len()));
    }
    if !language.has_hash_comments() && code.starts_with("/*") {
        return Some(code.find("*/").map_or(code.len(), |end| end + 2));
    }
    None
}

/// The string that `code` begins with. One that is left open ends with its line.
fn string(code: &str, language: Language) -> Option<Piece<'_>> {
    let quotes = ["\"\"\"", "'''", "\"", "'", "`"];
    let quote = quotes.into_iter().find(|quote| code.starts_with(quote))?;
    let can_span_lines = !["\"", "'"].contains(&quote);
    let is_character = quote == "'" && language.interpreter().is_none();
    let content = &code[quote.len()..];
    let piece = |end: usize, closing: usize| Piece {
        length: quote.len() + end + closing,
        token: Some((TokenKind::Quoted, &content[..end])),
    };
    let mut symbols = content.char_indices();
    while let Some((index, symbol)) = symbols.next() {
        if content[index..].starts_with(quote) {
            return Some(piece(index, quote.len()));
        }
        if is_character && (index > MAX_CHARACTER_BYTES || symbol == '\n') {
            return None;
        }
        if symbol == '\n' && !can_span_lines {
            return Some(piece(index, 0));
        }
        if symbol == '\\' {
            symbols.next();
        }
    }
    Some(piece(content.len(), 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strings(code: &str, language: Language) -> Vec<(usize, String)> {
        let tokens = tokenize(code, language);
        let quoted = tokens.into_iter().filter(|token| token.quoted().is_some());
        quoted.map(|token| (token.line, token.text)).collect()
    }

    #[test]
    fn strings_are_told_from_comments_and_lifetimes() {
        let python = "# don't\n'''a\n\"b\"'''\nme = \"it's\" // 2  # 'c'\nopen('d\\\\e', 'open";
        let expected = [(2, "a\n\"b\""), (4, "it's"), (5, "d\\e"), (5, "open")];
        assert_eq!(
            strings(python, Language::Python),
            expected.map(|(line, text)| (line, text.into()))
        );
        let rust = "/* \"a\"\n */ fn f(x: &'static str, é: u8) { g(\"#b\", '\"') } // \"c\"";
        assert_eq!(
            strings(rust, Language::Rust),
            [(2, "#b".into()), (2, "\"".into())]
        );
    }
}
