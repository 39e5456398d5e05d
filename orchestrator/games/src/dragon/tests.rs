use std::collections::{BTreeSet, VecDeque};

use super::*;
use crate::random::Random;

fn length(text: &str, ties: &str) -> Result<usize, Outcome> {
    match solve(&Map::read(text).unwrap(), ties.parse().unwrap(), &|| false) {
        Outcome::Solved(route) => Ok(route.len()),
        other => Err(other),
    }
}

#[test]
fn lures_ties_and_hopeless_maps() {
    let usual = "up,left,down,right";
    assert_eq!(length(".E.\nD#H\n...", usual), Ok(4));
    assert_eq!(
        (
            length("DE#\n..H", usual),
            length("DE#\n..H", "right down left up")
        ),
        (Ok(2), Ok(4))
    );
    assert_eq!(length("HE#\n#D#", usual), Err(Outcome::Dragon));
    assert_eq!(length("#.H\n#DE", usual), Err(Outcome::Dragon));
    assert_eq!(length("H#E\n.#D", usual), Err(Outcome::NoPath));
    assert_eq!(
        solve(
            &Map::read(".E.\nD#H\n...").unwrap(),
            Ties::default(),
            &|| true
        ),
        Outcome::OutOfTime
    );
}

/// Tries every sequence of the game's own steps, shortest first.
fn exhaustive(start: &Chase) -> Option<usize> {
    let mut queue = VecDeque::from([(start.clone(), 1)]);
    let mut seen = BTreeSet::new();
    while let Some((chase, steps)) = queue.pop_front() {
        for way in Move::MOVES {
            let mut next = chase.clone();
            match next.act(Some(way.word())) {
                Verdict::Solved(_) => return Some(steps),
                Verdict::GoesOn(_) if seen.insert((next.hero, next.dragon)) => {
                    queue.push_back((next, steps + 1))
                }
                _ => {}
            }
        }
    }
    None
}

#[test]
fn the_solver_agrees_with_exhaustive_search() {
    let mut random = Random::new(1, "small maps");
    let mut kinds = [0; 4];
    for _ in 0..3000 {
        let mut grid = Grid::filled(
            2 + random.below(11) as i64,
            2 + random.below(11) as i64,
            true,
        )
        .unwrap();
        let mut cells: Vec<Cell> = grid.cells().collect();
        random.shuffle(&mut cells);
        for &cell in cells[3..3 + (cells.len() - 3) * 3 / 10].iter() {
            grid.set_free(cell, false);
        }
        let mut ties = Ties::default();
        random.shuffle(&mut ties.0);
        let mut chase = Chase::new(Map::new(grid, [cells[0], cells[1], cells[2]]), ties);
        let expected = exhaustive(&chase);
        let direct = chase.grid().distance(cells[0], cells[2]);
        match chase.answer().clone() {
            Outcome::Solved(route) => {
                assert_eq!(Some(route.len()), expected, "{}", chase.map.text());
                assert_eq!(
                    route.iter().map(|way| chase.act(Some(way.word()))).last(),
                    Some(Verdict::Solved(1))
                );
                kinds[usize::from(Some(route.len() as u32) > direct)] += 1;
            }
            outcome => {
                assert_eq!(
                    (expected, outcome),
                    (
                        None,
                        if direct.is_some() {
                            Outcome::Dragon
                        } else {
                            Outcome::NoPath
                        }
                    )
                );
                kinds[2 + usize::from(direct.is_some())] += 1;
            }
        }
    }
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
        assert_eq!(
            (map.grid, map.hero, map.dragon, map.exit),
            (
                expected.grid.clone(),
                expected.hero,
                expected.dragon,
                expected.exit
            )
        );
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
