//! A replay as one HTML file: the site's own viewer, with its scripts and the frames inside.

use std::io;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use crate::assets::ViewerAssets;
use crate::recording::{FRAME_BATCH, Recording};

/// JSON that can't end its `<script>`.
fn inert(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// A module from a `data:` URL can't import by a relative path, so each is given its file's name.
fn import_map() -> Value {
    let paths = ViewerAssets::iter().filter(|path| path.starts_with("viewer/") || path == "dom.js");
    let imports = paths.map(|path| {
        let source = ViewerAssets::text(&path)
            .replace("from './", "from '")
            .replace("from '../", "from '");
        let url = format!("data:text/javascript;base64,{}", STANDARD.encode(source));
        (path.trim_start_matches("viewer/").to_owned(), url.into())
    });
    json!({"imports": imports.collect::<Map<_, _>>()})
}

pub fn render(recording: &mut Recording) -> io::Result<Vec<u8>> {
    let mut reels = Vec::new();
    for first in (0..=recording.steps()).step_by(FRAME_BATCH as usize) {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        packer.write_all(&serde_json::to_vec(&recording.frames(first, u64::MAX))?)?;
        reels.push(STANDARD.encode(packer.finish()?));
    }
    let page = format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>Replay</title>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><link rel=\"icon\" href=\"data:,\">\n\
         <style>{}{}</style>\n<script type=\"importmap\">{}</script></head>\n<body><main></main>\n\
         <script type=\"application/json\" id=\"film\">{}</script>\n\
         <script type=\"module\">import 'standalone.js';</script></body></html>\n",
        ViewerAssets::text("style/base.css"),
        ViewerAssets::text("style/viewer.css"),
        inert(&import_map()),
        inert(&json!({"synopsis": recording.synopsis(None), "reels": reels})),
    );
    Ok(page.into_bytes())
}
