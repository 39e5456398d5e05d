//! Finds a one-shot solver's answer among whatever else it prints.

use crate::grid::{Move, letter};

/// The action by which a bot claims that the puzzle has no solution.
pub const IMPOSSIBLE: &str = "impossible";

/// Whether a line says that there is no solution.
pub fn says_impossible(line: &str) -> bool {
    let line = line.to_lowercase();
    let bare =
        line.trim_matches(|symbol: char| symbol.is_whitespace() || "()[],'\".".contains(symbol));
    matches!(bare, "-1" | "false" | IMPOSSIBLE)
        || bare.starts_with("there is no path")
        || bare.starts_with("there is no safe path")
}

/// The actions of the last line that gives a route, or says that there is none.
pub fn route(output: &str) -> Option<Vec<String>> {
    for line in output.lines().rev() {
        if says_impossible(line) {
            return Some(vec![IMPOSSIBLE.into()]);
        }
        if let Some(moves) = moves_in_line(line) {
            return Some(moves.iter().map(|way| way.word().into()).collect());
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
            ("Steps: 12\nfalse start\n", None),
        ] {
            assert_eq!(
                route(output).map(|words| words.join(" ")).as_deref(),
                expected,
                "{output:?}"
            );
        }
    }
}
