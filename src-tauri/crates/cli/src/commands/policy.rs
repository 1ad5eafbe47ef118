//! `countersign policy`: checks a policy and tries actions on it, with no gate.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use clap::builder::PossibleValuesParser;
use countersign_core::policy::{
    Considered, Decision, MAX_POLICY_BYTES, PRESETS, Policy, Ruling, Subject, Trial,
};
use countersign_core::team::Requirement;
use countersign_core::{Blobs, Json, Proposal, text};
use countersign_preview::{Request, RequestError, case};
use jiff::tz::TimeZone;
use serde::Serialize;

use crate::{input, output};

/// Check a policy, try an action on it, or print a preset
#[derive(clap::Subcommand)]
pub enum Args {
    /// Check a policy file and its examples, and list every mistake with its line
    #[command(after_help = "\
Example:
  countersign policy lint policy.yaml

Exit codes:
  0  It loads
  1  It does not")]
    Lint {
        /// The policy, or - for standard input
        file: PathBuf,
    },
    /// Say what a policy would do with an action, and why. Nothing is staged
    #[command(after_help = r#"Example:
  echo '{"kind": "command.run", "args": {"script": "git push --force"}}' |
    countersign policy evaluate policy.yaml --action -

Besides `kind` and `args`, the action may state what a gate would find out:
  facts, items, findings, agent, session, performer
  spend            {"today": "120.00"}
  recent           A count for every recent(), or {"GLOB": COUNT}
  now              An RFC 3339 time
  runtime_decides  With false, `pass` becomes `require_approval`

Exit codes:
  0  It was evaluated, whatever the effect
  1  The policy or the action has a mistake"#)]
    Evaluate(Evaluate),
    /// Print a preset
    #[command(after_help = "\
Example:
  countersign policy show default | less

Exit codes:
  0  Printed
  2  There is no such preset")]
    Show {
        /// The name that `extends` takes
        #[arg(value_parser = PossibleValuesParser::new(PRESETS.map(|preset| preset.name)))]
        preset: String,
    },
}

