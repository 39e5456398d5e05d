//! Pieces of messages, in which users' text is safe to show.

/// At most `limit` characters of `text` on one line, with nothing that a terminal would obey.
pub fn printable(text: &str, limit: usize) -> String {
    let mut symbols = text.chars();
    let mut shown: String = symbols.by_ref().take(limit).map(harmless).collect();
    if symbols.next().is_some() {
        shown.push('…');
    }
    shown
}

fn harmless(symbol: char) -> char {
    match symbol {
        '\t' | '\n' => ' ',
        // These change the direction of text, or break its line.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ if symbol.is_control() => char::REPLACEMENT_CHARACTER,
        _ => symbol,
    }
}

/// Says that `given` is no known `what`, and offers the nearest one or else all of them.
pub fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    /// The Jaro-Winkler similarity above which a name is taken for a misspelling.
    const CLOSE: f64 = 0.78;
    let given = printable(given, 60);
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), name);
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(nearest) if likeness(nearest) > CLOSE => {
            format!("unknown {what} `{given}`; did you mean `{nearest}`?")
        }
        _ => format!("unknown {what} `{given}`; use one of: {}", known.join(", ")),
    }
}

/// `1 step`, `2 steps`, `2 matches`.
pub fn count(number: impl std::fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" {
        ""
    } else if noun.ends_with("ch") || noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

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
