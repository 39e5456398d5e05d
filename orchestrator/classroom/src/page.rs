//! The frame of a web page that is written to a file: a team's feedback, or a page of an archive.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use mazearena_replay::ViewerAssets;

const STYLE: &str = include_str!("page.css");

/// A whole page, with its style inside.
pub(crate) fn document(title: &str, body: &Markup) -> String {
    let shared = ["style/base.css", "style/against-line.css"].map(ViewerAssets::text);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(shared.concat())) (PreEscaped(STYLE)) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}
