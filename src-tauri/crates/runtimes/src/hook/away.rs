//! With the gate away: what its signed copy of the policy passes goes on, and nothing else does.

use std::fs;
use std::path::{Path, PathBuf};

use countersign_client::protected::Guard;
use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::canonical::Target;
use countersign_core::policy::{Case, Cause, Effect, Policy, PolicyCopy, Usage};
use countersign_core::{Blobs, Performer, Proposal};
use countersign_preview::{Request, case};
use jiff::tz::TimeZone;

use super::identity::Identity;
use super::intent::Intent;
use super::{Answer, Failure};

pub const HOW_TO_START: &str = "Ask the user to open the Countersign app (`countersign-desktop`) \
                                or start `countersign serve`, then try again";

pub fn judge(
    identity: &Identity,
    intent: &Intent,
    request: &StageRequest,
) -> Result<Answer, Failure> {
    let why = match ruling(identity, intent, request) {
        Ok(()) => return Ok(Answer::Pass),
        Err(Failure(why)) => why,
    };
    Err(Failure(format!("the gate is not answering, and {why}. {HOW_TO_START}")))
}

fn ruling(identity: &Identity, intent: &Intent, request: &StageRequest) -> Result<(), Failure> {
    let no = |why: &str| Failure(why.into());
    let text = fs::read_to_string(identity.home.policy_copy()).ok();
    let copy =
        text.zip(identity.gate_key()).and_then(|(text, key)| PolicyCopy::verified(&text, key));
    let copy = copy.ok_or_else(|| no("there is no verified copy of its policy"))?;
    let agent = copy.agents.iter().find(|agent| agent.token_sha256 == identity.token_sha256());
    let agent = agent.filter(|agent| agent.may_stage(&request.kind));
    let agent = agent.ok_or_else(|| no("this agent may not make such a call"))?;
    let lies_in =
        |path: &String, places: &[PathBuf]| places.iter().any(|it| Path::new(path).starts_with(it));
    if intent.files().is_some_and(|it| it.by_path.keys().any(|path| lies_in(path, &copy.protected)))
    {
        return Err(no("this would change Countersign's own data or settings"));
    }

    let by_paths;
    let (request, parsed) = match Request::parse(&request.kind, &request.args) {
        Ok(parsed) => (request, parsed),
        Err(error) => {
            by_paths = intent.by_paths(request).ok_or(error)?;
            (&by_paths, Request::parse(&by_paths.kind, &by_paths.args)?)
        }
    };
    // Rules learn of the files just what the gate would have found out.
    let mut before = Blobs::default();
    let target = match (&parsed, intent.files()) {
        (Request::Files(parsed), Some(files)) if parsed.has_plan() => {
            let target = |path: &String| {
                let file = files.by_path.get(path);
                let file =
                    file.filter(|file| file.is_read() && lies_in(path, &agent.workspaces))?;
                Some(file.target(path, &mut before))
            };
            parsed.paths().iter().map(target).collect::<Option<_>>().map(Target::Files)
        }
        _ => None,
    };
    let (kind, args) = (request.kind.clone(), request.args.clone());
    let proposal = Proposal { kind, args, performer: Performer::Agent, target };
    let policy = Policy::load_again(&copy.text, TimeZone::system)
        .map_err(|_| no("this version cannot read its policy"))?;
    let mut case = Case {
        subject: case::derive(&parsed, &proposal, &before, policy.needs(&request.kind).line_counts),
        agent: agent.name.clone(),
        session: request.session.clone(),
        findings: Vec::new(),
        runtime_decides: request.runtime_decides,
        restraint: None,
        now: system::now(),
    };
    let bases = request.folder.iter().map(PathBuf::from).collect();
    let guard = Guard { places: copy.protected.clone(), bases };
    case.restraint = guard.is_reached_by(&case.subject).then_some(Cause::OwnFiles);
    // A rule that counts earlier actions throws here, and a rule that throws never passes.
    match policy.rule_on(&case, &Usage::default()) {
        ruling if ruling.effect == Effect::Pass => Ok(()),
        ruling => Err(Failure(format!(
            "its policy does not pass this ({})",
            ruling.reason.trim_end_matches('.')
        ))),
    }
}
