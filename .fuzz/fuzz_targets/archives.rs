//! Whatever is uploaded, only files and folders come out, and only beneath their folder.
#![no_main]

use mazearena_classroom::archive::unpack;
use mazearena_referee::Failure;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let sent = folder.path().join("sent");
    let out = folder.path().join("deep/out");
    std::fs::write(&sent, bytes).unwrap();
    match unpack(&sent, None, &out) {
        Ok(top) => assert!(top.starts_with(&out)),
        // No upload may pass for a failure of the host or of the organiser.
        Err(failure) => assert!(matches!(failure, Failure::Team(_))),
    }
    for entry in walkdir::WalkDir::new(folder.path())
        .into_iter()
        .map(Result::unwrap)
    {
        let is_inside =
            entry.path().starts_with(&out) || out.starts_with(entry.path()) || entry.path() == sent;
        assert!(is_inside && (entry.file_type().is_file() || entry.file_type().is_dir()));
    }
});
