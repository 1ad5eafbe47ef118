//! What rows hold, and how to get to them.

use super::*;
use crate::sheet::{Place, Token};

fn unified(before: &str, after: &str) -> Vec<String> {
    sketches(&diff(before, after), &folded(80))
}

fn two_changes() -> Document {
    let before = numbered(100);
    diff(&before, before.replace("line 20\n", "line xx\n").replace("line 80\n", "line yy\n"))
}

#[test]
fn changed_words_are_marked_unless_the_line_was_rewritten() {
    assert_eq!(
        unified("let total = 10;\n", "let total = 12;\n"),
        ["-let total = [10];", "+let total = [12];"]
    );
    assert_eq!(unified("one thing\n", "quite another\n"), ["-one thing", "+quite another"]);
}

#[test]
fn changes_of_whitespace_and_line_endings_are_visible() {
    assert_eq!(unified("\tx\n", "  x\n"), ["-[→]x", "+[··]x"]);
    assert_eq!(unified("x\n", "x \n"), ["-x", "+x[·]"]);
    assert_eq!(unified("x\n", "x\r\n"), ["-x", "+x[⟨CRLF⟩]"]);
    assert_eq!(unified("x\n", "x"), ["-x", "+x", "no newline"]);
    assert_eq!(unified("a\r\n", "a\r\nb\r\n"), [" a", "+b"]);
}

#[test]
fn hidden_characters_are_marks() {
    assert_eq!(unified("", "a\u{202e}b\rc\n"), ["+a⟨U+202E⟩b⟨U+000D⟩c"]);
}

#[test]
fn long_lines_wrap_between_words_and_sides_stay_level() {
    let document = diff("aa bb\nend\n", "aa bb cc dd ee\nend\n");
    assert_eq!(
        sketches(&document, &unfolded(10, true)),
        ["-aa bb|+aa bb[ cc ]", "|↪[dd ee]", " end| end"]
    );
}

#[test]
fn distant_context_is_folded_and_unfolds_in_part() {
    let folds = |view: &View| {
        let mut rows = sketches(&two_changes(), view);
        rows.retain(|row| row.starts_with("fold"));
        rows
    };
    let mut view = folded(80);
    assert_eq!(folds(&view), ["fold 0..16", "fold 23..76", "fold 83..100"]);
    view.unfolded = [(0, 16), (23, 43)].map(|(start, end)| Lines { section: 0, start, end }).into();
    assert_eq!(folds(&view), ["fold 43..76", "fold 83..100"]);
}

#[test]
fn changes_and_files_can_be_gone_to() {
    let document = two_changes();
    let go = |place| document.sheets()[0].locate(&folded(80), &place);
    assert_eq!(go(Place::ChangeAfter { row: 4 }), Some(13));
    assert_eq!(go(Place::ChangeBefore { row: 13 }), Some(4));
    assert_eq!(go(Place::ChangeAfter { row: 13 }), None);

    let both = files(&[change("/w/a", "1\n", ""), change("/w/b", "", "2\n")]);
    assert_eq!(sketches(&both, &folded(80)), ["file 0", "-1", "file 1", "+2"]);
    assert_eq!(both.sheets()[0].locate(&folded(80), &Place::Section { section: 1 }), Some(2));
}

#[test]
fn the_place_is_kept_when_the_width_changes() {
    let document = diff("", "x".repeat(1000) + "\n");
    let place = Place::SameAs { view: folded(100), row: 5 };
    assert_eq!(document.sheets()[0].locate(&folded(20), &place), Some(25));
}

#[test]
fn search_finds_folded_lines_in_any_case() {
    let document = two_changes();
    let search = Search { text: "LINE 5".into(), index: 1 };
    let mut view = folded(80);
    let found = document.sheets()[0].find(&view, &search).unwrap();
    assert_eq!((found.count, found.more), (11, false));

    view.unfolded.extend(found.unfold);
    let window = document.sheets()[0].window(&view, &from(found.row, Some(search)));
    let Row::Unified { cell } = &window.rows[0] else { panic!("the match is still folded") };
    assert_eq!((cell.after, cell.spans[0].found), (Some(50), Some(true)));
    assert!(document.sheets()[0].find(&view, &Search { text: ".*".into(), index: 0 }).is_none());
}

#[test]
fn colours_come_only_when_waited_for_and_know_what_began_above() {
    let code = format!("/*\n{}*/ fn main() {{}}\n", numbered(300));
    let document = files(&[change("/w/a.rs", "", code)]);
    let tokens = |wait_for_colours| {
        let request = WindowRequest { wait_for_colours, ..from(301, None) };
        let window = document.sheets()[0].window(&folded(80), &request);
        let Row::Unified { cell } = &window.rows[0] else { panic!("expected a line") };
        (window.coloured, cell.spans.iter().filter_map(|span| span.token).collect::<Vec<_>>())
    };
    let coloured = (true, vec![Token::Comment, Token::Keyword, Token::Function]);
    assert_eq!(tokens(false), (false, Vec::new()));
    assert_eq!(tokens(true), coloured);
    assert_eq!(tokens(false), coloured);
}

#[test]
fn a_line_inserted_above_does_not_mark_unchanged_indentation() {
    let after = "  // The threshold qualifies.\n  if (standard && total >= FREE) {\n";
    let rows = sketches(&diff("  if (total > FREE) {\n", after), &folded(80));
    assert_eq!(rows[2], "+  if ([standard && ]total >[=] FREE) {");
}
