//! A replay as one HTML file: the site's own viewer, with its scripts and the frames inside.

use std::io;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use crate::assets::ViewerAssets;
use crate::frame::Frame;
use crate::recording::{FRAME_BATCH, Recording};

/// What a replay's page begins with.
const HEAD: &str = r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Replay</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">"#;

/// The page, which needs no other file and no network.
pub fn render(recording: &mut Recording) -> io::Result<Vec<u8>> {
    Ok(page(recording, &inline_viewer())?.into_bytes())
}

/// The same, for the `srcdoc` of an `<iframe>`. Its links to steps stay within the frame.
pub fn render_for_frame(recording: &mut Recording) -> io::Result<String> {
    let head = format!(r#"<base href="about:srcdoc">{}"#, inline_viewer());
    page(recording, &head)
}

/// A page that gets its viewer from [`shared_files`], which must be in the same folder.
pub fn render_with_shared_viewer(recording: &mut Recording) -> io::Result<String> {
    let head = r#"<link rel="stylesheet" href="viewer.css"><script src="viewer.js"></script>"#;
    page(recording, head)
}

/// The name and the text of each file that such pages share. A browser loads no module from a file
/// on disk, so the script is a plain one that gives the page its modules.
pub fn shared_files() -> [(&'static str, String); 2] {
    let script = format!(
        "const imports = document.createElement('script');\n\
         imports.type = 'importmap';\n\
         imports.textContent = JSON.stringify({});\n\
         document.currentScript.after(imports);\n",
        import_map()
    );
    [("viewer.css", style()), ("viewer.js", script)]
}

fn style() -> String {
    ViewerAssets::text("style/base.css") + &ViewerAssets::text("style/viewer.css")
}

fn inline_viewer() -> String {
    let imports = script_json(&import_map());
    format!(
        r#"<style>{}</style><script type="importmap">{imports}</script>"#,
        style()
    )
}

/// `head` must give the page the viewer's style and its import map.
fn page(recording: &mut Recording, head: &str) -> io::Result<String> {
    let mut batches = Vec::new();
    for first in (0..=recording.steps()).step_by(FRAME_BATCH as usize) {
        batches.push(compress(&recording.frames(first, u64::MAX))?);
    }
    let data = script_json(&json!({"synopsis": recording.synopsis(None), "batches": batches}));
    Ok(format!(
        r#"{HEAD}
{head}</head>
<body><main></main>
<script type="application/json" id="recording">{data}</script>
<script type="module">import 'standalone.js';</script></body></html>
"#
    ))
}

/// A batch of frames as JSON, gzipped and then in base64.
fn compress(frames: &[Frame]) -> io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&serde_json::to_vec(frames)?)?;
    Ok(STANDARD.encode(encoder.finish()?))
}

/// JSON that can't end its `<script>`.
fn script_json(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// The viewer's modules as `data:` URLs. Such a module can't import by a relative path, so each is
/// imported by its file's name alone.
fn import_map() -> Value {
    let mut imports = Map::new();
    for path in ViewerAssets::iter() {
        if !path.ends_with(".js") {
            continue;
        }
        let name = path.trim_start_matches("viewer/");
        let source = ViewerAssets::text(&path)
            .replace("from './", "from '")
            .replace("from '../", "from '");
        let url = format!("data:text/javascript;base64,{}", STANDARD.encode(source));
        imports.insert(name.to_owned(), url.into());
    }
    json!({"imports": imports})
}
