//! Finds what is new in an action file by comparing contents, whether the bot appends, prepends or
//! rewrites.

use mazearena_games::course::split_claim;
use mazearena_text::{decode, wide_encoding};

/// What has been taken from one action file.
#[derive(Clone, Debug, Default)]
pub(super) struct TakenLines {
    /// The file's bytes, as far as they have been taken.
    pub bytes: Vec<u8>,
    /// Whether the file has grown at its end, which an overwritten one never does.
    pub appends: bool,
}

/// New lines, oldest first.
#[derive(Debug, Default, PartialEq)]
pub(super) struct NewLines {
    pub lines: Vec<String>,
    /// There may be more once the writer has finished.
    pub is_pending: bool,
}

/// The lines that are not blank, trimmed.
fn lines_of(text: &str) -> Vec<String> {
    let is_padding =
        |symbol: char| symbol.is_whitespace() || symbol == '\u{feff}' || symbol == '\0';
    text.lines()
        .map(|line| line.trim_matches(is_padding))
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

/// Decodes a piece of a file that begins with `start`.
fn decode_piece(piece: &[u8], start: &[u8]) -> String {
    let Some(encoding) = wide_encoding(start) else {
        return decode(piece).into_owned();
    };
    let (text, _, _) = encoding.decode(piece);
    decode(text.as_bytes()).into_owned()
}

/// How many bytes of `piece`, of a file that begins with `start`, are whole lines.
fn length_of_whole_lines(piece: &[u8], start: &[u8]) -> usize {
    let Some(line_break) = memchr::memrchr2(b'\n', b'\r', piece) else {
        return 0;
    };
    // In UTF-16LE, a zero byte follows the break.
    let break_length = if wide_encoding(start) == Some(encoding_rs::UTF_16LE) {
        2
    } else {
        1
    };
    (line_break + break_length).min(piece.len())
}

impl TakenLines {
    /// Whether the next action could leave the file's contents as they are.
    pub fn could_be_repeated(&self) -> bool {
        !self.appends && !self.bytes.is_empty()
    }

    /// Compares a file that has been written to with what was seen before. `is_finished` says that
    /// the writer is done.
    pub fn compare(&mut self, content: Vec<u8>, is_finished: bool) -> NewLines {
        if let Some(added) = content.strip_prefix(&self.bytes[..])
            && !added.is_empty()
            && !self.is_revised_by(added)
        {
            return self.append(added, is_finished);
        }
        let text = decode(&content).into_owned();
        let old = lines_of(&decode(&self.bytes));
        let new = lines_of(&text);
        let has_grown = new.len() > old.len();
        let is_prepended = has_grown && new.ends_with(&old) && !new.starts_with(&old);
        let may_be_half_written = !is_finished && (old.starts_with(&new) || !text.ends_with('\n'));
        let is_extended = new.starts_with(&old) && (has_grown || self.appends);
        let lines = if is_prepended {
            new[..new.len() - old.len()].iter().rev().cloned().collect()
        } else if new.is_empty() || may_be_half_written {
            return NewLines {
                lines: Vec::new(),
                is_pending: !new.is_empty(),
            };
        } else if is_extended {
            new[old.len()..].to_vec()
        } else {
            self.appends = false;
            new
        };
        let has_kept_old_lines = !old.is_empty() && lines.len() < text.lines().count();
        if has_grown && has_kept_old_lines {
            self.appends = true;
        }
        self.bytes = content;
        NewLines {
            lines,
            is_pending: false,
        }
    }

    /// Whether `added` only lengthens the last line, as when `left 1.2` becomes `left 1.25`.
    fn is_revised_by(&self, added: &[u8]) -> bool {
        if !added[0].is_ascii_digit() {
            return false;
        }
        let last_line = self
            .bytes
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let last_line = String::from_utf8_lossy(last_line);
        let (_, claim) = split_claim(&last_line);
        claim.is_some()
    }

    /// Takes what was added at the end of the file.
    pub fn append(&mut self, added: &[u8], is_finished: bool) -> NewLines {
        let start = if self.bytes.is_empty() {
            added
        } else {
            &self.bytes
        };
        let length = if is_finished {
            added.len()
        } else {
            length_of_whole_lines(added, start)
        };
        let lines = lines_of(&decode_piece(&added[..length], start));
        if !lines.is_empty() && self.bytes.iter().any(u8::is_ascii_alphabetic) {
            self.appends = true;
        }
        self.bytes.extend_from_slice(&added[..length]);
        NewLines {
            lines,
            is_pending: length < added.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each version of a file adds, when the writer has closed it.
    fn follow(versions: &[&str]) -> Vec<String> {
        let mut seen = TakenLines::default();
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
        let mut seen = TakenLines::default();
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
        let mut seen = TakenLines::default();
        assert_eq!(seen.compare(wide("\u{feff}up\r\n"), false).lines, ["up"]);
        assert_eq!(
            seen.compare(wide("\u{feff}up\r\nleft\r\n"), false).lines,
            ["left"]
        );
    }
}
