//! Keeping the end of a bot's output.

use std::collections::VecDeque;

const KEPT_BYTES: usize = 16 << 10;
/// A longer line is cut in its middle, since too much would go with it.
const LONGEST_DROPPED_LINE: usize = 1 << 10;

/// The end of some output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    /// How much came before `text`, and is left out.
    pub cut_bytes: u64,
}

impl Excerpt {
    /// As much of the end of `output` as a tail keeps.
    pub fn end_of(output: &[u8]) -> Excerpt {
        let start = output.len().saturating_sub(KEPT_BYTES);
        Excerpt::new(&output[start..], start as u64)
    }

    /// If something is cut, the text begins at the start of a line.
    fn new(kept: &[u8], cut_bytes: u64) -> Excerpt {
        let beginning = &kept[..kept.len().min(LONGEST_DROPPED_LINE)];
        let start = match memchr::memchr(b'\n', beginning) {
            Some(newline) if cut_bytes > 0 => newline + 1,
            _ => 0,
        };
        Excerpt {
            text: String::from_utf8_lossy(&kept[start..]).into_owned(),
            cut_bytes: cut_bytes + start as u64,
        }
    }
}

/// The last bytes that a bot wrote to stderr.
#[derive(Default)]
pub(crate) struct StderrTail {
    bytes: VecDeque<u8>,
    /// How many it has written in all.
    written: u64,
    /// How many of those came before the last call of `take_new`.
    taken: u64,
}

impl StderrTail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.written += bytes.len() as u64;
        let skipped = bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.extend(&bytes[skipped..]);
        let excess = self.bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.drain(..excess);
    }

    /// The end of all that was written, under a note if that is not the whole.
    pub fn text(&mut self) -> String {
        let Excerpt { text, cut_bytes } = self.since(0);
        if cut_bytes == 0 {
            return text;
        }
        format!("[the first {cut_bytes} bytes are cut]\n{text}")
    }

    /// The end of what was written since this was last called, if anything was.
    pub fn take_new(&mut self) -> Option<Excerpt> {
        if self.taken == self.written {
            return None;
        }
        let new = self.since(self.taken);
        self.taken = self.written;
        Some(new)
    }

    fn since(&mut self, position: u64) -> Excerpt {
        let wanted = self.written - position;
        let bytes = self.bytes.make_contiguous();
        let length = wanted.min(bytes.len() as u64);
        Excerpt::new(&bytes[bytes.len() - length as usize..], wanted - length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_is_taken_once_or_counted_as_cut_and_a_cut_falls_between_lines() {
        let mut tail = StderrTail::default();
        tail.push(b"first\n");
        assert_eq!(tail.take_new().unwrap().text, "first\n");
        assert_eq!(tail.take_new(), None);

        let flood = "a line of 19 bytes\n".repeat(2000);
        tail.push(flood.as_bytes());
        let new = tail.take_new().unwrap();
        assert!(new.text.starts_with("a line of"));
        assert_eq!(new.cut_bytes as usize + new.text.len(), flood.len());
        let note = format!("[the first {} bytes are cut]\na line", new.cut_bytes + 6);
        assert!(tail.text().starts_with(&note));
    }
}
