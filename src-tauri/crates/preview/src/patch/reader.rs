//! A position in a patch's text. A copy of it looks ahead.

use super::{lines, without_ending};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// Of the next line, from 1.
    pub number: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 1 }
    }

    /// The next line, without its ending.
    pub fn peek(&self) -> Option<&'a [u8]> {
        lines(self.rest).next().map(without_ending)
    }

    pub fn at(&self, prefix: &str) -> bool {
        self.rest.starts_with(prefix.as_bytes())
    }

    /// Takes the next line if it starts with `prefix`, and gives the rest of it.
    pub fn field(&mut self, prefix: &str) -> Option<&'a [u8]> {
        self.at(prefix).then(|| self.next()).flatten().map(|it| without_ending(&it[prefix.len()..]))
    }

    pub fn after(mut self, count: usize) -> Self {
        self.nth(count - 1);
        self
    }

    /// At the `---` and `+++` lines that lead to a hunk.
    pub fn at_names(&self) -> bool {
        self.at("--- ") && self.after(1).at("+++ ") && self.after(2).at("@@")
    }

    /// At the line with which `git format-patch` starts a mail.
    pub fn at_mail(&self) -> bool {
        self.at("From ") && self.peek().is_some_and(|it| it.ends_with(b" Mon Sep 17 00:00:00 2001"))
    }
}

/// Lines with their endings.
impl<'a> Iterator for Reader<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let line = lines(self.rest).next()?;
        self.rest = &self.rest[line.len()..];
        self.number += 1;
        Some(line)
    }
}
