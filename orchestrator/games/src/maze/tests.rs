use mazearena_protocol::maze::{Collision, Setup, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::generate::{Plan, Style};
use super::map::{Format, Map};
use super::{Race, Rules};
use crate::course::{CourseView, Perspective, ViewKind};
use crate::grid::{Move, letters};
use crate::random::Random;
use crate::{Effect, Play};

fn race(inside: &str, collision: Collision, seats: usize) -> Race {
    let border = "*".repeat(inside.lines().next().unwrap().len() + 2);
    let rows: String = inside.lines().map(|row| format!("*{row}*\n")).collect();
    let map = Map::read(&format!("{border}\n{rows}{border}")).unwrap();
    Race::new(
        map,
        Rules {
            collision,
            coins: 0,
        },
        1,
        &vec!["bot".to_owned(); seats],
    )
    .unwrap()
}

/// Plays `moves` in the order given, and returns the effects by seat.
fn step(race: &mut Race, moves: &[(usize, &str)]) -> Vec<Effect> {
    let mut actions = vec![None; race.runners.len()];
    let mut effects = vec![Effect::Done; race.runners.len()];
    for &(seat, word) in moves.iter() {
        actions[seat] = race.action(word);
    }
    race.step(
        &moves.iter().map(|&(seat, _)| seat).collect::<Vec<_>>(),
        &actions,
        &mut effects,
    );
    effects
}

fn first_row(race: &Race) -> String {
    race.scene()
        .to_text(race.runners.len())
        .lines()
        .nth(1)
        .unwrap()
        .trim_matches('*')
        .to_owned()
}

#[test]
fn collisions() {
    let cases = [
        (
            Collision::Share,
            "A B o",
            [(0, "right"), (1, "left")],
            " A  o",
            Effect::Done,
        ),
        (
            Collision::Block,
            "A B o",
            [(0, "right"), (1, "left")],
            " AB o",
            Effect::BlockedByRival,
        ),
        (
            Collision::Block,
            "BA  o",
            [(0, "right"), (1, "right")],
            " BA o",
            Effect::Done,
        ),
        (
            Collision::Block,
            "BA  o",
            [(1, "right"), (0, "right")],
            "B A o",
            Effect::BlockedByRival,
        ),
        (
            Collision::Eliminate,
            "A B o",
            [(0, "right"), (1, "left")],
            " A  o",
            Effect::Done,
        ),
        (
            Collision::Eliminate,
            "A B o",
            [(1, "left"), (0, "right")],
            " B  o",
            Effect::Done,
        ),
        (
            Collision::Share,
            "A B o",
            [(0, "wait"), (1, "up")],
            "A B o",
            Effect::Blocked,
        ),
    ];
    for (collision, before, moves, after, second_seat) in cases {
        let mut race = race(before, collision, 2);
        assert_eq!(
            step(&mut race, &moves)[1],
            second_seat,
            "{collision:?} {before:?} {moves:?}"
        );
        assert_eq!(
            first_row(&race),
            after,
            "{collision:?} {before:?} {moves:?}"
        );
        assert_eq!(
            race.ending(),
            (collision == Collision::Eliminate).then_some("one-left")
        );
    }
}

#[test]
fn the_first_to_the_coin_scores_and_it_respawns_at_once() {
    let mut race = race("AoB ", Collision::Share, 2);
    step(&mut race, &[(1, "left"), (0, "right")]);
    assert_eq!((race.result(0).score, race.result(1).score), (0, 1));
    assert_ne!(race.coin(), [0, 1]);
}

#[test]
fn a_survivor_outranks_a_higher_score() {
    let mut race = race("Ao B", Collision::Eliminate, 2);
    step(&mut race, &[(0, "right"), (1, "left")]);
    step(&mut race, &[(0, "right")]);
    assert!(race.result(0).score >= 1 && race.result(1).merit > race.result(0).merit);
    assert_eq!(
        race.result(0).elimination.unwrap(),
        "walked into a rival at [0, 2]"
    );
}

#[test]
fn solo_play_counts_the_fewest_actions() {
    let mut race = race(" X o", Collision::Share, 1);
    for word in ["left", "right", "right", "right"] {
        step(&mut race, &[(0, word)]);
    }
    assert_eq!((race.result(0).score, race.fewest_actions()), (1, Some(2)));
}

#[test]
fn a_missing_start_is_as_far_from_the_coin_as_the_given_one() {
    assert_eq!(
        first_row(&race(" A  o     ", Collision::Share, 2)),
        " A  o  B  "
    );
}

#[test]
fn views_parse_as_the_protocol_types() {
    let race = race("A*o\n  B", Collision::Block, 2);
    let mut setup = Vec::new();
    let mut view = Vec::new();
    race.setup(&mut setup);
    race.view(0, &mut view);
    let Setup {
        width,
        height,
        obstacles,
        collision,
        ..
    } = serde_json::from_slice(&setup).unwrap();
    assert_eq!(
        (width, height, obstacles, collision),
        (3, 2, vec![[0, 1]], Collision::Block)
    );
    let view: View = serde_json::from_slice(&view).unwrap();
    assert_eq!((view.bots[1].pos, view.coin), ([1, 2], [0, 2]));
}

#[test]
fn each_course_view_has_exactly_its_keys_in_order() {
    let race = race("o   X ", Collision::Share, 1);
    let board = r#"{"width":6,"height":1,"obstacles":[]"#;
    let bots = r#""bots":[{"name":"me","pos":[0,4],"status":"move","score":0},{"name":"nobody","pos":[0,2],"status":"eliminated","score":0}]"#;
    for (kind, expected) in [
        (
            ViewKind::Solo,
            format!(r#"{board},"bot":[0,4],"coin":[0,0]}}"#),
        ),
        (
            ViewKind::Battle,
            format!(r#"{board},{bots},"coin":[0,0],"screen":true}}"#),
        ),
        (
            ViewKind::Full,
            format!(r#"{board},"bot":[0,4],{bots},"coin":[0,0],"screen":true,"step":3}}"#),
        ),
    ] {
        let mut out = Vec::new();
        race.metadata(
            &Perspective::of_bot(kind, &["bot".into()], 0, "me", &[], 0),
            3,
            &mut out,
        );
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}

#[test]
fn maps_as_people_write_them() {
    let clean = Map::read("*****\n*o* *\n*   *\n*  X*\n*****\n").unwrap();
    for text in [
        "Step 0\n\n  *****  \n  *O* *\n\n  *   *\n  *  x*\n  *****\nStep 1\n*****\n",
        "O,*,\n,,\n,,X\n\n",
        "My maze\n\no ; * ;\n;;\n;;x",
        "sep=;\n\"O\";\"*\";\"\"\n;;\n;;\"X\"\n",
        "O\t*\t\n\t\t\n\t\tX\n",
        "title\n{\"Width\": 3.0, \"height\": \"3\", \"obstacles\": [[0,1],[0,1]], \"bot\": [2,2], \"coin\": [0,0], \"score\": 9}",
    ] {
        assert_eq!(Map::read(text).as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn wrong_maps_name_the_place_and_the_cause() {
    let json = |rest: &str| format!(r#"{{"width":3,"height":2,"obstacles":[[0,1],[1,1]],{rest}}}"#);
    for (text, expected) in [
        (
            json(r#""bot":[145,40]"#),
            "the bot at [145, 40] is off the board",
        ),
        (
            json(r#""bot":[-1,0]"#),
            "the bot at [-1, 0] is off the board",
        ),
        (json(r#""coin":[1,1]"#), "the coin at [1, 1] is on a wall"),
        (
            json(r#""bot":[0,0],"coin":[0,2]"#),
            "the coin at [0, 2] is cut off",
        ),
        (
            json(r#""bots":[{"pos":[0,0]},{"pos":[0,2]}]"#),
            "the bot at [0, 2] is cut off",
        ),
        (
            json(r#""bot":[0.5,0]"#),
            "line 1, column 59: expected a whole number",
        ),
        (
            r#"{"width":5000,"height":2,"obstacles":[]}"#.into(),
            "from 1 to 4096",
        ),
        ("****\n*X?*\n****".into(), "line 2, column 3: `?`"),
        ("****\n*X o*\n****".into(), "line 2 has 5 characters"),
        (
            "****\n*Xo*\n*  \n****".into(),
            "line 3: the drawing's border",
        ),
        ("***\n*X*\n***".into(), "too few for 1 bot and a coin"),
        ("O,,\n,O,X".into(), "line 2: a second coin at [1, 1]"),
        ("O,,\n,X".into(), "line 2 has 2 cells, but line 1 has 3"),
        ("O,1,X".into(), "line 1, cell [0, 1]: `1`"),
        ("My maze,,\nO,,conan".into(), "could be a title or a bot"),
        ("hello".into(), "not a maze map"),
    ] {
        let error = Map::read(&text).and_then(|map| map.check()).unwrap_err().0;
        assert!(error.contains(expected), "{text:?} gave {error:?}");
    }
}

#[test]
fn routes_are_shortest_with_fixed_ties() {
    let map = Map::read("*****\n*o* *\n*   *\n*  X*\n*****").unwrap();
    assert_eq!(
        letters(
            &map.grid
                .route(map.starts[0].cell, map.coin.unwrap(), &[])
                .unwrap()
        ),
        "ULLU"
    );
}

#[test]
fn one_seed_always_gives_one_map() {
    let map = Plan {
        width: 9,
        height: 5,
        seed: 7,
        ..Plan::default()
    }
    .generate()
    .unwrap();
    assert_eq!(
        map.write(Format::Text),
        "***********\n*      A  *\n* * ***** *\n*    o    *\n* ***** * *\n*  B      *\n***********\n"
    );
}

fn plans() -> impl Strategy<Value = Plan> {
    let styles = prop::sample::select(vec![
        Style::Perfect,
        Style::Braided,
        Style::Rooms,
        Style::Scatter,
    ]);
    (styles, 5..24u32, 5..24u32, 1..=8usize, 0..1000u64).prop_map(
        |(style, width, height, bots, seed)| Plan {
            style,
            width,
            height,
            bots,
            seed,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn generated_maps_are_connected_symmetric_and_survive_every_format(plan in plans()) {
        let map = plan.generate().unwrap();
        let grid = &map.grid;
        prop_assert_eq!((grid.width(), grid.height(), map.check()), (plan.width, plan.height, Ok(0)));
        prop_assert!(plan.bots == 1 || grid.cells().all(|cell| grid.is_free(cell) == grid.is_free(grid.mirror(cell))));
        let exits = || grid.cells().filter(|&cell| grid.is_free(cell)).map(|cell| grid.exits(cell).count());
        if plan.style == Style::Perfect && (plan.bots == 1 || (plan.width % 4 == 1 && plan.height % 4 == 1)) {
            prop_assert_eq!(exits().sum::<usize>() / 2, exits().count() - 1);
        }
        prop_assert!(plan.style != Style::Braided || exits().all(|exits| exits > 1));
        for format in [Format::Json, Format::Text, Format::Csv] {
            prop_assert_eq!(Map::read(&map.write(format)).unwrap().to_log(), map.to_log());
        }
    }

    #[test]
    fn in_random_play_no_bot_is_on_a_wall_and_the_coin_can_be_reached(plan in plans(), rule in 0..3usize) {
        let collision = [Collision::Share, Collision::Block, Collision::Eliminate][rule];
        let mut random = Random::new(plan.seed, "test");
        // Extra walls seal some cells off.
        let mut map = plan.generate().unwrap();
        let mut grid = (*map.grid).clone();
        grid.cells().filter(|_| random.below(12) == 0).for_each(|cell| grid.set_free(cell, false));
        map = Map { grid: grid.into(), starts: Vec::new(), coin: None };
        let race = Race::new(map, Rules { collision, coins: 0 }, plan.seed, &vec![String::new(); plan.bots]);
        prop_assume!(race.is_ok());
        let mut race = race.unwrap();
        for _ in 0..100 {
            let moves: Vec<_> = (0..plan.bots).map(|seat| (seat, Move::MOVES[random.below(4)].word())).collect();
            step(&mut race, &moves);
            let live: Vec<_> = race.runners.iter().filter(|runner| runner.live).map(|runner| runner.cell).collect();
            for (index, &cell) in live.iter().enumerate() {
                prop_assert!(race.grid().is_free(cell));
                prop_assert!(race.grid().distance(cell, race.coin).is_some_and(|distance| distance > 0));
                prop_assert!(collision == Collision::Share || !live[..index].contains(&cell));
            }
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "[*#oOXab ,;\t\n\"{}é]{0,60}") {
        prop_assert!(Map::read(&text).map_or_else(|error| !error.0.is_empty(), |map| map.grid.width() > 0));
    }
}
