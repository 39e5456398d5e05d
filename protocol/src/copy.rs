//! This crate's own files, for a new bot to carry.

/// The C header.
pub const HEADER: &str = include_str!("../include/mazearena.h");

const MANIFEST: &str = concat!(
    "# A copy of mazearena's Rust SDK.\n",
    "[package]\n",
    "name = \"mazearena-protocol\"\n",
    concat!("version = \"", env!("CARGO_PKG_VERSION"), "\"\n"),
    "edition = \"2024\"\n",
    concat!("license = \"", env!("CARGO_PKG_LICENSE"), "\"\n"),
    "\n",
    "[dependencies]\n",
    "serde = { version = \"1\", features = [\"derive\"] }\n",
    "serde_json = \"1\"\n",
    "\n",
    "[lints.rust]\n",
    "unexpected_cfgs = \"allow\"\n",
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
