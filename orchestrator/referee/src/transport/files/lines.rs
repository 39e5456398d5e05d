//! Finds what is new in an action file by comparing contents, whether the bot appends, prepends or rewrites.

use mazearena_games::course::split_claim;
use mazearena_text::{decode, wide_encoding};

/// What has been taken from one action file.
#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    /// The file's bytes, as far as they have been taken.
    pub bytes: Vec<u8>,
    /// Whether the file has grown at its end, which an overwritten one never does.
    pub appends: bool,
}

/// New lines, oldest first.
#[derive(Debug, Default, PartialEq)]
pub(super) struct News {
    pub lines: Vec<String>,
    /// There may be more once the writer has finished.
    pub is_pending: bool,
}

fn lines_of(text: &str) -> impl DoubleEndedIterator<Item = String> + '_ {
    let lines = text.lines().map(|line| {
        line.trim_matches(|symbol: char| symbol.is_whitespace() || "\u{feff}\0".contains(symbol))
    });
    lines.filter(|line| !line.is_empty()).map(String::from)
}

/// Decodes a piece of a file that begins with `start`.
fn decode_piece(piece: &[u8], start: &[u8]) -> String {
    match wide_encoding(start) {
        Some(encoding) => decode(encoding.decode(piece).0.as_bytes()).into_owned(),
        None => decode(piece).into_owned(),
    }
}

impl Seen {
    /// Whether the next action could leave the file's contents as they are.
    pub fn could_be_repeated(&self) -> bool {
        !self.appends && !self.bytes.is_empty()
    }

    /// Compares a file that has been written to with what was seen before. `is_finished` says that the writer is done.
    pub fn compare(&mut self, content: Vec<u8>, is_finished: bool) -> News {
        if let Some(added) = content
            .strip_prefix(&self.bytes[..])
            .filter(|added| !added.is_empty() && !self.is_revised_by(added))
        {
            return self.append(added, is_finished);
        }
        let text = decode(&content);
        let (old, new): (Vec<String>, Vec<String>) = (
            lines_of(&decode(&self.bytes)).collect(),
            lines_of(&text).collect(),
        );
        let is_growth = new.len() > old.len();
        let lines = if is_growth && new.ends_with(&old) && !new.starts_with(&old) {
            new[..new.len() - old.len()].iter().rev().cloned().collect()
        } else if new.is_empty()
            || (!is_finished && (old.starts_with(&new) || !text.ends_with('\n')))
        {
            // A rewrite may be under way.
            return News {
                lines: Vec::new(),
                is_pending: !new.is_empty(),
            };
        } else if new.starts_with(&old) && (is_growth || self.appends) {
            new[old.len()..].to_vec()
        } else {
            self.appends = false;
            new
        };
        self.appends |= is_growth && !old.is_empty() && lines.len() < text.lines().count();
        drop(text);
        self.bytes = content;
        News {
            lines,
            is_pending: false,
        }
    }

    /// Whether `added` only lengthens the last line, as when `left 1.2` is overwritten with `left 1.25`.
    fn is_revised_by(&self, added: &[u8]) -> bool {
        let last = self
            .bytes
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        added[0].is_ascii_digit() && split_claim(&String::from_utf8_lossy(last)).1.is_some()
    }

    /// Takes what was added at the end of the file.
    pub fn append(&mut self, added: &[u8], is_finished: bool) -> News {
        let start = if self.bytes.is_empty() {
            added
        } else {
            &self.bytes
        };
        let has_padding = wide_encoding(start) == Some(encoding_rs::UTF_16LE);
        let last_break = memchr::memrchr2(b'\n', b'\r', added)
            .map(|at| (at + 1 + usize::from(has_padding)).min(added.len()));
        let whole = if is_finished {
            added.len()
        } else {
            last_break.unwrap_or(0)
        };
        let lines: Vec<String> = lines_of(&decode_piece(&added[..whole], start)).collect();
        self.appends |= !lines.is_empty() && self.bytes.iter().any(u8::is_ascii_alphabetic);
        self.bytes.extend_from_slice(&added[..whole]);
        News {
            lines,
            is_pending: whole < added.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each version of a file adds, when the writer has closed it.
    fn follow(versions: &[&str]) -> Vec<String> {
        let mut seen = Seen::default();
        versions
            .iter()
            .map(|version| {
                seen.compare(version.as_bytes().into(), true)
                    .lines
                    .join("+")
            })
            .collect()
    }

    #[test]
    fn every_way_of_writing_gives_each_action_once() {
        let expected = ["up", "up", "left", "up"];
        assert_eq!(
            follow(&["up\n", "up\nup\n", "up\nup\nleft\n", "up\nup\nleft\nup\n"]),
            expected
        );
        assert_eq!(follow(&["up", "up", "left", "up"]), expected);
        assert_eq!(follow(&["up\n", "up\n", "left\n", "up\n"]), expected);
        assert_eq!(
            follow(&["up", "up\nup", "up\nup\nleft", "up\nup\nleft\nup"]),
            expected
        );
        assert_eq!(
            follow(&["up\n", "up\nup\n", "left\nup\nup\n", "up\nleft\nup\nup\n"]),
            expected
        );
        assert_eq!(follow(&["up", "upup", "upupleft", "upupleftup"]), expected);
        assert_eq!(
            follow(&[
                "\u{feff} up \r\n\r\n",
                "\u{feff} up \r\n\r\n\u{feff}\tup\r\n"
            ]),
            ["up", "up"]
        );
        assert_eq!(follow(&["up 1.2", "up 1.25"]), ["up 1.2", "up 1.25"]);
    }

    #[test]
    fn a_rewrite_seen_half_done_adds_nothing() {
        let mut seen = Seen::default();
        seen.compare("up\n".into(), true);
        seen.compare("up\nleft\n".into(), true);
        for part in ["", "up\n", "up\nle", "up\nleft\n", "up\nleft\ndo"] {
            assert_eq!(seen.compare(part.into(), false).lines, [""; 0], "{part:?}");
        }
        assert_eq!(
            seen.compare("up\nleft\ndown\n".into(), false).lines,
            ["down"]
        );
        assert_eq!(seen.compare("up\nleft\ndown\n".into(), true).lines, [""; 0]);
    }

    #[test]
    fn powershell_appends_in_utf16() {
        let wide = |text: &str| {
            text.encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<u8>>()
        };
        let mut seen = Seen::default();
        assert_eq!(seen.compare(wide("\u{feff}up\r\n"), false).lines, ["up"]);
        assert_eq!(
            seen.compare(wide("\u{feff}up\r\nleft\r\n"), false).lines,
            ["left"]
        );
    }
}
