//! However an action file is rewritten, the lines found in it are whole, and a file that is only
//! added to gives each once.
#![no_main]

#[path = "../../orchestrator/referee/src/transport/files/lines.rs"]
#[allow(dead_code)]
mod lines;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rewritten = lines::TakenLines::default();
    let mut appended = lines::TakenLines::default();
    let mut found = Vec::new();
    for (index, version) in bytes.split(|&byte| byte == b'|').enumerate() {
        for line in rewritten.compare(version.into(), index % 3 > 0).lines {
            assert!(!line.is_empty() && !line.contains('\n'));
            mazearena_games::course::split_claim(&line);
        }
    }
    if bytes
        .iter()
        .all(|byte| byte.is_ascii_lowercase() || *byte == b'\n')
    {
        for length in (1..=bytes.len()).filter(|length| length % 5 == 0 || *length == bytes.len()) {
            found.extend(
                appended
                    .append(&bytes[appended.bytes.len()..length], length == bytes.len())
                    .lines,
            );
        }
        assert_eq!(
            found,
            String::from_utf8_lossy(bytes)
                .split_whitespace()
                .collect::<Vec<_>>()
        );
    }
});
