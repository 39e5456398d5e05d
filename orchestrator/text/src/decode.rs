//! Turns the bytes of a file into text, however the file was saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector takes its hint as a country's domain. A name or two is too little to tell the Latin
/// encodings apart, and this one settles it for Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// Which UTF-16 a file that begins with `start` is in, if any. No library finds UTF-16 that has no
/// byte-order mark, so that is told here by its zero bytes.
pub fn wide_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes `bytes`, drops a byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = wide_encoding(bytes).unwrap_or_else(|| guess_encoding(bytes));
    let (text, _, _) = encoding.decode(bytes);
    with_plain_line_ends(text)
}

/// A file's text with its byte-order mark and its line ends, for an edit that is to change nothing
/// else.
pub struct VerbatimText {
    pub text: String,
    encoding: &'static Encoding,
}

impl VerbatimText {
    /// `None` if the text would not be written back as the same bytes.
    pub fn of(bytes: &[u8]) -> Option<VerbatimText> {
        let encoding = wide_encoding(bytes).unwrap_or_else(|| guess_encoding(bytes));
        let (text, _) = encoding.decode_without_bom_handling(bytes);
        let file = VerbatimText {
            text: text.into(),
            encoding,
        };
        (file.to_bytes() == bytes).then_some(file)
    }

    /// The text in the encoding that it came in. `encoding_rs` can't write UTF-16.
    pub fn to_bytes(&self) -> Vec<u8> {
        let units = self.text.encode_utf16();
        if self.encoding == UTF_16LE {
            units.flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            units.flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&self.text).0.into()
        }
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, but takes seconds over a large file.
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// Ctrl-Z is how DOS programs end a file.
fn with_plain_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    const CTRL_Z: char = '\u{1a}';
    if !text.contains(['\r', CTRL_Z]) {
        return text;
    }
    text.trim_end_matches(CTRL_Z)
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let wide = |text: &str| {
            text.encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<u8>>()
        };
        let saved = [
            "café\nup\n".into(),
            "\u{feff}café\r\nup\r\n".into(),
            "café\rup\r".into(),
            b"caf\xe9\r\nup\r\n".to_vec(),
            wide("\u{feff}café\r\nup\r\n"),
            wide("café\nup\n"),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "café\nup\n", "{bytes:?}");
        }
    }

    #[test]
    fn a_short_windows_1252_file_is_not_taken_for_another_encoding() {
        for name in ["naïve", "£5 club", "Ðan", "Søren", "Ærø", "Größe", "“A”"] {
            let text = format!("name = '{name}'\n");
            let (bytes, _, _) = encoding_rs::WINDOWS_1252.encode(&text);
            assert_eq!(decode(&bytes), text);
        }
    }
}
