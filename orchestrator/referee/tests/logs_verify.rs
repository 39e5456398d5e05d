//! Whatever is played, its log verifies, and any part of that log replays.

use std::path::Path;
use std::sync::Arc;

use mazearena_games::GAMES;
use mazearena_referee::bot::{SnapshotStore, Source};
use mazearena_referee::log::{MemorySink, Reader, Replay, Verification, verify};
use mazearena_referee::rules::{Rules, parse_setting};
use mazearena_referee::{MatchSpec, play};
use mazearena_sandbox::{Cancellation, Host};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_log_verifies(
        game in 0..GAMES.len(),
        seats in 0..8usize,
        seed in 0..1000u64,
        collision in prop::sample::select(vec!["share", "block", "eliminate"]),
        order in prop::sample::select(vec!["quickest", "rotate"]),
        kept in 0.5..1.0f64,
    ) {
        let game = GAMES[game];
        let seats = game.description().seats.clone().cycle().nth(seats).unwrap();
        let settings = ["steps=150".into(), format!("order={order}"), format!("collision={collision}")];
        let settings = settings.iter().take(if game.description().name == "maze" { 3 } else { 2 });
        let rules = Rules::read(game, &settings.map(|setting| parse_setting(setting).unwrap()).collect()).unwrap();
        let bot = Source::find("house:random", Path::new(""), game).unwrap().entrant;
        let spec = MatchSpec { game, rules, map: Arc::new(game.generate_map(seed, seats)), seed, bots: vec![bot; seats], has_public_log: false };
        let (mut log, unused) = (MemorySink::default(), Path::new("unused"));
        let played = play(&Host::new("mazearena".into()), &SnapshotStore::new(unused, unused), &spec, &mut log, &Cancellation::default()).unwrap();
        prop_assert_eq!(verify(Reader::new(unused, &log.bytes[..]).unwrap()), Ok(Verification::Sound(played.result)));

        let text = zstd::decode_all(&log.bytes[..]).unwrap();
        let header = text.iter().position(|&byte| byte == b'\n').unwrap();
        let cut = &text[..header + ((text.len() - header - 2) as f64 * kept) as usize];
        prop_assert!(!Replay::read(Reader::new(unused, cut).unwrap()).unwrap().is_whole());
    }
}
