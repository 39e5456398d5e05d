//! Any text is refused or read as a roster, a `bot.toml` and an event file.
#![no_main]

use std::path::Path;

use mazearena_classroom::roster;
use mazearena_league::event::Event;
use mazearena_referee::bot::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, room) = (mazearena_text::decode(bytes), tempfile::tempdir().unwrap());
    _ = roster::parse(Path::new("roster.csv"), text.as_bytes(), None);
    std::fs::write(room.path().join("bot.toml"), bytes).unwrap();
    _ = Source::of_upload(room.path(), mazearena_games::GAMES[0]);
    // With no absolute path, no `..` and no escape, an event names nothing outside its empty
    // folder.
    if !["\"/", "'/", "\n/", "..", "\\", "~"]
        .iter()
        .any(|way_out| text.contains(way_out))
    {
        _ = Event::parse(&room.path().join("cup.toml"), &text, &|name, _, _| {
            Err(mazearena_text::BadInput(format!("{name} is not run")).into())
        });
    }
});