#[derive(clap::Args)]
pub struct Evaluate {
    /// The policy, or - for standard input
    file: PathBuf,
    /// A JSON file with a staging request, or - for standard input
    #[arg(long, value_name = "FILE")]
    action: PathBuf,
    /// Print {effect, rule, cause, reason, considered} as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Evaluation<'a> {
    #[serde(flatten)]
    ruling: &'a Ruling,
    #[serde(skip_serializing_if = "Option::is_none")]
    ttl_seconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required: Option<Requirement>,
    considered: &'a [Considered],
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args {
        Args::Lint { file } => lint(&file)?,
        Args::Evaluate(args) => evaluate(&args)?,
        Args::Show { preset: name } => {
            let preset = PRESETS.iter().find(|preset| preset.name == name).context(name)?;
            io::stdout().write_all(preset.text.as_bytes())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn load(path: &Path) -> anyhow::Result<Policy> {
    let text = input::text(path, "the policy", MAX_POLICY_BYTES)?;
    Policy::load(&text, &TimeZone::system())
        .map_err(|mistakes| anyhow!("{} does not load:\n{mistakes}", input::name(path)))
}

fn lint(path: &Path) -> anyhow::Result<()> {
    let policy = load(path)?;
    let (inherited, own): (Vec<_>, Vec<_>) =
        policy.rules().into_iter().partition(|it| it.inherited);
    Ok(writeln!(
        io::stdout(),
        "The policy loads.\nid         {}\nrules      {} of its own, {} inherited\notherwise  {}",
        text::one_line(policy.id()),
        own.len(),
        inherited.len(),
        policy.default_effect(),
    )?)
}

fn evaluate(Evaluate { file, action, json }: &Evaluate) -> anyhow::Result<()> {
    ensure!(file != "-" || action != "-", "only one of the two files can be standard input");
    let policy = load(file)?;
    let trial: Trial =
        input::json(action, "the --action file")?.decode().context(input::name(action))?;
    let (case, usage) = trial
        .subject(&env::current_dir()?.to_string_lossy())
        .and_then(|subject| trial.case(as_at_a_gate(subject)?, &policy, SystemTime::now().into()))
        .map_err(|cause| anyhow!("{}: {cause}", input::name(action)))?;
    let Decision { ruling, ttl, required, considered } = policy.decide(&case, &usage);
    let ttl_seconds = ttl.map(|ttl| ttl.as_secs());
    let evaluation = Evaluation { ruling: &ruling, ttl_seconds, required, considered: &considered };
    match json {
        true => writeln!(io::stdout(), "{}", output::json(&evaluation))?,
        false => print(&evaluation)?,
    }
    Ok(())
}

/// A whole request of a known kind is read as a gate reads it. One of another kind, or that only
/// lacks fields, stands as it is.
fn as_at_a_gate(subject: Subject) -> Result<Subject, String> {
    let Ok(request) = Request::parse(&subject.kind, &subject.args) else {
        return match Request::parse(&subject.kind, &completed(&subject)) {
            Ok(_) | Err(RequestError::UnknownKind(_)) => Ok(subject),
            Err(error) => Err(error.to_string()),
        };
    };
    // Its items and facts are the backend's, so the file gives them.
    if matches!(request, Request::Backend { .. }) {
        return Ok(subject);
    }
    let Subject { kind, args, performer, .. } = subject;
    let proposal = Proposal { kind, args, performer, target: None };
    Ok(case::derive(&request, &proposal, &Blobs::default(), false))
}

/// The arguments with a stand-in for each that is missing, so that a fault in the others shows.
fn completed(Subject { kind, args, .. }: &Subject) -> Json {
    let required: &[(&[&str], &str)] = match kind.as_str() {
        "file.write" => &[(&["path"], "/a"), (&["content", "content_base64"], "")],
        "file.delete" => &[(&["path"], "/a")],
        "file.patch" => &[
            (&["root"], "/"),
            (&["patch", "patch_base64"], "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n"),
        ],
        "command.run" => &[(&["script", "argv"], "true")],
        "email.send" => &[(&["to"], "a@example.com"), (&["subject"], ""), (&["text"], "")],
        "http.request" => &[(&["endpoint"], "a"), (&["method"], "POST"), (&["path"], "/")],
        _ => &[],
    };
    let mut args = args.clone();
    for (names, stand_in) in required {
        if names.iter().all(|name| args.get(name).is_none()) {
            args.set(names[0], *stand_in);
        }
    }
    args
}

fn print(Evaluation { ruling, required, considered, .. }: &Evaluation) -> io::Result<()> {
    let mut out = io::stdout();
    let rule = ruling.rule.as_deref().unwrap_or("(none)");
    writeln!(out, "effect  {}\nrule    {rule}\nreason  {}", ruling.effect, ruling.reason)?;
    if let Some(required) = required {
        let passphrase = if required.passphrase { ", with the passphrase" } else { "" };
        writeln!(out, "needs   {}{passphrase}", required.in_words())?;
    }
    let (told, silent): (Vec<_>, Vec<_>) =
        considered.iter().partition(|rule| rule.matched || rule.error.is_some());
    for Considered { rule, effect, values, error, .. } in told {
        let outcome =
            error.as_ref().map_or("matched".to_owned(), |error| format!("threw: {error}"));
        writeln!(out, "\n{rule} ({effect}) {}", text::one_line(&outcome))?;
        for (name, value) in values {
            writeln!(out, "  {}", text::one_line(&format!("{name} = {value}")))?;
        }
    }
    if !silent.is_empty() {
        let ids: Vec<_> = silent.iter().map(|rule| rule.rule.as_str()).collect();
        writeln!(out, "\nDid not match: {}", ids.join(", "))?;
    }
    Ok(())
}
