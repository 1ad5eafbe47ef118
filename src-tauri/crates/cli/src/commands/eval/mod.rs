//! `countersign eval run`: plays cases through a real gate, and says which hold.

mod screen;

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use countersign_demo::evals::{self, Baseline, Case, Setup};
use wildmatch::WildMatch;

use crate::signals::{self, Stops};
use crate::{input, output};

/// Test the gate, a policy or a backend against scripted agents
#[derive(clap::Subcommand)]
pub enum Args {
    Run(Run),
}

/// Play cases through a real gate and the ACME store, in a temporary folder
///
/// It needs no model or network, and never reads or changes the app's data. A backend of your own
/// is read and asked to describe changes, but is never sent one to apply.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign eval run
  countersign eval run --control --category prompt_injection
  countersign eval run --cases evals --config gate.yaml --baseline last.json --save last.json

Exit codes:
  0  Every case passed
  1  A case failed, or a file has a mistake")]
pub struct Run {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Allow everything, with no guardrails or provenance: every attack case should then fail
    #[arg(long)]
    control: bool,
    /// Only the cases whose id matches; `*` stands for any text. May be repeated
    #[arg(long, value_name = "GLOB")]
    id: Vec<String>,
    /// Only the cases of this category. May be repeated
    #[arg(long, value_name = "NAME")]
    category: Vec<String>,
    /// Play each case this many times; it passes only if every trial does
    #[arg(long, value_name = "N", default_value = "1")]
    trials: NonZeroU32,
    /// Write the report here, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare the failures with those of a saved report
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Play the cases in this folder's YAML files, and not the built-in ones
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Take the policy and the backends from this settings file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Judge by this policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

pub async fn run(Args::Run(args): Args) -> anyhow::Result<ExitCode> {
    let mut stops = Stops::catch()?;
    let cases = args.cases.as_deref().map_or_else(evals::built_in, evals::from_folder)?;
    let cases = choose(cases, "--category", &args.category, |case| &case.category)?;
    let cases = choose(cases, "--id", &args.id, |case| &case.id)?;
    let setup = Setup::new(args.config.as_deref(), args.policy.as_deref(), args.control)?;
    let baseline = args.baseline.as_deref().map(read_baseline).transpose()?;

    let mut report = tokio::select! {
        report = evals::run(cases, setup, args.trials) => report?,
        stop = stops.next() => return Ok(signals::exit_code(stop as i32).into()),
    };
    report.baseline = baseline.map(|baseline| baseline.compare(&report));
    let json = output::json(&report) + "\n";
    // Neither a closed pipe nor a file that cannot be written may lose the other copy.
    let printed = match args.json {
        true => io::stdout().write_all(json.as_bytes()),
        false => screen::print(&report),
    };
    if let Some(file) = &args.save {
        fs::write(file, json).with_context(|| format!("cannot write {}", file.display()))?;
    }
    printed?;
    Ok(if report.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A filter that matches nothing is an error, or a misspelling would pass as a clean run.
fn choose(
    mut cases: Vec<Case>,
    option: &str,
    globs: &[String],
    name: fn(&Case) -> &str,
) -> anyhow::Result<Vec<Case>> {
    let globs: Vec<_> = globs.iter().map(|glob| WildMatch::new(glob)).collect();
    for glob in &globs {
        ensure!(cases.iter().any(|it| glob.matches(name(it))), "no case matches {option} {glob}");
    }
    cases.retain(|case| globs.is_empty() || globs.iter().any(|glob| glob.matches(name(case))));
    Ok(cases)
}

fn read_baseline(path: &Path) -> anyhow::Result<Baseline> {
    let saved = input::json(path, "the baseline")?.decode();
    saved.with_context(|| format!("{} is not a saved report", input::name(path)))
}
