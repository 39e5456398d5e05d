//! Text as people save it, and text that is safe to show them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The UTF-16 flavour of a file that begins with `start`, by its byte-order mark or by its zero bytes.
pub fn wide_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte-order mark, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match (wide_encoding(bytes), std::str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode(bytes).0,
        (None, Ok(text)) => Cow::Borrowed(text.trim_start_matches('\u{feff}')),
        (None, Err(_)) => WINDOWS_1252.decode(bytes).0,
    };
    if !text.contains(['\r', '\u{1a}']) {
        return text;
    }
    Cow::Owned(
        text.trim_end_matches('\u{1a}')
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
    )
}

/// At most `limit` characters of `text` on one line, with nothing that a terminal would obey.
pub fn printable(text: &str, limit: usize) -> String {
    let harmless = |symbol: char| match symbol {
        '\t' | '\n' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' => '\u{fffd}',
        _ if symbol.is_control() => '\u{fffd}',
        _ => symbol,
    };
    let mut symbols = text.chars();
    let mut shown: String = symbols.by_ref().take(limit).map(harmless).collect();
    if symbols.next().is_some() {
        shown.push('…');
    }
    shown
}

/// Says that `given` is no known `what`, and offers the nearest one or else all of them.
pub fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let given = printable(given, 60);
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), name);
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|name| likeness(name) > 0.78)
    {
        Some(nearest) => format!("unknown {what} `{given}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{given}`; use one of: {}", known.join(", ")),
    }
}

/// `1 step`, `2 steps`, `2 matches`.
pub fn count(number: impl std::fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if noun.ends_with("ch") || noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{}", if number == "1" { "" } else { ending })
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
    fn terminal_codes_are_defused() {
        assert_eq!(
            printable("a\x1b[2J\nb\u{202e}cdef", 9),
            "a\u{fffd}[2J b\u{fffd}c…"
        );
    }

    #[test]
    fn the_nearest_name_is_offered() {
        assert!(
            unknown("rule", "movetime", ["steps", "move_time"])
                .ends_with("did you mean `move_time`?")
        );
        assert!(
            unknown("rule", "zzz", ["steps", "move_time"])
                .ends_with("use one of: steps, move_time")
        );
    }
}
