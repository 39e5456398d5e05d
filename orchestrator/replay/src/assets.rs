//! The viewer's scripts and styles, which are built into the binary.

/// The files under `web/`. The site serves them, and `replay --html` puts them in its page.
#[derive(rust_embed::Embed)]
#[folder = "web"]
pub struct ViewerAssets;

impl ViewerAssets {
    /// The text of the file at `path`, which is empty if there is no such file.
    pub fn text(path: &str) -> String {
        ViewerAssets::get(path)
            .map(|file| String::from_utf8_lossy(&file.data).into_owned())
            .unwrap_or_default()
    }
}
