use std::collections::{BTreeSet, VecDeque};

use super::map::Map;
use super::play::DragonPuzzle;
use super::solve::{EscapeResult, solve};
use super::ties::Ties;
use crate::grid::{Cell, Grid, Move};
use crate::puzzle::solo::{Puzzle, PuzzleStatus};
use crate::random::Random;

fn length(text: &str, ties: &str) -> Result<usize, EscapeResult> {
    match solve(&Map::read(text).unwrap(), ties.parse().unwrap(), &|| false) {
        EscapeResult::Solved(route) => Ok(route.len()),
        other => Err(other),
    }
}

#[test]
fn lures_ties_and_hopeless_maps() {
    let usual = "up,left,down,right";
    assert_eq!(length(".E.\nD#H\n...", usual), Ok(4));
    assert_eq!(length("DE#\n..H", usual), Ok(2));
    assert_eq!(length("DE#\n..H", "right down left up"), Ok(4));
    assert_eq!(length("HE#\n#D#", usual), Err(EscapeResult::NoSafePath));
    assert_eq!(length("#.H\n#DE", usual), Err(EscapeResult::NoSafePath));
    assert_eq!(length("H#E\n.#D", usual), Err(EscapeResult::NoPath));
    assert_eq!(
        solve(
            &Map::read(".E.\nD#H\n...").unwrap(),
            Ties::default(),
            &|| true
        ),
        EscapeResult::OutOfTime
    );
}

/// Tries every sequence of the game's own steps, shortest first.
fn exhaustive(start: &DragonPuzzle) -> Option<usize> {
    let mut queue = VecDeque::from([(start.clone(), 1)]);
    let mut seen = BTreeSet::new();
    while let Some((puzzle, steps)) = queue.pop_front() {
        for way in Move::MOVES {
            let mut next = puzzle.clone();
            let status = next.act(Some(way.word()));
            match status {
                PuzzleStatus::Solved(_) => return Some(steps),
                PuzzleStatus::Failed(_) => {}
                PuzzleStatus::InProgress(_) => {
                    let is_new = seen.insert((next.hero, next.dragon));
                    if is_new {
                        queue.push_back((next, steps + 1));
                    }
                }
            }
        }
    }
    None
}

/// A puzzle of up to 12 by 12, with walls on three cells in ten.
fn random_puzzle(random: &mut Random) -> DragonPuzzle {
    let width = 2 + random.below(11) as i64;
    let height = 2 + random.below(11) as i64;
    let mut grid = Grid::filled(width, height, true).unwrap();
    let mut cells: Vec<Cell> = grid.cells().collect();
    random.shuffle(&mut cells);
    let (marked, others) = cells.split_first_chunk().unwrap();
    for &cell in &others[..others.len() * 3 / 10] {
        grid.set_free(cell, false);
    }
    let mut ties = Ties::default();
    random.shuffle(&mut ties.0);
    DragonPuzzle::new(Map::new(grid, *marked), ties)
}

#[test]
fn the_solver_agrees_with_exhaustive_search() {
    let mut random = Random::new(1, "small maps");
    let mut direct_escapes = 0;
    let mut detours = 0;
    let mut walled_off = 0;
    let mut caught = 0;
    for _ in 0..3000 {
        let mut puzzle = random_puzzle(&mut random);
        let expected = exhaustive(&puzzle);
        let direct = puzzle.grid().distance(puzzle.map.hero, puzzle.map.exit);
        let solution = puzzle.solution().clone();
        if let EscapeResult::Solved(route) = solution {
            assert_eq!(Some(route.len()), expected, "{}", puzzle.map.text());
            let mut status = None;
            for way in &route {
                status = Some(puzzle.act(Some(way.word())));
            }
            assert_eq!(status, Some(PuzzleStatus::Solved(1)));
            if Some(route.len() as u32) > direct {
                detours += 1;
            } else {
                direct_escapes += 1;
            }
        } else if direct.is_some() {
            assert_eq!(expected, None);
            assert_eq!(solution, EscapeResult::NoSafePath);
            caught += 1;
        } else {
            assert_eq!(expected, None);
            assert_eq!(solution, EscapeResult::NoPath);
            walled_off += 1;
        }
    }
    let kinds = [direct_escapes, detours, walled_off, caught];
    assert!(
        kinds.iter().all(|&count| count > 100),
        "direct, detour, no path, dragon: {kinds:?}"
    );
}

#[test]
fn every_form_reads_the_same_and_is_handed_on_as_it_came() {
    let expected = Map::read("H.#\nD.E\n").unwrap();
    for text in [
        "🏃🟩🟫\n🐉🟩❎\n",
        "[['🏃', '🟩', '🟫'],\n ['🐉', '🟩', '❎']]\n",
        "H.#\nD.E\n",
    ] {
        assert_eq!(Map::read(text).unwrap().text(), text);
    }
    for text in [
        "Maze number one\n\n🏃\u{200d}♂\u{fe0f} 🟩 🟫\n🐉 🟩 ❎\u{fe0f}",
        r#"[["🏃","🟩","🟫"],["🐉","🟩","❎"]]"#,
        "h.#  \nd.e",
    ] {
        let map = Map::read(text).unwrap();
        assert_eq!(map.grid, expected.grid);
        assert_eq!(map.hero, expected.hero);
        assert_eq!(map.dragon, expected.dragon);
        assert_eq!(map.exit, expected.exit);
    }
}

#[test]
fn wrong_maps_name_the_row_and_column() {
    for (text, expected) in [
        (
            "H..\nD.\n..E",
            "line 2: row 1, column 2 (counting from 0): the row has 2 cells",
        ),
        (
            "H..\nD.E.",
            "row 1, column 3 (counting from 0): the row has 4 cells",
        ),
        (
            "🏃🟩🟩\n🐉🟥❎",
            "row 1, column 1 (counting from 0): unknown symbol `🟥`",
        ),
        (
            "🟥🟥🟩\n🐉🏃❎",
            "row 0, column 0 (counting from 0): unknown symbol",
        ),
        (
            "H.D\nD.E",
            "row 1, column 0 (counting from 0): a second dragon; the first is at [0, 2]",
        ),
        (
            "XXXX\nH..E\nD...",
            "row 0, column 0 (counting from 0): unknown symbol `X`",
        ),
        ("H..\nD..", "no exit (`E` or `❎`)"),
        ("", "no map here"),
    ] {
        let error = Map::read(text).unwrap_err().0;
        assert!(error.contains(expected), "{text:?} gave {error}");
    }
}
