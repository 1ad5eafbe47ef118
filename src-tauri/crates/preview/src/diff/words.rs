//! The words that differ inside changed lines.

use std::collections::HashSet;
use std::ops::Range;

use super::compare;
use crate::source::Source;

/// Beyond this many differing bytes, passages are compared in place of words.
const MAX_WORD_BYTES: usize = 16 * 1024;
const MIN_PASSAGE_BYTES: usize = 64;

/// Byte ranges in order, for the side before and the side after.
pub type Marks = [Vec<Range<usize>>; 2];

/// Compares the given lines of each side.
pub fn changed(sources: [&Source; 2], lines: [Range<usize>; 2]) -> Marks {
    let spans = [0, 1].map(|side| sources[side].span(lines[side].clone()));
    let spans = without_equal_ends(sources, spans);
    let by_word = spans[0].len() + spans[1].len() <= MAX_WORD_BYTES;
    let find_edges = if by_word { word_edges } else { passage_edges };
    let edges = [0, 1].map(|side| find_edges(sources[side].text(), spans[side].clone()));
    let items = |side: usize| {
        edges[side].windows(2).map(move |edge| &sources[side].bytes()[edge[0]..edge[1]])
    };
    let bytes = |side: usize, items: Range<usize>| edges[side][items.start]..edges[side][items.end];
    let mut marks = Marks::default();
    for hunk in compare(items(0), items(1)) {
        let spans = without_equal_ends(sources, [bytes(0, hunk.before), bytes(1, hunk.after)]);
        for (side, span) in spans.into_iter().enumerate() {
            push_joined(&mut marks[side], span, sources[side].text());
        }
    }
    [0, 1].map(|side| {
        let others = lines[1 - side].clone().map(|line| indent(sources[1 - side], line));
        worth_showing(sources[side], lines[side].clone(), &marks[side], &others.collect())
    })
}

fn indent(source: &Source, line: usize) -> &[u8] {
    let line = &source.bytes()[source.line(line)];
    &line[..line.iter().take_while(|byte| b" \t".contains(byte)).count()]
}

/// Drops the whole words that both sides begin and end with.
fn without_equal_ends(sources: [&Source; 2], spans: [Range<usize>; 2]) -> [Range<usize>; 2] {
    let [old, new] = [0, 1].map(|side| &sources[side].bytes()[spans[side].clone()]);
    let is_edge = |byte: &u8| byte.is_ascii_punctuation() && *byte != b'_' || *byte == b' ';
    let equal = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let head = old[..equal].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    let equal = tails.take_while(|(old, new)| old == new).count();
    let tail = old[old.len() - equal..].iter().position(is_edge).map_or(0, |edge| equal - edge);
    spans.map(|span| span.start + head..span.end - tail)
}

/// A word is a run of letters and digits, or any one other character.
fn word_edges(text: &str, span: Range<usize>) -> Vec<usize> {
    // Scripts from here on put no spaces between words.
    const FIRST_CJK: char = '\u{2e80}';
    let mut edges = Vec::new();
    let mut in_word = false;
    for (at, character) in text[span.clone()].char_indices() {
        let is_letter = character == '_' || character.is_alphanumeric() && character < FIRST_CJK;
        if !(is_letter && in_word) {
            edges.push(span.start + at);
        }
        in_word = is_letter;
    }
    edges.push(span.end);
    edges
}

/// A passage ends where the last few bytes hash to a rare value, so an insertion moves no later edge.
fn passage_edges(text: &str, span: Range<usize>) -> Vec<usize> {
    const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut edges = vec![span.start];
    let mut recent = 0u64;
    for (at, &byte) in span.clone().zip(&text.as_bytes()[span.clone()]) {
        if recent.wrapping_mul(SCRAMBLE) >> 56 == 0
            && at - edges[edges.len() - 1] >= MIN_PASSAGE_BYTES
            && text.is_char_boundary(at)
        {
            edges.push(at);
        }
        recent = recent << 8 | u64::from(byte);
    }
    edges.push(span.end);
    edges
}

/// Two changed words with one space between them read better as one change.
fn push_joined(marks: &mut Vec<Range<usize>>, span: Range<usize>, text: &str) {
    match marks.last_mut() {
        _ if span.is_empty() => {}
        Some(last) if &text[last.end..span.start] == " " => last.end = span.end,
        _ => marks.push(span),
    }
}

/// Leaves out the marks of a line that was mostly rewritten, where they would only be noise.
fn worth_showing(
    source: &Source,
    lines: Range<usize>,
    marks: &[Range<usize>],
    other_indents: &HashSet<&[u8]>,
) -> Vec<Range<usize>> {
    let ink = |span: Range<usize>| {
        source.bytes()[span].iter().filter(|byte| !byte.is_ascii_whitespace()).count()
    };
    let mut kept = Vec::new();
    for (line, indent) in lines.map(|line| (source.line(line), indent(source, line))) {
        // A mark that runs on from an inserted line would take in this line's indentation, as the
        // inserted line has claimed its match.
        let start = line.start + if other_indents.contains(indent) { indent.len() } else { 0 };
        let start_of =
            |mark: &Range<usize>| if mark.start < line.start { start } else { mark.start };
        let inside: Vec<_> = within(marks, &line, |mark| mark)
            .iter()
            .map(|mark| start_of(mark)..mark.end.min(line.end))
            .filter(|mark| !mark.is_empty())
            .collect();
        if inside.iter().cloned().map(ink).sum::<usize>() * 4 <= ink(line) * 3 {
            kept.extend(inside);
        }
    }
    kept
}

/// Those of `items`, which are in order and apart, that overlap `span`.
pub fn within<'a, T>(
    items: &'a [T],
    span: &Range<usize>,
    range: impl Fn(&T) -> &Range<usize>,
) -> &'a [T] {
    let rest = &items[items.partition_point(|item| range(item).end <= span.start)..];
    &rest[..rest.partition_point(|item| range(item).start < span.end)]
}
