use std::time::Duration;

use super::play::TurretsPuzzle;
use super::solve::{Effort, solve};
use crate::castle::Map;
use crate::puzzle::solo::{Puzzle, PuzzleStatus};
use crate::random::Random;

const AMPLE: Effort<'_> = Effort::Timed(&|| Duration::from_secs(1000));

/// `[row, column]`, signed so that two can be subtracted.
type Point = [i32; 2];

/// Looks along the board itself, and not at the solver's lines.
fn see_each_other(rows: &[Vec<u8>], [row, column]: Point, [to_row, to_column]: Point) -> bool {
    let down = to_row - row;
    let right = to_column - column;
    if down != 0 && right != 0 && down.abs() != right.abs() {
        return false;
    }
    (1..down.abs().max(right.abs())).all(|step| {
        let row_between = &rows[(row + step * down.signum()) as usize];
        let symbol = row_between[(column + step * right.signum()) as usize];
        !b"X@".contains(&symbol)
    })
}

fn out_of_sight(rows: &[Vec<u8>], turret: Point, points: &[Point]) -> Vec<Point> {
    points
        .iter()
        .copied()
        .filter(|&point| !see_each_other(rows, turret, point))
        .collect()
}

/// The most turrets that fit on `free`, by trying every placement.
fn most(rows: &[Vec<u8>], free: &[Point]) -> usize {
    let Some((&first, rest)) = free.split_first() else {
        return 0;
    };
    let with_first = 1 + most(rows, &out_of_sight(rows, first, rest));
    let without_first = most(rows, rest);
    with_first.max(without_first)
}

/// The rows of a castle of up to 6 by 6.
fn random_castle(random: &mut Random) -> Vec<Vec<u8>> {
    let width = 2 + random.below(5);
    let height = 1 + random.below(6);
    let mut symbols = Vec::new();
    for _ in 0..width * height {
        let is_wall = random.below(4) == 0;
        symbols.push(if is_wall { b'X' } else { b'.' });
    }
    symbols[..2].copy_from_slice(b"p@");
    random.shuffle(&mut symbols);
    symbols.chunks(width).map(Vec::from).collect()
}

fn points_of(rows: &[Vec<u8>], wanted: u8) -> Vec<Point> {
    let mut points = Vec::new();
    for (row, symbols) in (0..).zip(rows) {
        for (column, &symbol) in (0..).zip(symbols) {
            if symbol == wanted {
                points.push([row, column]);
            }
        }
    }
    points
}

#[test]
fn the_solver_agrees_with_exhaustive_search() {
    let mut random = Random::new(1, "small castles");
    for _ in 0..150 {
        let rows = random_castle(&mut random);
        let text = String::from_utf8(rows.join(&b'\n')).unwrap();
        let map = Map::read(&text).unwrap();
        let own_turret = points_of(&rows, b'p')[0];
        let free = out_of_sight(&rows, own_turret, &points_of(&rows, b'.'));
        let expected = 1 + most(&rows, &free);

        let best = solve(&map, None, AMPLE);
        assert_eq!(best.turrets.len(), expected, "{text}");
        assert_eq!(best.bound, expected, "{text}");
        assert_eq!(best.turrets[0], map.start, "{text}");
        let turrets: Vec<Point> = best
            .turrets
            .iter()
            .map(|&cell| map.grid.position(cell).map(|at| at as i32))
            .collect();
        for (index, &turret) in turrets.iter().enumerate() {
            for &earlier in &turrets[..index] {
                assert!(!see_each_other(&rows, turret, earlier), "{text}");
            }
        }

        let half = expected.div_ceil(2);
        assert_eq!(solve(&map, Some(half), AMPLE).turrets.len(), half);
        for too_many in [expected + 1, expected + 2] {
            let bound = solve(&map, Some(too_many), AMPLE).bound;
            assert!((expected..too_many).contains(&bound), "{text}");
        }
    }
}

#[test]
fn with_no_time_nothing_is_claimed_that_was_not_proved() {
    let map = Map::generate(1, [14, 14]).unwrap();
    let hurried = solve(&map, None, Effort::Timed(&|| Duration::ZERO));
    let exact = solve(&map, None, AMPLE);
    assert!(hurried.turrets.len() < hurried.bound);
    assert!(hurried.bound >= exact.bound);
    assert_eq!(exact.turrets.len(), exact.bound);
}

#[test]
fn answers_are_judged_by_playing_them() {
    let judge = |wanted: Option<usize>, output: &str| {
        let map = Map::read("p@.\n.X.").unwrap();
        let mut puzzle = TurretsPuzzle::new(map, wanted);
        let answer = puzzle.read_answer(output).unwrap().remove(0);
        puzzle.act(Some(&answer))
    };
    let failed = |reason: &str| PuzzleStatus::Failed(reason.into());
    assert_eq!(
        judge(None, "Starting from:\np@.\n.X.\nSolution:\np@p\n.X.\nbye"),
        PuzzleStatus::Solved(2)
    );
    assert_eq!(
        judge(None, "['p', '@', 'p']\n['.', 'X', '.']\nNone"),
        PuzzleStatus::Solved(2)
    );
    assert_eq!(judge(Some(4), "No solution found"), PuzzleStatus::Solved(4));
    assert_eq!(
        judge(None, "p@p\n.Xp"),
        failed("put turrets at [0, 2] and [1, 2], which see each other")
    );
    assert_eq!(
        judge(None, "p@.\n.p."),
        failed("put a turret at [1, 1], which is not floor")
    );
    assert_eq!(
        judge(Some(2), "p@.\n.X."),
        failed("placed 1 turrets, and 2 were asked for")
    );
    assert_eq!(
        judge(Some(2), "p@.\n.X.\nFalse"),
        failed("said that the turrets don't fit, but they do")
    );
    assert_eq!(judge(Some(3), "False"), PuzzleStatus::Solved(3));
}

#[test]
fn the_two_turrets_that_see_each_other_are_marked() {
    let mut puzzle = TurretsPuzzle::new(Map::read("p@.\n.X.").unwrap(), None);
    puzzle.act(Some("[[0,2],[1,2]]"));
    let sprites = puzzle.sprites();
    let marked = sprites
        .iter()
        .filter(|sprite| sprite.look.glyph.character == Some('!'));
    let places: Vec<_> = marked.map(|sprite| [sprite.y, sprite.x]).collect();
    assert_eq!(places, [[0.0, 2.0], [1.0, 2.0]]);
}
