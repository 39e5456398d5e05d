//! Finds a one-shot solver's answer among whatever else it prints.
//!
//! Some forms can only be an answer. Others may be chatter, as the `None` that follows a route from
//! `print(main())` is, so they count only where there is no sure one.

use crate::grid::{Move, letter};

/// The action by which a bot claims that the puzzle has no solution.
pub const IMPOSSIBLE: &str = "impossible";

const WORDS_FOR_NO_SOLUTION: [&str; 7] = ["-1", "none", "null", "nil", "inf", "infinity", "false"];
const PHRASES_FOR_NO_SOLUTION: [&str; 9] = [
    "no path",
    "no route",
    "no solution",
    "no way",
    "no escape",
    "not possible",
    "unreachable",
    "unsolvable",
    IMPOSSIBLE,
];
const COMPASS: [(&str, Move); 4] = [
    ("north", Move::Up),
    ("west", Move::Left),
    ("south", Move::Down),
    ("east", Move::Right),
];

/// Whether a line says that there is no solution.
pub fn says_impossible(line: &str) -> bool {
    let line = line.to_lowercase();
    let bare =
        line.trim_matches(|symbol: char| symbol.is_whitespace() || "()[],'\".".contains(symbol));
    matches!(bare, "-1" | "false" | IMPOSSIBLE)
        || bare.starts_with("there is no path")
        || bare.starts_with("there is no safe path")
}

/// Whether a line may be saying that there is no solution.
pub fn suggests_impossible(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_in_word = |symbol: char| symbol.is_alphanumeric() || "-.".contains(symbol);
    let first_word = without_label(&line)
        .split(|symbol| !is_in_word(symbol))
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    WORDS_FOR_NO_SOLUTION.contains(&first_word.trim_end_matches('.'))
        || line.trim_start().starts_with("-1:")
        || PHRASES_FOR_NO_SOLUTION
            .iter()
            .any(|phrase| line.contains(phrase))
}

/// The actions that a solver's output comes to: a route, or the claim that there is none.
pub fn route(output: &str) -> Option<Vec<String>> {
    if let Some(actions) = sure_route(output) {
        return Some(actions);
    }
    if let Some(moves) = likely_route(output) {
        return Some(actions_of(&moves));
    }
    let has_given_up = output.lines().any(suggests_impossible);
    has_given_up.then(|| vec![IMPOSSIBLE.into()])
}

fn actions_of(moves: &[Move]) -> Vec<String> {
    moves.iter().map(|way| way.word().into()).collect()
}

/// The actions of the last line that surely gives a route, or says that there is none.
fn sure_route(output: &str) -> Option<Vec<String>> {
    for line in output.lines().rev() {
        if says_impossible(line) {
            return Some(vec![IMPOSSIBLE.into()]);
        }
        if let Some(moves) = moves_in_line(line) {
            return Some(actions_of(&moves));
        }
    }
    None
}

/// The route that is all of a line, or all of it after its last colon.
fn moves_in_line(line: &str) -> Option<Vec<Move>> {
    if let Some(moves) = read_moves(line) {
        return Some(moves);
    }
    let (_label, rest) = line.rsplit_once(':')?;
    read_moves(rest)
}

