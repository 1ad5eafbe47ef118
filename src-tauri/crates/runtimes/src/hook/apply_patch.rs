//! Codex's own patch format, applied by Codex's rules. Where those are in doubt, the patch is only
//! taken to touch every file that it names.

use std::ops::Range;

use super::files::{Files, with_line_feeds};
use super::intent::signed;

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
const ADD: &str = "*** Add File: ";
const DELETE: &str = "*** Delete File: ";
const UPDATE: &str = "*** Update File: ";
const MOVE: &str = "*** Move to: ";
const END_OF_FILE: &str = "*** End of File";
/// A file that repeats itself could otherwise take its length times the patch's.
const MAX_COMPARISONS: usize = 20_000_000;

#[derive(Default)]
struct Chunk<'a> {
    /// A line somewhere above it.
    anchor: Option<&'a str>,
    /// Each with its sign.
    lines: Vec<(u8, &'a str)>,
    at_end: bool,
}

pub fn read(cwd: &str, patch: &str) -> Files {
    let mut files = Files::new(cwd, patch.to_owned());
    let lines: Vec<_> = patch.trim().lines().collect();
    // Codex keeps what it applied before a part that fails, so every name counts.
    for line in &lines {
        let named = |header| line.trim().strip_prefix(header);
        if let Some(name) = named(DELETE) {
            files.open_entry(name);
        } else if let Some(name) = [ADD, UPDATE, MOVE].into_iter().find_map(named) {
            files.open(name);
        }
    }
    files.is_exact = apply(&lines, &mut files).is_some();
    files
}

/// The folder and the patch of a script that is just `[cd FOLDER &&] apply_patch <<'EOF' ... EOF`.
pub fn in_script(script: &str) -> Option<(&str, &str)> {
    let (line, rest) = script.trim().split_once('\n')?;
    let (folder, line) = match line.split_once("&&") {
        Some((cd, line)) => (literal(cd.strip_prefix("cd ")?.trim())?, line),
        None => (".", line),
    };
    let (program, marker) = line.split_once("<<")?;
    let (end, (patch, last)) = (literal(marker.trim())?, rest.rsplit_once('\n')?);
    let is_expanded = end == marker.trim() && patch.contains(['$', '`', '\\']);
    let is_whole = last == end && patch.lines().all(|line| line != end);
    let is_patch = matches!(program.trim(), "apply_patch" | "applypatch");
    (is_patch && is_whole && !is_expanded).then_some((folder, patch))
}

/// A word of a shell without its quotes, if it can mean only itself.
fn literal(word: &str) -> Option<&str> {
    let quoted = ['\'', '"'].into_iter().find_map(|it| word.strip_prefix(it)?.strip_suffix(it));
    let is_plain =
        |it: char| it.is_alphanumeric() || "/._-".contains(it) || it == ' ' && quoted.is_some();
    let text = quoted.unwrap_or(word);
    (!text.is_empty() && !text.starts_with('-') && text.chars().all(is_plain)).then_some(text)
}

/// A patch that gives each file its whole new text.
pub fn write(files: &Files) -> Option<String> {
    let mut patch = format!("{BEGIN}\n");
    for (path, file) in files.by_path.iter().filter(|(_, file)| file.changes()) {
        patch += &match file.after {
            Some(_) => format!("{ADD}{path}\n{}", signed('+', file.text()?)),
            None => format!("{DELETE}{path}\n"),
        };
    }
    Some(patch + END + "\n")
}

fn apply(lines: &[&str], files: &mut Files) -> Option<()> {
    let [BEGIN, body @ .., END] = lines else { return None };
    let is_header = |line: &str| [ADD, DELETE, UPDATE].iter().any(|it| line.starts_with(it));
    if body.iter().any(|line| line.trim_start().starts_with("*** ") && !line.starts_with('*')) {
        return None;
    }
    let mut budget = MAX_COMPARISONS;
    for part in body.chunk_by(|_, next| !is_header(next)) {
        let (header, rest) = (part[0].trim_end(), &part[1..]);
        if let Some(name) = header.strip_prefix(ADD) {
            let line = |line: &&str| Some(format!("{}\n", line.strip_prefix('+')?));
            files.open(name).set(&rest.iter().map(line).collect::<Option<String>>()?);
        } else if let Some(name) = header.strip_prefix(DELETE) {
            files.open_entry(name).after.take().filter(|_| rest.is_empty())?;
        } else {
            update(header.strip_prefix(UPDATE)?, rest, files, &mut budget)?;
        }
    }
    Some(())
}

