//! This crate's own files, for a new bot to carry.

/// The C header.
pub const HEADER: &str = include_str!("../include/mazearena.h");

const MANIFEST: &str = concat!(
    "# A copy of mazearena's Rust SDK.\n[package]\nname = \"mazearena-protocol\"\nversion = \"",
    env!("CARGO_PKG_VERSION"),
    "\"\nedition = \"2024\"\nlicense = \"",
    env!("CARGO_PKG_LICENSE"),
    "\"\n\n[dependencies]\nserde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"\n\n",
    "[lints.rust]\nunexpected_cfgs = \"allow\"\n",
);

/// The SDK as a crate of its own: each file's path and text.
pub const SDK: [(&str, &str); 7] = [
    ("Cargo.toml", MANIFEST),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/abi.rs", include_str!("abi.rs")),
    ("src/exported.rs", include_str!("exported.rs")),
    ("src/maze.rs", include_str!("maze.rs")),
    ("src/message.rs", include_str!("message.rs")),
    ("src/sdk.rs", include_str!("sdk.rs")),
];
