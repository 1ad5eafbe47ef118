//! What holds for any two contents, at any width.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::sheet::LineChange;

/// Few enough that the two sides share lines, and with all that is awkward to draw.
fn content() -> impl Strategy<Value = Vec<u8>> {
    let texts =
        ["\n", "\n", "a\n", "b\n", "word", " ", "\t", "\r\n", "\r", "你好", "é", "\u{202e}"];
    let mut parts: Vec<&[u8]> = texts.map(str::as_bytes).into();
    parts.extend([&b"\xff"[..], b"\x1b"]);
    prop::collection::vec(prop::sample::select(parts), 0..60).prop_map(|parts| parts.concat())
}

fn cells(rows: &[Row]) -> impl Iterator<Item = [Option<&Cell>; 2]> {
    rows.iter().map(|row| match row {
        Row::Unified { cell } => [LineChange::Added, LineChange::Removed]
            .map(|other_side| Some(cell).filter(|cell| cell.change != other_side)),
        Row::Split { before, after } => [before.as_ref(), after.as_ref()],
        _ => [None, None],
    })
}

fn unmark(name: &str) -> Vec<u8> {
    let number = |digits| u32::from_str_radix(digits, 16).unwrap();
    match name.split_at(2) {
        ("U+", digits) => char::from_u32(number(digits)).unwrap().to_string().into(),
        ("0x", digits) => vec![number(digits) as u8],
        _ => b"\r".into(),
    }
}

/// Reads one side back from the rows. An ending that both sides share is not drawn, so that alone
/// is taken from `other`, the opposite side.
pub fn rebuild(rows: &[Row], side: usize, other: &[u8]) -> Vec<u8> {
    let other: Vec<_> = other.split_inclusive(|&byte| byte == b'\n').collect();
    let mut lines: Vec<(Vec<u8>, &[u8])> = Vec::new();
    for cell in cells(rows).filter_map(|cells| cells[side]) {
        let numbers = [cell.before, cell.after];
        if cell.part == Part::Start {
            assert_eq!(numbers[side], Some(lines.len() + 1));
            let twin = numbers[1 - side].map_or(&b"\n"[..], |number| other[number - 1]);
            let ending = [&b"\r\n"[..], b"\n", b""].into_iter().find(|end| twin.ends_with(end));
            lines.push((Vec::new(), ending.unwrap()));
        }
        let (text, ending) = lines.last_mut().unwrap();
        if cell.part == Part::NoNewline {
            *ending = b"";
        }
        for span in &cell.spans {
            let is_mark = span.glyph == Some(Glyph::Mark);
            text.extend(if is_mark { unmark(&span.text) } else { span.text.clone().into() });
        }
    }
    lines.into_iter().flat_map(|(text, ending)| [text, ending.into()]).flatten().collect()
}

fn width(cell: &Cell) -> usize {
    cell.spans.iter().fold(0, |used, span| match span.glyph {
        Some(Glyph::Mark) => used + span.text.len() + 1,
        _ => span.text.chars().fold(used, |used, character| match character {
            '\t' => (used / 4 + 1) * 4,
            _ => used + character.to_string().width(),
        }),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn the_rows_rebuild_both_sides_and_fit(
        before in content(), after in content(), columns in 8..40usize, split: bool
    ) {
        // With a plain first line, CRLF is never the rule, and so is drawn on every changed line.
        let before = [b"first\n", &before[..]].concat();
        let rows = rows(&diff(&before, &after), &unfolded(columns, split));
        prop_assert_eq!(&rebuild(&rows, 0, &after), &before);
        prop_assert_eq!(&rebuild(&rows, 1, &before), &after);
        prop_assert!(cells(&rows).flatten().flatten().all(|cell| width(cell) <= columns));
    }

    #[test]
    fn folding_hides_no_change_and_accounts_for_every_line(
        edits in prop::collection::vec((0..80usize, 0..3usize), 0..6),
        opened in prop::collection::vec((0..90usize, 0..90usize), 0..3),
    ) {
        let before = numbered(80);
        let mut after: Vec<String> = before.split_inclusive('\n').map(Into::into).collect();
        for (line, count) in edits {
            after[line] = "new\n".repeat(count);
        }
        let after = after.concat();
        let document = diff(&before, &after);
        let opened = opened.into_iter().map(|(start, end)| Lines { section: 0, start, end });
        let shown = rows(&document, &View { unfolded: opened.collect(), ..folded(80) });
        let all = sketches(&document, &unfolded(80, false));
        let lines: Vec<_> = after.lines().map(|line| format!(" {line}")).collect();
        let expanded = shown.iter().flat_map(|row| match row {
            Row::Fold { lines: fold } => lines[fold.start..fold.end].to_vec(),
            _ => vec![sketch(row)],
        });
        prop_assert_eq!(expanded.collect::<Vec<_>>(), all);
    }

    #[test]
    fn no_printed_line_can_steer_a_terminal(before in content(), after in content()) {
        let is_safe = |it: char| it == '\t' || !it.is_control() && it != '\u{202e}';
        prop_assert!(diff(before, after).lines().iter().all(|line| line.text.chars().all(is_safe)));
    }
}
