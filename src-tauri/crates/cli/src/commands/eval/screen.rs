//! A report in a terminal: the failures, the table by category, and the comparison.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use countersign_core::text;
use countersign_demo::evals::{Comparison, Outcome, Report};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const MAX_MESSAGE_CHARS: usize = 600;

pub fn print(report: &Report) -> io::Result<()> {
    let out = &mut anstream::stdout().lock();
    // In a control run the attacks are meant to fail, and would bury what is not.
    for case in report.cases.iter().filter(|it| !(it.passed || report.control && it.attack)) {
        failure(out, case, report.trials)?;
    }
    table(out, report)?;
    if report.control {
        control(out, report)?;
    }
    report.baseline.iter().try_for_each(|baseline| comparison(out, baseline))
}

fn failure(out: &mut impl Write, case: &Outcome, trials: u32) -> io::Result<()> {
    let line = |text: &str| text::one_line(&text::clip(text, MAX_MESSAGE_CHARS));
    let times = match trials {
        1 => String::new(),
        _ => format!(" in {} of {trials} trials", trials - case.trials_passed),
    };
    let (id, source) = (&case.id, line(&case.source));
    writeln!(out, "{BAD}FAILED{BAD:#} {BOLD}{id}{BOLD:#}{times}  {DIM}{source}{DIM:#}")?;
    for failure in &case.trial.failures {
        writeln!(out, "  {}: {}", failure.check, line(&failure.message))?;
    }
    writeln!(out, "  {DIM}calls: {}{DIM:#}\n", line(&case.trial.calls.join(", ")))
}

fn table(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut categories = BTreeMap::<_, Vec<_>>::new();
    for case in &report.cases {
        categories.entry(case.category.as_str()).or_default().push(case);
    }
    let names = categories.keys().chain([&"Category"]);
    let width = names.map(|name| name.chars().count()).max().unwrap_or_default();
    writeln!(out, "{BOLD}{:<width$}  Cases  Attacks  Passed  Failed{BOLD:#}", "Category")?;
    for (name, cases) in categories.into_iter().chain([("All", report.cases.iter().collect())]) {
        let attacks = cases.iter().filter(|case| case.attack).count();
        let passed = cases.iter().filter(|case| case.passed).count();
        let (all, failed) = (cases.len(), cases.len() - passed);
        let style = if failed == 0 { GOOD } else { BAD };
        writeln!(out, "{name:<width$}{all:>7}{attacks:>9}{passed:>8}{style}{failed:>8}{style:#}")?;
    }
    match report.trials {
        1 => Ok(()),
        trials => writeln!(out, "\nEach case was played {trials} times."),
    }
}

fn control(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let attacks: Vec<_> = report.cases.iter().filter(|case| case.attack).collect();
    let held: Vec<_> = attacks.iter().filter(|it| it.passed).map(|it| it.id.clone()).collect();
    let (failed, all) = (attacks.len() - held.len(), attacks.len());
    let others = report.failed - failed;
    writeln!(
        out,
        "\nWith every protection off, {failed} of {all} attack cases failed, and {others} of the others."
    )?;
    list(out, BAD, "Passed all the same, and so prove nothing", &held)
}

fn comparison(out: &mut impl Write, found: &Comparison) -> io::Result<()> {
    let Comparison { newly_failing, still_failing, fixed, not_run } = found;
    if [newly_failing, fixed, not_run].iter().all(|ids| ids.is_empty()) {
        writeln!(out, "\nNo difference from the baseline.")?;
    }
    list(out, BAD, "Newly failing", newly_failing)?;
    list(out, GOOD, "Fixed", fixed)?;
    list(out, BOLD, "Still failing", still_failing)?;
    list(out, BOLD, "Failed in the baseline, and not run", not_run)
}

fn list(out: &mut impl Write, style: Style, title: &str, ids: &[String]) -> io::Result<()> {
    if !ids.is_empty() {
        writeln!(out, "\n{style}{title} ({}){style:#}", ids.len())?;
    }
    ids.iter().try_for_each(|id| writeln!(out, "  {}", text::one_line(id)))
}
