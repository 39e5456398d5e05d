//! `map` and `solve`.

use serde_json::json;

use crate::support::{BATTLE, Scratch, assert_has, project};

#[test]
fn a_map_survives_every_conversion_whatever_its_suffix() {
    let scratch = Scratch::new();
    scratch.run("map convert battle.txt a.csv").ok();
    scratch.run("map convert a.csv --format json -o b.txt").ok();
    assert_eq!(
        scratch.run("map convert b.txt --format text").ok().stdout,
        BATTLE
    );
    assert_has(
        scratch.run("map check a.csv").ok().stdout,
        "7 wide, 5 high, 6 walls, 2 bots",
    );
}

#[test]
fn generated_maps_are_playable_and_follow_their_seed() {
    let scratch = Scratch::new();
    for style in ["perfect", "braided", "rooms", "scatter"] {
        let generate = |seed: u32| {
            scratch
                .run(&format!("map generate --style {style} --seed {seed}"))
                .ok()
                .stdout
        };
        assert_eq!(generate(1), generate(1));
        assert_ne!(generate(1), generate(2));
        scratch.write("made.json", generate(1));
        let check = scratch.run("map check made.json --json").json();
        assert_eq!(check["width"], 21);
        assert_eq!(check["sealed"], 0);
        assert_eq!(check["distances"][0], check["distances"][1]);
    }
    scratch.run("map generate --size 5000").refuses(&["4096"]);
}

#[test]
fn solve_gives_a_shortest_path_or_says_that_there_is_none() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.run("solve maze battle.txt --json").json(),
        json!({"outcome": "solved", "steps": 5, "path": "DDRRR"})
    );
    scratch.write("split.txt", "******\n*X *o*\n******");
    assert_eq!(
        scratch.run("solve maze split.txt --json").json(),
        json!({"outcome": "no-path"})
    );
    scratch
        .run("match house:random --map split.txt")
        .refuses(&["split.txt", "the coin at [0, 3] is cut off"]);
    scratch
        .run("map check split.txt")
        .refuses(&["the coin at [0, 3]"]);
}

#[test]
fn a_map_past_the_size_limit_is_refused_unread() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.json"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    scratch
        .run("map check huge.json")
        .refuses(&["huge.json", "256.0 MiB"]);
}

#[test]
fn the_example_maps_can_be_played() {
    let scratch = Scratch::new();
    let maps: Vec<_> = std::fs::read_dir(project("configs/maps"))
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().is_file())
        .collect();
    assert!(maps.len() >= 3);
    for map in maps {
        scratch.write("map", std::fs::read(map.path()).unwrap());
        let player = scratch
            .run("match house:shortest house:random --map map --seed 1 --json")
            .finisher();
        assert!(player["score"].as_i64() > Some(0), "{map:?}");
    }
}

#[test]
fn flags_of_the_maze_are_refused_for_other_games() {
    let scratch = Scratch::new();
    for (flag, value) in [("--bots", "4"), ("--style", "rooms"), ("--format", "csv")] {
        let output = scratch.run(&format!("map generate --game castle {flag} {value}"));
        output.refuses(&[flag, "is for the maze"]);
    }
}
