//! Any bytes are refused, or verified and replayed, as a log.
#![no_main]

use std::path::Path;

use mazearena_referee::log::{Reader, Replay, Verification, verify};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reader = || Reader::new(Path::new("log"), bytes);
    if let Ok(Verification::Sound(result)) = reader().and_then(verify) {
        let mut replay = reader().and_then(Replay::read).unwrap();
        let play = replay.seek(result.steps / 2).play();
        play.scene().to_text(result.players.len());
    }
});
