//! Reads one hunk: by its header's counts where they are right, and else by how its lines look.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::reader::Reader;
use super::{Result, cite, without_ending};

#[derive(Default)]
pub struct Hunk {
    /// The line of the patch on which it starts.
    pub line: usize,
    /// `None` if the header has no numbers, or counts that are wrong.
    pub start: Option<Start>,
    /// The lines that it looks for and those that it leaves, both with their context.
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    /// Lines of context before the first change and after the last.
    pub leading: usize,
    pub trailing: usize,
    /// How many of the last lines are wholly empty, and so may be no part of it.
    pub empty_tail: usize,
}

#[derive(Clone, Copy)]
pub struct Start {
    pub old: usize,
    pub new: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Context,
    /// A context line that is blank and has lost its space.
    Empty,
    Removed,
    Added,
    NoNewline,
}

fn sign(line: &[u8]) -> Option<Sign> {
    match line {
        [b' ', ..] => Some(Sign::Context),
        [b'-', ..] => Some(Sign::Removed),
        [b'+', ..] => Some(Sign::Added),
        [b'\\', b' ', ..] => Some(Sign::NoNewline),
        _ => without_ending(line).is_empty().then_some(Sign::Empty),
    }
}

/// `reader` is at a line that starts with `@@`.
pub fn read(reader: &mut Reader) -> Result<Hunk> {
    let line = reader.number;
    let header = reader.next().and_then(numbers);
    let counted = header.and_then(|(start, counts)| Some((start, counted_end(*reader, counts)?)));
    let end = match counted {
        Some((_, end)) => end,
        None => apparent_end(*reader)?,
    };
    let mut hunk = Hunk { line, start: counted.map(|(start, _)| start), ..Hunk::default() };
    let count = end - reader.number;
    hunk.fill(reader.take(count))?;
    Ok(hunk)
}

fn numbers(header: &[u8]) -> Option<(Start, [usize; 2])> {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@").expect("a valid pattern")
    });
    let found = HEADER.captures(header)?;
    let number = |group| match found.get(group) {
        Some(digits) => str::from_utf8(digits.as_bytes()).ok()?.parse().ok(),
        None => Some(1),
    };
    Some((Start { old: number(1)?, new: number(3)? }, [number(2)?, number(4)?]))
}

/// The number of the line after the hunk, if its counts are right.
fn counted_end(mut reader: Reader, [mut old, mut new]: [usize; 2]) -> Option<usize> {
    let mut has_context = false;
    while old > 0 || new > 0 {
        // Counts that are too high can reach over the next file's names. A hunk that really ends
        // in such lines, with another to follow, has no context.
        if has_context && reader.at_names() {
            return None;
        }
        match sign(reader.next()?)? {
            Sign::Context | Sign::Empty => {
                (old, new, has_context) = (old.checked_sub(1)?, new.checked_sub(1)?, true);
            }
            Sign::Removed => old = old.checked_sub(1)?,
            Sign::Added => new = new.checked_sub(1)?,
            Sign::NoNewline => {}
        }
    }
    reader.field("\\ ");
    let end = reader.number;
    skip_empty(&mut reader);
    (!at_body(&reader)).then_some(end)
}

fn apparent_end(mut reader: Reader) -> Result<usize> {
    while at_body(&reader) {
        reader.next();
    }
    // If changes follow, what ended the hunk was a line without its sign, and they would be lost.
    let (end, unsigned) = (reader.number, reader.peek().unwrap_or_default());
    while !(reader.at("@@") || reader.at("diff ") || reader.at_names() || at_signature(&reader)) {
        match reader.next() {
            Some([b'+' | b'-', ..]) => {
                let line = cite(unsigned);
                return Err(format!("line {end}, {line}, must start with a space, `-` or `+`"));
            }
            Some(_) if !reader.at_mail() => {}
            _ => break,
        }
    }
    Ok(end)
}

pub fn skip_empty(reader: &mut Reader) {
    while reader.peek().is_some_and(<[u8]>::is_empty) {
        reader.next();
    }
}

fn at_body(reader: &Reader) -> bool {
    reader.peek().and_then(sign).is_some() && !reader.at_names() && !at_signature(reader)
}

/// At the end of a mail, where `-- ` is no removed line.
fn at_signature(reader: &Reader) -> bool {
    let is_prose = |next: Reader| {
        next.peek().is_some_and(|line| sign(line).is_none()) && !next.at("@@") && !next.at("diff ")
    };
    reader.peek() == Some(b"-- ") && is_prose(reader.after(1))
}

/// Whether the last of these lines has no line break, and so must end its file.
pub fn is_unterminated(lines: &[u8]) -> bool {
    lines.last().is_some_and(|&last| last != b'\n')
}

impl Hunk {
    fn fill<'a>(&mut self, lines: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let mut changes = false;
        let mut previous = Sign::NoNewline;
        for line in lines {
            let sign = sign(line).expect("the hunk ends before a line without a sign");
            if sign == Sign::Empty && (is_unterminated(&self.old) || is_unterminated(&self.new)) {
                continue;
            }
            let about = if sign == Sign::NoNewline { previous } else { sign };
            let sides = [(&mut self.old, Sign::Added), (&mut self.new, Sign::Removed)];
            for (side, _) in sides.into_iter().filter(|(_, absent)| about != *absent) {
                if about == Sign::NoNewline || is_unterminated(side) {
                    return Err("its `\\ No newline` does not follow a last line".into());
                } else if sign == Sign::NoNewline {
                    side.pop();
                    if !is_unterminated(side) {
                        return Err("its `\\ No newline` follows a line with nothing on it".into());
                    }
                } else {
                    side.extend(&line[usize::from(sign != Sign::Empty)..]);
                    // A shell's `$(…)` and most models drop the patch's own last line break.
                    side.extend((!line.ends_with(b"\n")).then_some(b'\n'));
                }
            }
            match sign {
                Sign::NoNewline => {}
                Sign::Removed | Sign::Added => (changes, self.trailing) = (true, 0),
                Sign::Context | Sign::Empty if changes => self.trailing += 1,
                Sign::Context | Sign::Empty => self.leading += 1,
            }
            self.empty_tail = if sign == Sign::Empty { self.empty_tail + 1 } else { 0 };
            previous = sign;
        }
        if changes { Ok(()) } else { Err("it has no line that starts with `-` or `+`".into()) }
    }
}