/// Reads `16 UURD…`, however it is bracketed, or `Steps: Down, Right, …`.
fn read_moves(text: &str) -> Option<Vec<Move>> {
    let mut words = text
        .split(|symbol: char| !symbol.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let first = words.next()?;
    if first.parse::<u64>().is_ok() {
        let letters = words.next()?;
        let extra_word = words.next();
        if extra_word.is_some() {
            return None;
        }
        return letters.chars().map(move_of_letter).collect();
    }
    if first.eq_ignore_ascii_case("steps") {
        let moves: Vec<Move> = words.map(Move::from_word).collect::<Option<_>>()?;
        if !moves.is_empty() {
            return Some(moves);
        }
    }
    None
}

fn move_of_letter(symbol: char) -> Option<Move> {
    Move::MOVES
        .into_iter()
        .find(|&way| letter(way).eq_ignore_ascii_case(&symbol))
}

/// The last line that is only moves, or the last lines that are one move each.
fn likely_route(output: &str) -> Option<Vec<Move>> {
    let mut lines = output.lines().rev().map(loose_moves);
    let Some(mut route) = lines.find_map(|moves| moves) else {
        return output.lines().rev().find_map(moves_in_sentence);
    };
    if route.len() == 1 {
        let earlier = lines.map_while(|moves| moves.filter(|moves| moves.len() == 1));
        route.extend(earlier.flatten());
        route.reverse();
    }
    Some(route)
}

/// A word such as `RRDD` among others.
fn moves_in_sentence(line: &str) -> Option<Vec<Move>> {
    let is_in_capitals = |word: &&str| word.len() > 1 && !word.contains(char::is_lowercase);
    let words = line.split(|symbol: char| !symbol.is_alphabetic());
    words
        .filter(is_in_capitals)
        .find_map(|word| word.chars().map(move_of_letter).collect())
}

/// What follows a label such as `Path:` or `route =`.
fn without_label(line: &str) -> &str {
    line.rsplit([':', '=']).next().unwrap_or(line)
}

/// Reads moves as words or as letters, with any punctuation and numbers between them.
fn loose_moves(line: &str) -> Option<Vec<Move>> {
    let words: Vec<&str> = without_label(line)
        .split(|symbol: char| !symbol.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        return None;
    }
    let letters = words.concat();
    // In small letters, too many words and units can be spelt from the compass.
    let compass_letter = |symbol: char| {
        let mut ways = COMPASS.into_iter();
        let (_, way) = ways.find(|(word, _)| word.to_uppercase().starts_with(symbol))?;
        Some(way)
    };
    let as_words: Option<Vec<Move>> = words.iter().map(|word| move_of_word(word)).collect();
    as_words
        .or_else(|| letters.chars().map(move_of_letter).collect())
        .or_else(|| letters.chars().map(compass_letter).collect())
}

fn move_of_word(word: &str) -> Option<Move> {
    let own_words = Move::MOVES.map(|way| (way.word(), way));
    let mut known = own_words.into_iter().chain(COMPASS);
    let (_, way) = known.find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    Some(way)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_answer_is_found_among_other_output() {
        for (output, expected) in [
            (
                "Shhhh... quiet while I navigate!\nHere's the solution I found:\n3 UUR\n",
                Some("up up right"),
            ),
            ("1 L\n(2, 'DL')\ntook 3 ms\n12 nodes", Some("down left")),
            (
                "The shortest path is 2 steps.\nSteps: Down, Right\n",
                Some("down right"),
            ),
            ("Here's the solution I found:\n-1 \n", Some("impossible")),
            ("The solution I found: 2 RD", Some("right down")),
            ("False", Some("impossible")),
            ("Steps: 12\nstarting over\n", None),
            ("-1 no route found", Some("impossible")),
            ("Solution: None", Some("impossible")),
            ("Inf", Some("impossible")),
            ("No path exists.", Some("impossible")),
            ("2 ES", Some("right down")),
            ("right down\nTime: 0.3 s", Some("right down")),
            ("path = ['Right', 'Down']", Some("right down")),
            ("Route: R -> D (2)", Some("right down")),
            ("east, south", Some("right down")),
            ("Found it\nright\nright\ndown\n2", Some("right right down")),
            ("A shortest path is RD, with 2 moves", Some("right down")),
            ("2 RD\nNone", Some("right down")),
            ("RD\nNone", Some("right down")),
            ("-10 nodes\nDONE", None),
        ] {
            assert_eq!(
                route(output).map(|words| words.join(" ")).as_deref(),
                expected,
                "{output:?}"
            );
        }
    }
}
