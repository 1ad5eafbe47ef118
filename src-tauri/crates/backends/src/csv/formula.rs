//! Keeps an agent's words from becoming a formula when the list is next opened.

use countersign_core::text::has_hidden;

const EQUALS: [char; 2] = ['=', '＝'];
const OTHER_STARTS: [char; 6] = ['+', '-', '@', '＋', '－', '＠'];
/// A spreadsheet set to another delimiter than the file's splits here, quoted or not.
const SPLITS: [char; 6] = [',', ';', '|', '\t', '\r', '\n'];

/// It refuses rather than escapes: an added `'` would reach every other reader of the list.
pub fn check(value: &str) -> Result<(), &'static str> {
    if has_hidden(value) {
        return Err("has invisible or control characters; send it without them");
    }
    let is_skipped = |it: char| it == '"' || it.is_whitespace();
    let could_be_one = |part: &str| {
        part.trim_start_matches(is_skipped).starts_with(EQUALS)
            || part.trim_start_matches('"').starts_with(OTHER_STARTS)
    };
    if value.trim_start_matches(is_skipped).split(SPLITS).any(could_be_one) {
        return Err("could run as a formula in a spreadsheet; reword it so that no = + - or @ \
                    starts it, or follows a comma, semicolon, bar, tab or line break");
    }
    Ok(())
}
