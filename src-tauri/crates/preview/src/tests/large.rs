//! Inputs that are large, or made to be slow. None of these would finish if its work were quadratic.

use super::properties::rebuild;
use super::*;
use crate::sheet::Place;

fn counts(document: &Document) -> (usize, usize) {
    let hunks = document.sheets()[0].sections()[0].hunks.iter();
    hunks.fold((0, 0), |sum, hunk| (sum.0 + hunk.before.len(), sum.1 + hunk.after.len()))
}

/// Lines of a few kinds in no order, which give a diff nothing to hold on to.
fn noise(mut seed: u64, count: usize) -> String {
    let mut line = move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        format!("{}\n", seed >> 61)
    };
    (0..count).map(|_| line()).collect()
}

#[test]
fn scattered_changes_after_a_long_insertion_are_found_exactly() {
    let before = numbered(50_000);
    let after = "inserted\n".repeat(20_000) + &before.replace("0\n", "0 changed\n");
    assert_eq!(counts(&diff(before, after)), (5_000, 25_000));
}

#[test]
fn sides_that_are_compared_in_pieces_are_rebuilt_exactly() {
    let reversed: String = numbered(9_000).split_inclusive('\n').rev().collect();
    let pairs = [
        (noise(1, 12_000), noise(2, 9_000)),
        (numbered(9_000), reversed),
        ("a\n".repeat(9_000), "a\n".repeat(9_001)),
        (String::new(), numbered(20_000)),
    ];
    for (before, after) in pairs {
        let rows = rows(&diff(&before, &after), &unfolded(80, true));
        assert!(rebuild(&rows, 0, after.as_bytes()) == before.as_bytes());
        assert!(rebuild(&rows, 1, before.as_bytes()) == after.as_bytes());
    }
}

#[test]
fn one_changed_word_in_a_line_of_five_megabytes_is_marked_and_can_be_gone_to() {
    let half = "word,".repeat(500_000);
    let document = diff(format!("{half}old,{half}\n"), format!("{half}new,{half}\n"));
    let view = unfolded(100, true);
    let row = document.sheets()[0].locate(&view, &Place::ChangeAfter { row: 0 }).unwrap();
    let window = document.sheets()[0].window(&view, &from(row, None));
    assert_eq!((row, window.total), (25_000, 50_001));
    assert!(sketch(&window.rows[0]).contains("|↪[new],word"));
}

#[test]
fn a_million_values_are_served_a_window_at_a_time() {
    let document = request("tool.x", &format!("[{}7]", "0,".repeat(999_000)));
    let window = document.sheets()[0].window(&folded(80), &from(999_000, None));
    assert_eq!(window.rows.iter().map(sketch).collect::<Vec<_>>(), [" [999000] 7"]);
}

#[test]
fn changes_far_apart_in_one_long_line_are_marked_each_by_itself() {
    let before = numbered(50_000).replace('\n', ";");
    let after = before.replace("line 7;", "line seven;").replace("line 49000;", "line many;");
    let document = diff(before, after);
    let rows = rows(&document, &unfolded(200, true));
    let cells = rows.iter().filter_map(|row| match row {
        Row::Split { after, .. } => after.as_ref(),
        _ => None,
    });
    let changed = cells.flat_map(|cell| &cell.spans).filter(|span| span.changed);
    assert_eq!(changed.map(|span| span.text.as_str()).collect::<String>(), "sevenmany");
}
