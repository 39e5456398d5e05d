use std::time::Duration;

use super::*;

const AMPLE: Effort<'_> = Effort::Timed(&|| Duration::from_secs(1000));

/// Looks along the board itself, and not at the solver's lines.
fn see_each_other(rows: &[Vec<u8>], [a, b]: [[i32; 2]; 2]) -> bool {
    let [down, right] = [b[0] - a[0], b[1] - a[1]];
    let between = |step: i32| {
        rows[(a[0] + step * down.signum()) as usize][(a[1] + step * right.signum()) as usize]
    };
    (down == 0 || right == 0 || down.abs() == right.abs())
        && (1..down.abs().max(right.abs())).all(|step| !b"X@".contains(&between(step)))
}

fn most(rows: &[Vec<u8>], free: &[[i32; 2]]) -> usize {
    let Some((&first, rest)) = free.split_first() else {
        return 0;
    };
    let unseen: Vec<_> = rest
        .iter()
        .copied()
        .filter(|&other| !see_each_other(rows, [first, other]))
        .collect();
    (1 + most(rows, &unseen)).max(most(rows, rest))
}

#[test]
fn the_solver_agrees_with_exhaustive_search() {
    let mut random = Random::new(1, "small castles");
    for _ in 0..150 {
        let width = 2 + random.below(5);
        let height = 1 + random.below(6);
        let mut symbols: Vec<u8> = (0..width * height)
            .map(|index| {
                *b"p@"
                    .get(index)
                    .unwrap_or(if random.below(4) == 0 { &b'X' } else { &b'.' })
            })
            .collect();
        random.shuffle(&mut symbols);
        let rows: Vec<Vec<u8>> = symbols.chunks(width).map(Vec::from).collect();
        let text = String::from_utf8(rows.join(&b'\n')).unwrap();
        let all = |wanted: u8| {
            (0..symbols.len())
                .filter(|&index| symbols[index] == wanted)
                .map(|index| [(index / width) as i32, (index % width) as i32])
                .collect::<Vec<_>>()
        };
        let free: Vec<_> = all(b'.')
            .into_iter()
            .filter(|&cell| !see_each_other(&rows, [all(b'p')[0], cell]))
            .collect();
        let map = Map::read(&text).unwrap();
        let expected = 1 + most(&rows, &free);

        let best = solve(&map, None, AMPLE);
        assert_eq!(
            (best.turrets.len(), best.bound, best.turrets[0]),
            (expected, expected, map.start),
            "{text}"
        );
        let places: Vec<[i32; 2]> = best
            .turrets
            .iter()
            .map(|&cell| map.grid.position(cell).map(|at| at as i32))
            .collect();
        assert!(
            (0..expected).all(|a| (0..a).all(|b| !see_each_other(&rows, [places[a], places[b]]))),
            "{text}"
        );
        assert_eq!(
            solve(&map, Some(expected.div_ceil(2)), AMPLE).turrets.len(),
            expected.div_ceil(2)
        );
        assert!(
            (1..3).all(|more| (expected..expected + more)
                .contains(&solve(&map, Some(expected + more), AMPLE).bound)),
            "{text}"
        );
    }
}

#[test]
fn with_no_time_nothing_is_claimed_that_was_not_proved() {
    let map = Map::generate(1, [14, 14]).unwrap();
    let hurried = solve(&map, None, Effort::Timed(&|| Duration::ZERO));
    let exact = solve(&map, None, AMPLE);
    assert!(
        hurried.turrets.len() < hurried.bound
            && hurried.bound >= exact.bound
            && exact.turrets.len() == exact.bound
    );
}

#[test]
fn answers_are_judged_by_playing_them() {
    let judge = |asked: Option<usize>, output: &str| {
        let map = Map::read("p@.\n.X.").unwrap();
        let mut garrison = Garrison {
            turrets: vec![map.start],
            map,
            asked,
        };
        let answer = garrison.read_answer(output).unwrap().remove(0);
        garrison.act(Some(&answer))
    };
    let failed = |reason: &str| Verdict::Failed(reason.into());
    assert_eq!(
        judge(None, "Starting from:\np@.\n.X.\nSolution:\np@p\n.X.\nbye"),
        Verdict::Solved(2)
    );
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
    assert_eq!(judge(Some(3), "False"), Verdict::Solved(3));
}