fn update(name: &str, lines: &[&str], files: &mut Files, budget: &mut usize) -> Option<()> {
    let moved_to = lines.first()?.trim_end().strip_prefix(MOVE);
    let chunks = chunks(&lines[usize::from(moved_to.is_some())..])?;
    let text = with_line_feeds(files.open(name).text()?, |text| patched(text, &chunks, budget))?;
    files.open(moved_to.unwrap_or(name)).set(&text);
    if let Some(moved_to) = moved_to {
        let source = files.locate_entry(name);
        files.at(source.clone()).after = None;
        files.open(moved_to).moved_from = Some(source);
    }
    Some(())
}

fn chunks<'a>(lines: &[&'a str]) -> Option<Vec<Chunk<'a>>> {
    let mut chunks = Vec::new();
    for mut lines in lines.chunk_by(|_, next| !next.starts_with("@@")) {
        let mut chunk = Chunk::default();
        if let Some(anchor) = lines[0].trim_end().strip_prefix("@@") {
            chunk.anchor = if anchor.is_empty() { None } else { Some(anchor.strip_prefix(' ')?) };
            lines = &lines[1..];
        }
        if let [above @ .., END_OF_FILE] = lines {
            (lines, chunk.at_end) = (above, true);
        }
        for line in lines {
            chunk.lines.push(match line.bytes().next() {
                None => (b' ', ""),
                Some(sign @ (b' ' | b'+' | b'-')) => (sign, &line[1..]),
                Some(_) => return None,
            });
        }
        chunks.push(Some(chunk).filter(|chunk| !chunk.lines.is_empty())?);
    }
    Some(chunks).filter(|chunks| !chunks.is_empty())
}

fn patched(text: &str, chunks: &[Chunk], budget: &mut usize) -> Option<String> {
    let old: Vec<_> = text.split_terminator('\n').collect();
    let (mut new, mut appended) = (Vec::new(), Vec::new());
    let (mut copied, mut from) = (0, 0);
    for chunk in chunks {
        if let Some(anchor) = chunk.anchor {
            from = seek(&old, &[anchor], from, false, budget)?.end;
        }
        let expected = |lines: &[(u8, &'_ str)]| -> Vec<String> {
            lines.iter().filter(|(sign, _)| *sign != b'+').map(|(_, line)| (*line).into()).collect()
        };
        if expected(&chunk.lines).is_empty() {
            appended.extend(chunk.lines.iter().map(|(_, line)| *line));
            continue;
        }
        let mut place =
            |lines| Some((seek(&old, &expected(lines), from, chunk.at_end, budget)?, lines));
        // A blank last line may stand for the file's final line ending.
        let (found, lines) =
            place(&chunk.lines[..]).or_else(|| place(chunk.lines.strip_suffix(&[(b' ', "")])?))?;
        new.extend(old.get(copied..found.start)?);
        let mut present = old[found.clone()].iter();
        for (sign, line) in lines {
            match sign {
                b'+' => new.push(*line),
                b' ' => new.push(present.next()?),
                _ => drop(present.next()),
            }
        }
        (copied, from) = (found.end, found.end);
    }
    let lines = new.iter().chain(&old[copied..]).chain(&appended);
    Some(lines.flat_map(|line| [line, "\n"]).collect())
}

/// The first place that fits exactly, or else the first that fits by each looser comparison.
fn seek(
    lines: &[&str],
    wanted: &[impl AsRef<str>],
    from: usize,
    at_end: bool,
    budget: &mut usize,
) -> Option<Range<usize>> {
    let last = lines.len().checked_sub(wanted.len()).filter(|_| !wanted.is_empty())?;
    let comparisons: [fn(&str, &str) -> bool; 4] = [
        |a, b| a == b,
        |a, b| a.trim_end() == b.trim_end(),
        |a, b| a.trim() == b.trim(),
        |a, b| a.trim().chars().map(plain).eq(b.trim().chars().map(plain)),
    ];
    for same in comparisons {
        for start in if at_end { last.max(from) } else { from }..=last {
            let fitting =
                lines[start..].iter().zip(wanted).take_while(|(a, b)| same(a, b.as_ref()));
            let count = fitting.count();
            *budget = budget.checked_sub(count + 1)?;
            if count == wanted.len() {
                return Some(start..start + count);
            }
        }
    }
    None
}

/// Typographic dashes, quotes and spaces count as their ASCII forms.
fn plain(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        other => other,
    }
}
