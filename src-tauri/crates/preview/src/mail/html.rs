//! A mail's HTML, redrawn so that all its text can be seen, with a list of what that took.
//!
//! The walk decides what to show and to report. Safety does not rest on it: ammonia cleans its
//! output, and the window shows that in a frame which runs and loads nothing.

use std::collections::HashSet;

use ammonia::clean_text as escape;
use countersign_core::text::{self, Piece};
use dom_query::{Document, NodeData, NodeRef};
use serde::Serialize;
use ts_rs::TS;

use super::links::Links;
use super::style::{Look, Style};
use crate::excerpt;

const MAX_BYTES: usize = 256 * 1024;
const MAX_TAGS: usize = 10_000;
/// A parser copies each unclosed formatting element into every later block.
const MAX_COPIES: usize = 1_000_000;
const MAX_DEPTH: usize = 100;
/// Bytes that the walk may read and write.
const BUDGET: usize = 8 * MAX_BYTES;
const MAX_DETAIL_CHARS: usize = 500;

const FORMATTING: &str = "a b big code em font i nobr s small strike strong tt u";
const DRAWN: &str = "a abbr address b blockquote br caption center cite code dd del div dl dt em \
    h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p pre q s small span strike strong sub sup table tbody \
    td tfoot th thead tr tt u ul";
/// Of those drawn, the ones that take up the room that they paint.
const BOXES: &str = "address blockquote caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p \
    pre table tbody td tfoot th thead tr ul";
/// They do nothing but hold their content.
const BLOCKS: &str = "html body article aside figcaption figure footer header main nav section";
const SILENT: &str = "head col colgroup wbr";
/// Their content is not text for the reader.
const OPAQUE: &str = "iframe math noembed noframes object script style svg template title";
const KEPT_ATTRIBUTES: &str = "align border cellpadding cellspacing colspan rowspan start valign";
const LOADING_ATTRIBUTES: &str = "background data poster src srcset";
const LINKING_ATTRIBUTES: &str = "action formaction href";
/// Old attributes, and the properties that they stand for.
const PRESENTATION: [(&str, &str); 4] =
    [("bgcolor", "background-color"), ("color", "color"), ("text", "color"), ("width", "width")];

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "MailFinding")]
pub struct Finding {
    pub kind: FindingKind,
    pub detail: Vec<Piece>,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "MailFindingKind")]
pub enum FindingKind {
    /// Text that is in the mail, but that its reader would not see.
    Invisible,
    /// It can hide, move or add text.
    StyleSheet,
    Element,
    /// Something that the reader's program may fetch.
    Remote,
    EmbeddedImage,
    Comment,
    Attribute,
    Property,
}

#[derive(Default)]
pub struct Drawn {
    pub html: String,
    pub links: Links,
    pub findings: Vec<Finding>,
    noted: HashSet<(FindingKind, String)>,
    read: usize,
}

/// `None` when it would take too long, or too much memory.
pub fn draw(html: &str) -> Option<Drawn> {
    if html.len() > MAX_BYTES {
        return None;
    }
    let names = html.split('<').skip(1).filter(|tag| !tag.starts_with('/'));
    let names = names.filter_map(|tag| tag.split(|it: char| !it.is_ascii_alphanumeric()).next());
    let names: Vec<_> = names.map(str::to_ascii_lowercase).collect();
    let formatting = names.iter().filter(|name| among(FORMATTING, name)).count();
    if names.len() > MAX_TAGS || names.len() * formatting > MAX_COPIES {
        return None;
    }
    let mut drawn = Drawn::default();
    drawn.children(&Document::from(html).root(), &Look::default(), false, 0)?;
    let attributes = KEPT_ATTRIBUTES.split(' ').chain(["data-style", "data-mark"]);
    drawn.html = ammonia::Builder::empty()
        .tags(DRAWN.split(' ').collect())
        .tag_attributes(Default::default())
        .generic_attributes(attributes.collect())
        .link_rel(None)
        .clean(&drawn.html)
        .to_string();
    Some(drawn)
}

