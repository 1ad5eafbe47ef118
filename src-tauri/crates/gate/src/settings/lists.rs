//! Adds an entry to a list in a settings file, or removes one, and leaves the rest as it was typed.

use std::ops::Range;

use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};

/// Where a value is in the text.
#[derive(Default)]
struct Node {
    at: Range<usize>,
    is_flow: bool,
    scalar: Option<String>,
    /// A mapping's keys and values alternate.
    children: Vec<Node>,
}

/// `entry` is JSON on one line. The caller checks that the result means what was wanted.
pub fn add(yaml: &str, list: &str, entry: &str) -> Option<String> {
    let root = parse(yaml)?;
    let newline = if yaml.contains("\r\n") { "\r\n" } else { "\n" };
    let insert = |at: usize, text: String| Some(spliced(yaml, at..at, &text));
    let lines_after = |at: usize, lines: String| {
        let end = next_line(yaml, at);
        let gap = if end == 0 || yaml[..end].ends_with('\n') { "" } else { newline };
        insert(end, format!("{gap}{lines}{newline}"))
    };
    let Some((key, value)) = root.field(list) else {
        if root.is_flow {
            let comma = if root.children.is_empty() { "" } else { ", " };
            return insert(root.at.start + 1, format!("\"{list}\": [{entry}]{comma}"));
        }
        return lines_after(yaml.len(), format!("{list}:{newline}  - {entry}"));
    };
    match (value.is_flow, value.children.last()) {
        (true, Some(last)) => insert(last.at.end, format!(", {entry}")),
        (true, None) => insert(value.at.start + 1, entry.to_owned()),
        (false, Some(last)) => {
            let indent = &yaml[dash_indent(yaml, last)?];
            lines_after(last.at.end, format!("{indent}- {entry}"))
        }
        _ if value.at.is_empty() => lines_after(key.at.end, format!("  - {entry}")),
        _ => Some(spliced(yaml, value.at.clone(), &format!("[{entry}]"))),
    }
}

pub fn remove(yaml: &str, list: &str, index: usize) -> Option<String> {
    let root = parse(yaml)?;
    let (key, value) = root.field(list)?;
    let entry = value.children.get(index)?;
    if value.is_flow {
        let Range { start, end } = entry.at;
        let cut = match yaml[end..].trim_start().strip_prefix(',') {
            Some(rest) => start..yaml.len() - rest.trim_start_matches(' ').len(),
            None => {
                let before = yaml[..start].trim_end_matches(' ').strip_suffix(',');
                before.map_or(start, str::len)..end
            }
        };
        return Some(spliced(yaml, cut, ""));
    }
    let lines = dash_indent(yaml, entry)?.start..next_line(yaml, entry.at.end);
    let comments: String = yaml[lines.clone()]
        .split_inclusive('\n')
        .filter(|line| line.trim_start().starts_with('#'))
        .collect();
    let rest = spliced(yaml, lines, &comments);
    if value.children.len() > 1 {
        return Some(rest);
    }
    let after_colon = key.at.end + yaml[key.at.end..].find(':')? + 1;
    Some(spliced(&rest, after_colon..after_colon, " []"))
}

impl Node {
    fn field(&self, name: &str) -> Option<(&Self, &Self)> {
        let pairs = self.children.as_chunks::<2>().0.iter();
        pairs.map(|[key, value]| (key, value)).find(|(key, _)| key.scalar.as_deref() == Some(name))
    }
}

fn parse(yaml: &str) -> Option<Node> {
    let mut open = vec![Node::default()];
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.ok()?;
        let at = span.byte_range()?;
        let node = match event {
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                open.push(Node {
                    at,
                    is_flow: matches!(style, StructureStyle::Flow),
                    ..Node::default()
                });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let mut node = open.pop()?;
                // A block ends for the parser only where the next thing begins, past any comments.
                let written = node.children.iter().rfind(|child| !child.at.is_empty());
                node.at.end = match written {
                    _ if node.is_flow => at.start + 1,
                    Some(last) => last.at.end,
                    None => node.at.start,
                };
                node
            }
            Event::Scalar { value, .. } => {
                // A value that is left out is reported at the place of something else.
                let is_written = yaml.get(at.clone())?.starts_with(['"', '\'', '|', '>'])
                    || !value.is_empty() && (value != "~" || &yaml[at.clone()] == "~");
                let at = if is_written { at } else { at.start..at.start };
                Node { at, scalar: Some(value.into_owned()), ..Node::default() }
            }
            Event::Alias { .. } => Node { at, ..Node::default() },
            _ => continue,
        };
        open.last_mut()?.children.push(node);
    }
    Some(open.pop()?.children.into_iter().next().unwrap_or_default())
}

/// The spaces before the dash of a block list's entry.
fn dash_indent(yaml: &str, entry: &Node) -> Option<Range<usize>> {
    let mut end = entry.at.start;
    loop {
        let start = yaml[..end].rfind('\n').map_or(0, |at| at + 1);
        let text = yaml[start..end].trim_start_matches(' ');
        if text.starts_with('-') {
            return Some(start..end - text.len());
        }
        end = start.checked_sub(1)?;
    }
}

fn next_line(yaml: &str, from: usize) -> usize {
    yaml[from..].find('\n').map_or(yaml.len(), |at| from + at + 1)
}

fn spliced(text: &str, range: Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}
