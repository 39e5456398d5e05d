use mazearena_protocol::maze::{Collision, Setup, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::generate::{MazeSettings, Style};
use super::map::{Map, MapFormat};
use super::play::MazePlay;
use super::rules::Rules;
use crate::course::{CourseView, Perspective, ViewKind};
use crate::grid::{Cell, Grid, Move, letters};
use crate::map_error::MapError;
use crate::play::{Effect, Play};
use crate::random::Random;

/// A play of the drawing that has `inside` within its border.
fn race(inside: &str, collision: Collision, seats: usize) -> MazePlay {
    let border = "*".repeat(inside.lines().next().unwrap().len() + 2);
    let rows: String = inside.lines().map(|row| format!("*{row}*\n")).collect();
    let map = Map::read(&format!("{border}\n{rows}{border}")).unwrap();
    start(map, collision, 1, seats).unwrap()
}

fn start(map: Map, collision: Collision, seed: u64, seats: usize) -> Result<MazePlay, MapError> {
    let rules = Rules {
        collision,
        coins: 0,
    };
    MazePlay::new(map, rules, seed, &vec!["bot".to_owned(); seats])
}

/// Plays `moves` in the order given, and returns the effects by seat.
fn step(race: &mut MazePlay, moves: &[(usize, &str)]) -> Vec<Effect> {
    let mut actions = vec![None; race.state.bots.len()];
    let mut effects = vec![Effect::Done; race.state.bots.len()];
    let mut order = Vec::new();
    for &(seat, word) in moves {
        actions[seat] = race.action(word);
        order.push(seat);
    }
    race.step(&order, &actions, &mut effects);
    effects
}

fn first_row(race: &MazePlay) -> String {
    let drawing = race.scene().to_text(race.state.bots.len());
    let row = drawing.lines().nth(1).unwrap();
    row.trim_matches('*').to_owned()
}

#[test]
fn collisions() {
    struct Case {
        collision: Collision,
        before: &'static str,
        moves: [(usize, &'static str); 2],
        after: &'static str,
        effect_on_b: Effect,
    }
    let cases = [
        Case {
            collision: Collision::Share,
            before: "A B o",
            moves: [(0, "right"), (1, "left")],
            after: " A  o",
            effect_on_b: Effect::Done,
        },
        Case {
            collision: Collision::Block,
            before: "A B o",
            moves: [(0, "right"), (1, "left")],
            after: " AB o",
            effect_on_b: Effect::BlockedByRival,
        },
        Case {
            collision: Collision::Block,
            before: "BA  o",
            moves: [(0, "right"), (1, "right")],
            after: " BA o",
            effect_on_b: Effect::Done,
        },
        Case {
            collision: Collision::Block,
            before: "BA  o",
            moves: [(1, "right"), (0, "right")],
            after: "B A o",
            effect_on_b: Effect::BlockedByRival,
        },
        Case {
            collision: Collision::Eliminate,
            before: "A B o",
            moves: [(0, "right"), (1, "left")],
            after: " A  o",
            effect_on_b: Effect::Done,
        },
        Case {
            collision: Collision::Eliminate,
            before: "A B o",
            moves: [(1, "left"), (0, "right")],
            after: " B  o",
            effect_on_b: Effect::Done,
        },
        Case {
            collision: Collision::Share,
            before: "A B o",
            moves: [(0, "wait"), (1, "up")],
            after: "A B o",
            effect_on_b: Effect::Blocked,
        },
    ];
    for case in cases {
        let label = format!("{:?} {:?} {:?}", case.collision, case.before, case.moves);
        let mut race = race(case.before, case.collision, 2);
        let effects = step(&mut race, &case.moves);
        assert_eq!(effects[1], case.effect_on_b, "{label}");
        assert_eq!(first_row(&race), case.after, "{label}");
        let is_over = case.collision == Collision::Eliminate;
        assert_eq!(race.ending(), is_over.then_some("one-left"));
    }
}

#[test]
fn the_first_to_the_coin_scores_and_it_respawns_at_once() {
    let mut race = race("AoB ", Collision::Share, 2);
    step(&mut race, &[(1, "left"), (0, "right")]);
    assert_eq!(race.result(0).score, 0);
    assert_eq!(race.result(1).score, 1);
    assert_ne!(race.coin(), [0, 1]);
}

#[test]
fn a_survivor_outranks_a_higher_score() {
    let mut race = race("Ao B", Collision::Eliminate, 2);
    step(&mut race, &[(0, "right"), (1, "left")]);
    step(&mut race, &[(0, "right")]);
    assert!(race.result(0).score >= 1);
    assert!(race.result(1).merit > race.result(0).merit);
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
    assert_eq!(race.result(0).score, 1);
    assert_eq!(race.fewest_actions(), Some(2));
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
    let setup: Setup = serde_json::from_slice(&setup).unwrap();
    assert_eq!(setup.width, 3);
    assert_eq!(setup.height, 2);
    assert_eq!(setup.obstacles, [[0, 1]]);
    assert_eq!(setup.collision, Collision::Block);
    let view: View = serde_json::from_slice(&view).unwrap();
    assert_eq!(view.bots[1].pos, [1, 2]);
    assert_eq!(view.coin, [0, 2]);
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
        let perspective = Perspective::of_bot(kind, &["bot".into()], 0, "me", &[], 0);
        race.metadata(&perspective, 3, &mut out);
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
            format!("My maze\n\n{}", json(r#""bot":[0.5,0]"#)),
            "line 3, column 59: expected a whole number",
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
    let route = map.grid.route(map.starts[0].cell, map.coin.unwrap(), &[]);
    assert_eq!(letters(&route.unwrap()), "ULLU");
}

#[test]
fn one_seed_always_gives_one_map() {
    let map = MazeSettings {
        width: 9,
        height: 5,
        seed: 7,
        ..MazeSettings::default()
    }
    .generate()
    .unwrap();
    assert_eq!(
        map.write(MapFormat::Text),
        "***********\n*      A  *\n* * ***** *\n*    o    *\n* ***** * *\n*  B      *\n***********\n"
    );
}

fn all_settings() -> impl Strategy<Value = MazeSettings> {
    let styles = prop::sample::select(vec![
        Style::Perfect,
        Style::Braided,
        Style::Rooms,
        Style::Scatter,
    ]);
    (styles, 5..24u32, 5..24u32, 1..=8usize, 0..1000u64).prop_map(
        |(style, width, height, bots, seed)| MazeSettings {
            style,
            width,
            height,
            bots,
            seed,
        },
    )
}

fn is_symmetric(grid: &Grid) -> bool {
    grid.cells()
        .all(|cell| grid.is_free(cell) == grid.is_free(grid.mirror(cell)))
}

fn check_generated_map(settings: MazeSettings) {
    let map = settings.generate().unwrap();
    let grid = &map.grid;
    assert_eq!(grid.width(), settings.width);
    assert_eq!(grid.height(), settings.height);
    assert_eq!(map.check(), Ok(0));
    assert!(settings.bots == 1 || is_symmetric(grid));

    let exit_counts: Vec<usize> = grid
        .free_cells()
        .map(|cell| grid.exits(cell).count())
        .collect();
    let can_be_a_tree = settings.bots == 1 || (settings.width % 4 == 1 && settings.height % 4 == 1);
    if settings.style == Style::Perfect && can_be_a_tree {
        let edges = exit_counts.iter().sum::<usize>() / 2;
        assert_eq!(edges, exit_counts.len() - 1);
    }
    if settings.style == Style::Braided {
        assert!(exit_counts.iter().all(|&exits| exits > 1));
    }
    for format in [MapFormat::Json, MapFormat::Text, MapFormat::Csv] {
        let read_back = Map::read(&map.write(format)).unwrap();
        assert_eq!(read_back.to_log(), map.to_log());
    }
}

/// A generated maze with no bots and no coin, and with extra walls that seal some cells off.
fn with_extra_walls(settings: MazeSettings, random: &mut Random) -> Map {
    let mut grid = Grid::clone(&settings.generate().unwrap().grid);
    for cell in grid.cells() {
        let is_wall = random.below(12) == 0;
        if is_wall {
            grid.set_free(cell, false);
        }
    }
    Map {
        grid: grid.into(),
        starts: Vec::new(),
        coin: None,
    }
}

fn check_random_play(mut race: MazePlay, collision: Collision, random: &mut Random) {
    for _ in 0..100 {
        let mut moves = Vec::new();
        for seat in 0..race.state.bots.len() {
            moves.push((seat, Move::MOVES[random.below(4)].word()));
        }
        step(&mut race, &moves);
        let live_bots = race.state.bots.iter().filter(|bot| bot.is_live);
        let cells: Vec<Cell> = live_bots.map(|bot| bot.cell).collect();
        for (index, &cell) in cells.iter().enumerate() {
            assert!(race.grid().is_free(cell));
            let to_coin = race.grid().distance(cell, race.state.coin);
            assert!(to_coin.is_some_and(|distance| distance > 0));
            assert!(collision == Collision::Share || !cells[..index].contains(&cell));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn generated_maps_are_connected_symmetric_and_survive_every_format(settings in all_settings()) {
        check_generated_map(settings);
    }

    #[test]
    fn in_random_play_no_bot_is_on_a_wall_and_the_coin_can_be_reached(
        settings in all_settings(),
        rule in 0..3usize,
    ) {
        let collision = [Collision::Share, Collision::Block, Collision::Eliminate][rule];
        let mut random = Random::new(settings.seed, "test");
        let map = with_extra_walls(settings, &mut random);
        let race = start(map, collision, settings.seed, settings.bots);
        prop_assume!(race.is_ok());
        check_random_play(race.unwrap(), collision, &mut random);
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "[*#oOXab ,;\t\n\"{}é]{0,60}") {
        match Map::read(&text) {
            Ok(map) => prop_assert!(map.grid.width() > 0),
            Err(error) => prop_assert!(!error.0.is_empty()),
        }
    }
}