fn among(names: &str, name: &str) -> bool {
    names.split(' ').any(|one| one == name)
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Drawn {
    fn note(&mut self, kind: FindingKind, detail: &str) {
        if !detail.is_empty() && self.noted.insert((kind, detail.to_owned())) {
            self.findings.push(Finding { kind, detail: excerpt::line(detail, MAX_DETAIL_CHARS) });
        }
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.read += bytes + 1;
        (self.read + self.html.len() <= BUDGET).then_some(())
    }

    fn mark(&mut self, kind: &str, html: &str) {
        self.html.push_str(&format!("<span data-mark=\"{kind}\">{html}</span>"));
    }

    fn children(&mut self, node: &NodeRef, look: &Look, hidden: bool, depth: usize) -> Option<()> {
        for child in node.children_it(false) {
            self.spend(0).filter(|()| depth < MAX_DEPTH)?;
            match child.query(|it| it.data.clone())? {
                NodeData::Text { contents } => self.text(&contents, hidden || !look.is_legible()),
                NodeData::Comment { contents } => {
                    self.note(FindingKind::Comment, &words(&contents))
                }
                NodeData::Element(_) => self.element(&child, look, hidden, depth)?,
                _ => {}
            }
        }
        self.spend(0)
    }

    fn text(&mut self, text: &str, hidden: bool) {
        let draw = |piece: Piece| match piece.text.as_str() {
            // The way to write a space in HTML that does not collapse.
            "U+00A0" if piece.hidden => "&nbsp;".into(),
            name if piece.hidden => format!("<span data-mark=\"character\">{name}</span>"),
            text => escape(text),
        };
        let html: String = text::reveal(text).into_iter().map(draw).collect();
        if hidden && !text.trim().is_empty() {
            self.note(FindingKind::Invisible, &words(text));
            self.mark("invisible", &html);
        } else {
            self.html.push_str(&html);
        }
    }

    fn element(&mut self, node: &NodeRef, look: &Look, hidden: bool, depth: usize) -> Option<()> {
        let name = &*node.node_name()?;
        let (kept, css) = self.attributes(node, name)?;
        let style = Style::new(look, &css);
        style.remote.iter().for_each(|value| self.note(FindingKind::Remote, value));
        style.dropped.iter().for_each(|name| self.note(FindingKind::Property, name));
        let hidden = hidden || style.hides || node.has_attr("hidden");

        if name == "img" {
            self.mark("image", &escape(&text::plain(&node.attr_or("alt", ""))));
            return Some(());
        }
        if among(OPAQUE, name) {
            let content = words(&node.text());
            match name {
                "style" => self.note(FindingKind::StyleSheet, &content),
                "title" => self.note(FindingKind::Invisible, &content),
                _ => self.note(FindingKind::Element, format!("<{name}> {content}").trim_end()),
            }
            return self.spend(content.len());
        }
        let is_harmless = among(SILENT, name)
            || name == "font"
            || name == "meta" && !node.attr_or("http-equiv", "").eq_ignore_ascii_case("refresh");
        let tag = match name {
            _ if among(DRAWN, name) => name,
            _ if among(BLOCKS, name) => "div",
            _ if is_harmless => "span",
            _ => {
                let value = node.attr("value").or(node.attr("content")).unwrap_or_default();
                self.note(FindingKind::Element, format!("<{name}> {value}").trim_end());
                "span"
            }
        };
        if matches!(name, "col" | "colgroup") {
            return Some(());
        }
        let room = if style.paints && !among(BOXES, tag) { "display:inline-block;" } else { "" };
        self.html.push_str(&format!("<{tag}{kept} data-style=\"{room}{}\">", escape(&style.kept)));
        if !matches!(tag, "br" | "hr") {
            self.children(node, &style.look, hidden, depth + 1)?;
            self.links_of(node, name)?;
            self.html.push_str(&format!("</{tag}>"));
        }
        Some(())
    }

    fn links_of(&mut self, node: &NodeRef, name: &str) -> Option<()> {
        for url in LINKING_ATTRIBUTES.split(' ').filter_map(|attribute| node.attr(attribute)) {
            if name == "link" {
                self.note(FindingKind::Remote, &url);
                continue;
            }
            let text = words(&node.text());
            self.spend(text.len())?;
            let number = self.links.add(&text, url.trim());
            self.mark("link", &number.to_string());
        }
        Some(())
    }

    /// Those to keep, as HTML, and the element's style.
    fn attributes(&mut self, node: &NodeRef, element: &str) -> Option<(String, String)> {
        let (mut kept, mut css) = (String::new(), String::new());
        for attribute in node.attrs() {
            let (name, value) = (&*attribute.name.local, &*attribute.value);
            self.spend(name.len() + value.len())?;
            let is_small = value.len() <= 2 || value.chars().all(|it| it.is_ascii_alphabetic());
            if among(KEPT_ATTRIBUTES, name) && is_small {
                kept.push_str(&format!(" {name}=\"{}\"", escape(value)));
            } else if let Some((_, property)) = PRESENTATION.iter().find(|it| it.0 == name) {
                let unit = if name == "width" && value.parse::<u16>().is_ok() { "px" } else { "" };
                css.push_str(&format!("{property}:{value}{unit};"));
            } else if among(LOADING_ATTRIBUTES, name) {
                match value.trim().split_once(':') {
                    Some(("data" | "cid", _)) => {
                        self.note(FindingKind::EmbeddedImage, &text::clip(value, 60));
                    }
                    _ => self.note(FindingKind::Remote, value.trim()),
                }
            } else if is_noteworthy(element, name) {
                self.note(FindingKind::Attribute, &format!("{name}=\"{value}\""));
            }
        }
        css.push_str(&node.attr_or("style", ""));
        Some((kept, css))
    }
}

/// Whether leaving an attribute out needs a sign. The others are shown in some other way, or
/// only describe the document.
fn is_noteworthy(element: &str, attribute: &str) -> bool {
    const ORDINARY: &str = "alt charset class height hidden id lang rel role style target xmlns";
    let is_setting = element == "meta" && among("content http-equiv name", attribute);
    !(among(ORDINARY, attribute) || among(LINKING_ATTRIBUTES, attribute) || is_setting)
}
