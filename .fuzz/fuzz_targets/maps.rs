//! Any text is refused or read as a map of each game. A map that is read can be started, or is
//! refused there.
#![no_main]

use mazearena_games::maze::map::{Map, MapFormat};
use mazearena_games::{GAMES, Opening};
use mazearena_text::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes);
    for game in GAMES {
        let Ok(map) = game.read_map(&text) else {
            continue;
        };
        let (rules, names) = (
            game.rules(&Default::default()).unwrap(),
            vec!["a".into(); (*game.description().seats.end()).min(2)],
        );
        if let Ok(play) = game.start(Opening {
            map: &map,
            rules: &rules,
            seed: 1,
            names: &names,
        }) {
            play.scene().to_text(names.len());
        }
    }
    if let Ok(map) = Map::read(&text) {
        let again = Map::read(&map.write(MapFormat::Text)).unwrap();
        assert_eq!(again.grid, map.grid);
    }
});
