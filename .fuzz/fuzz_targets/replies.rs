//! Whatever a bot says, as an HTTP response, as lines or as a solver's output, every game can play
//! it.
#![no_main]

#[path = "../../orchestrator/referee/src/transport/http/response.rs"]
#[allow(dead_code)]
mod response;

use std::cell::LazyCell;

use mazearena_games::{Effect, GAMES, Opening, Play};

fn openings() -> Vec<Box<dyn Play>> {
    let start = |game: &&dyn mazearena_games::Game| {
        let map = game.generate_map(1, 1);
        let rules = game.rules(&Default::default()).unwrap();
        game.start(Opening {
            map: &map,
            rules: &rules,
            seed: 1,
            names: &["a".into()],
        })
        .unwrap()
    };
    GAMES.iter().map(start).collect()
}

thread_local!(static OPENINGS: LazyCell<Vec<Box<dyn Play>>> = const { LazyCell::new(openings) });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = [false, true].map(|is_closed| response::parse(bytes, is_closed));
    let text = String::from_utf8_lossy(bytes);
    for mut play in OPENINGS.with(|openings| {
        openings
            .iter()
            .map(|play| play.duplicate())
            .collect::<Vec<_>>()
    }) {
        let lines = play
            .one_shot()
            .and_then(|one_shot| one_shot.read_answer(&text))
            .unwrap_or_else(|| text.lines().map(String::from).collect());
        for line in lines.iter().take(20) {
            mazearena_referee::is_action(line, &*play);
            let Some(action) = play
                .action(line)
                .filter(|_| play.is_live(0) && play.ending().is_none())
            else {
                continue;
            };
            // A log holds the action in one spelling, which must read back as itself.
            assert_eq!(play.action(&action).as_ref(), Some(&action));
            play.step(&[0], &[Some(action)], &mut [Effect::Done]);
            play.view(0, &mut Vec::new());
        }
    }
});
