//! Says where the manual is, so that the site can quote it.

use std::path::Path;

fn main() {
    // `manual` is a link to the repository's `docs`, which packaging turns into a copy. Git on
    // Windows checks a link out as a plain file.
    let is_usable = Path::new("manual").is_dir();
    let folder = if is_usable { "manual" } else { "../docs" };
    println!("cargo::rustc-env=MAZEARENA_MANUAL=../{folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
