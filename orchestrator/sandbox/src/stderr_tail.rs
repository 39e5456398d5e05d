//! Keeping the end of a bot's stderr.

use std::collections::VecDeque;

const KEPT_BYTES: usize = 16 << 10;

/// The last bytes that a bot wrote to stderr.
#[derive(Default)]
pub(crate) struct StderrTail {
    bytes: VecDeque<u8>,
}

impl StderrTail {
    pub fn push(&mut self, bytes: &[u8]) {
        let skipped = bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.extend(&bytes[skipped..]);
        let excess = self.bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.drain(..excess);
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.bytes.make_contiguous()).into_owned()
    }
}
