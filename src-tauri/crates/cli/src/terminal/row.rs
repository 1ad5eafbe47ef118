//! One line of a card. It is wrapped here and not by the terminal, so that every line on screen
//! starts with the card's edge, and no text can pose as a line of its own or as a question.

use std::fmt::Write;

use anstyle::Style;
use countersign_core::text::one_line;
use unicode_width::UnicodeWidthChar;

const EDGE_COLUMNS: usize = 2;
const CONTINUED: &str = "┆ ";

pub struct Row {
    edge: char,
    spans: Vec<(Style, String)>,
}

impl Row {
    pub fn new(edge: char) -> Self {
        Self { edge, spans: Vec::new() }
    }

    /// Controls in `text` are named, not passed on.
    pub fn with(self, style: Style, text: &str) -> Self {
        self.with_safe(style, &one_line(text))
    }

    /// For text that holds no control character but the tab.
    pub fn with_safe(mut self, style: Style, text: &str) -> Self {
        self.spans.push((style, text.replace('\t', "⇥   ")));
        self
    }

    /// With all of its text, in lines no wider than `columns`.
    pub fn wrapped(&self, columns: usize) -> Vec<String> {
        let (mut lines, mut line, mut used) = (Vec::new(), format!("{} ", self.edge), EDGE_COLUMNS);
        for (style, text) in &self.spans {
            let _ = write!(line, "{style}");
            for character in text.chars() {
                // Terminals differ on marks and variation selectors, so each is given a column.
                let width = character.width().unwrap_or(1).max(1);
                if used + width > columns && used > EDGE_COLUMNS {
                    lines.push(format!("{line}{style:#}"));
                    (line, used) = (format!("{CONTINUED}{style}"), EDGE_COLUMNS);
                }
                line.push(character);
                used += width;
            }
            let _ = write!(line, "{style:#}");
        }
        lines.push(line);
        lines
    }
}
