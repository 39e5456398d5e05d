//! Any appeal bundle is refused, verifies, or has a difference named. The input is the text of its
//! `appeal.json`, a zero byte, and the text of its commitment. Its logs are those of a real bundle.
#![no_main]

use std::fs::File;
use std::io::{Cursor, Read, Write};

use mazearena_classroom::grading::appeal::verify;
use mazearena_league::commitment::Commitment;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const REAL_BUNDLE: &[u8] = include_bytes!("../../tests/bundles/method-1.zip");
const COMMITMENT: &str = "commitments/1.json";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((manifest, commitment)) = text.split_once('\0') else {
        return;
    };
    let mut real = ZipArchive::new(Cursor::new(REAL_BUNDLE)).unwrap();
    let mut real_commitment = String::new();
    real.by_name(COMMITMENT)
        .unwrap()
        .read_to_string(&mut real_commitment)
        .unwrap();
    // A forger would mend the hash, and so get a changed commitment read.
    let manifest = manifest.replace(&digest(&real_commitment), &digest(commitment));

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut forged = ZipWriter::new(File::create(file.path()).unwrap());
    for (name, content) in [("appeal.json", &*manifest), (COMMITMENT, commitment)] {
        forged
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        forged.write_all(content.as_bytes()).unwrap();
    }
    for index in 0..real.len() {
        let member = real.by_index(index).unwrap();
        if member.name().unwrap().starts_with("logs/") {
            forged.raw_copy_file(member).unwrap();
        }
    }
    forged.finish().unwrap();

    if let Ok(found) = verify(file.path(), None, &mut mazearena_referee::log::verify) {
        assert!(found.sheet.is_some() || !found.differences.is_empty());
    }
});

fn digest(text: &str) -> String {
    let commitment = Commitment {
        at: Default::default(),
        text: text.into(),
    };
    commitment.digest()
}
