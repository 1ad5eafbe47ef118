//! What the commands print. No text from an agent or a gate reaches a terminal as a control.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use countersign_core::api::Problem;
use countersign_core::{Reply, text};
use serde::Serialize;

/// A line for the person, on standard error.
pub fn tell(message: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "countersign: {}", text::plain(message));
}

/// A list on standard output, with what follows each name in a column.
pub fn named_rows(rows: impl Iterator<Item = (String, String)>) -> io::Result<()> {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    rows.iter().try_for_each(|(name, rest)| {
        writeln!(io::stdout(), "{}", text::plain(&format!("{name:width$}  {rest}")))
    })
}

/// Prints the gate's reply and gives its exit code.
pub fn reply(answer: countersign_client::Result<Reply>) -> anyhow::Result<ExitCode> {
    let reply = answer.map_err(problem)?;
    print(&reply)?;
    Ok(reply.exit_code().into())
}

/// As JSON: indented for a person, and on one line for a program.
pub fn print(value: &impl Serialize) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{}", if out.is_terminal() { pretty_json(value) } else { json(value) })
}

/// A program that expects a reply on standard output gets JSON there when there is none, too.
pub fn problem(problem: impl Into<Problem>) -> anyhow::Error {
    let (problem, mut out) = (problem.into(), io::stdout());
    if !out.is_terminal() {
        // The problem itself is the more useful of two errors.
        let _ = writeln!(out, "{}", json(&problem));
    }
    problem.into()
}

pub fn json(value: &impl Serialize) -> String {
    escape_hidden(&serde_json::to_string(value).expect("replies serialise"))
}

fn pretty_json(value: &impl Serialize) -> String {
    escape_hidden(&serde_json::to_string_pretty(value).expect("replies serialise"))
}

/// JSON lets C1 controls and bidi marks stand raw in a string. Escaped, they parse the same.
fn escape_hidden(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    let mut copied = 0;
    for (at, character) in text::hidden(json) {
        escaped.push_str(&json[copied..at]);
        for unit in character.encode_utf16(&mut [0; 2]) {
            let _ = write!(escaped, "\\u{unit:04x}");
        }
        copied = at + character.len_utf8();
    }
    escaped + &json[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_escaped_and_parse_back() {
        let text = "é \u{1b}[2J \u{9b}2J \u{202e} \\\u{7f} \u{e0041}";
        let printed = json(&text);
        assert_eq!(printed, r#""é \u001b[2J \u009b2J \u202e \\\u007f \udb40\udc41""#);
        assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), text);
    }
}
