//! Markdown as a tree of elements. A page builds it from text nodes, so no markup in it is obeyed.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};
use schemars::JsonSchema;
use serde::Serialize;

/// Anything deeper is given as its text alone.
const MAX_DEPTH: usize = 16;

/// A piece of text, or an element of HTML with its content.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Prose")]
pub enum Node {
    Text(String),
    Element {
        tag: &'static str,
        /// Of a link to the web.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        href: Option<String>,
        children: Vec<Node>,
    },
}

impl Node {
    fn element(tag: &'static str, children: Vec<Node>) -> Node {
        Node::Element {
            tag,
            href: None,
            children,
        }
    }

    fn is(&self, wanted: &str) -> bool {
        matches!(self, Node::Element { tag, .. } if *tag == wanted)
    }

    fn children(&self) -> &[Node] {
        match self {
            Node::Text(_) => &[],
            Node::Element { children, .. } => children,
        }
    }

    fn text(&self) -> String {
        match self {
            Node::Text(text) => text.clone(),
            Node::Element { children, .. } => children.iter().map(Node::text).collect(),
        }
    }
}

/// The blocks of a Markdown text.
pub struct Document(pub Vec<Node>);

impl Document {
    /// Blocks of shell commands are left out, since the reader has only a browser. A link to another
    /// page of the manual keeps only its words.
    pub fn parse(markdown: &str) -> Document {
        let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
        Document(read_content(&mut events, 0, "td"))
    }

    /// What comes between the title and the first section.
    pub fn introduction(&self) -> Vec<Node> {
        until_next_section(self.0.get(1..).unwrap_or_default())
    }

    /// What is under the section's `heading`. It is empty if there is no such section.
    pub fn section(&self, heading: &str) -> Vec<Node> {
        let is_heading = |node: &Node| node.is(SECTION_HEADING) && node.text() == heading;
        match self.0.iter().position(is_heading) {
            Some(start) => until_next_section(&self.0[start + 1..]),
            None => Vec::new(),
        }
    }

    /// The last cell of the first row, in any table, whose first cell is `name`.
    pub fn meaning_of(&self, name: &str) -> Option<Vec<Node>> {
        let tables = self.0.iter().filter(|node| node.is("table"));
        let mut rows = tables.flat_map(Node::children).map(Node::children);
        let row = rows.find(|cells| cells.first().is_some_and(|cell| cell.text() == name))?;
        Some(row.last()?.children().to_vec())
    }
}

/// A text is shown under a heading of the page's own, so its headings are of lower ranks.
const SECTION_HEADING: &str = "h3";

fn until_next_section(nodes: &[Node]) -> Vec<Node> {
    let own = nodes.iter().take_while(|node| !node.is(SECTION_HEADING));
    own.cloned().collect()
}

/// Reads up to the end of the element that has just begun. `cell` is the tag of a table's cells.
fn read_content(events: &mut Parser<'_>, depth: usize, cell: &'static str) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut ignored_starts = 0;
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth == MAX_DEPTH => ignored_starts += 1,
            Event::Start(tag) => {
                let inner_cell = if tag == Tag::TableHead { "th" } else { cell };
                let children = read_content(events, depth + 1, inner_cell);
                nodes.extend(nodes_of(&tag, children, cell));
            }
            Event::End(_) if ignored_starts == 0 => break,
            Event::End(_) => ignored_starts -= 1,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                nodes.push(Node::Text(text.into_string()));
            }
            Event::Code(text) => {
                nodes.push(Node::element("code", vec![Node::Text(text.into_string())]));
            }
            Event::SoftBreak => nodes.push(Node::Text("\n".into())),
            Event::HardBreak => nodes.push(Node::element("br", Vec::new())),
            _ => {}
        }
    }
    nodes
}

fn nodes_of(tag: &Tag<'_>, children: Vec<Node>, cell: &'static str) -> Vec<Node> {
    let name = match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(language))
            if ["sh", "console"].contains(&&**language) =>
        {
            return Vec::new();
        }
        Tag::Link { dest_url, .. } if dest_url.starts_with("https://") => {
            let href = Some(dest_url.to_string());
            let tag = "a";
            return vec![Node::Element {
                tag,
                href,
                children,
            }];
        }
        Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => SECTION_HEADING,
        Tag::Heading { .. } => "h4",
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::CodeBlock(_) => "pre",
        Tag::BlockQuote(_) => "blockquote",
        Tag::List(None) => "ul",
        Tag::List(Some(_)) => "ol",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => cell,
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        _ => return children,
    };
    vec![Node::element(name, children)]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn markup_and_odd_links_stay_text() {
        let document = Document::parse("<script>x</script>\n\n[a](javascript:b) <b>");
        let expected = json!([
            {"tag": "p", "children": ["<script>x</script>\n"]},
            {"tag": "p", "children": ["a", " ", "<b>"]},
        ]);
        assert_eq!(json!(document.0), expected);
    }

    #[test]
    fn a_text_of_any_depth_is_read_to_its_end() {
        let document = Document::parse(&format!("{}deep\n\nafter", ">".repeat(50_000)));
        let texts: Vec<String> = document.0.iter().map(Node::text).collect();
        assert_eq!(texts, ["deep", "after"]);
    }
}
