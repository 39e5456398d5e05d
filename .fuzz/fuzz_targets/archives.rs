//! Whatever is uploaded, only files and folders come out, and only beneath their folder.
#![no_main]

use mazearena_classroom::archive::unpack;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let room = tempfile::tempdir().unwrap();
    let (sent, out) = (room.path().join("sent"), room.path().join("deep/out"));
    std::fs::write(&sent, bytes).unwrap();
    // No upload may pass for a failure of the host.
    assert!(
        unpack(&sent, None, &out)
            .unwrap()
            .map_or(true, |top| top.starts_with(&out))
    );
    for entry in walkdir::WalkDir::new(room.path())
        .into_iter()
        .map(Result::unwrap)
    {
        let is_inside =
            entry.path().starts_with(&out) || out.starts_with(entry.path()) || entry.path() == sent;
        assert!(is_inside && (entry.file_type().is_file() || entry.file_type().is_dir()));
    }
});
