//! Finds a one-shot solver's answer among its chatter.

use super::IMPOSSIBLE;
use crate::grid::Move;

/// Whether a line says that there is no solution.
pub fn is_denial(line: &str) -> bool {
    let line = line.to_lowercase();
    let bare =
        line.trim_matches(|symbol: char| symbol.is_whitespace() || "()[],'\".".contains(symbol));
    ["-1", "false", IMPOSSIBLE].contains(&bare)
        || ["there is no path", "there is no safe path"]
            .iter()
            .any(|words| bare.starts_with(words))
}

/// `16 UURD…`, however it is bracketed, or `Steps: Down, Right, …`.
fn moves(line: &str) -> Option<Vec<Move>> {
    let mut words = line
        .split(|symbol: char| !symbol.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let first = words.next()?;
    let by_letter = |letter: char| {
        Move::MOVES
            .into_iter()
            .find(|way| way.word().starts_with(letter.to_ascii_lowercase()))
    };
    let moves: Vec<Move> = match first.parse::<u64>() {
        Ok(_) => words
            .next()
            .filter(|_| words.next().is_none())?
            .chars()
            .map(by_letter)
            .collect::<Option<_>>()?,
        Err(_) if first.eq_ignore_ascii_case("steps") => {
            words.map(Move::from_word).collect::<Option<_>>()?
        }
        Err(_) => return None,
    };
    (!moves.is_empty()).then_some(moves)
}

/// The actions of the last line that is a route or a denial.
pub fn route(output: &str) -> Option<Vec<String>> {
    output.lines().rev().find_map(|line| match is_denial(line) {
        true => Some(vec![IMPOSSIBLE.into()]),
        false => Some(
            moves(line)
                .or_else(|| moves(line.rsplit_once(':')?.1))?
                .into_iter()
                .map(|way| way.word().into())
                .collect(),
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_answer_is_found_among_chatter() {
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
