//! Adopts an edit of the desktop's settings file. Its target is the settings in force.

use countersign_core::canonical::{FileState, FileTarget, Target};
use countersign_core::lifecycle::Ending;
use countersign_core::{Blobs, Json, Performer, Proposal};
use futures_util::future::BoxFuture;

use super::{Comparison, Effect, Inspection, Outcome, Run};
use crate::scope::Scope;
use crate::{Code, Result, Settings};

const MOVED: &str = "the settings have changed meanwhile";

pub struct Adopt;

impl Effect for Adopt {
    fn inspect(&self, _: Performer, scope: &Scope) -> Result<Inspection> {
        let (mut before, yaml) = (Blobs::default(), scope.settings.to_yaml());
        let state = FileState {
            size: yaml.len() as u64,
            sha256: before.insert(yaml.into_bytes()),
            mode: 0o600,
        };
        let path = scope.gate.0.home.settings().to_string_lossy().into_owned();
        let file = FileTarget { path, before: Some(state), new_folders: Vec::new() };
        Ok(Inspection { target: Some(Target::Files(vec![file])), before })
    }

    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        let now = self.inspect(Performer::Gate, scope)?;
        let shown = proposed(proposal)?;
        let resolved = shown.clone().checked(scope.gate.0.home.path(), &scope.settings);
        Ok(if now.target != proposal.target {
            Comparison::Moved(MOVED.into())
        } else if resolved != Ok(shown) {
            Comparison::Moved("a workspace no longer leads to the same folder".into())
        } else {
            Comparison::Same(now.before)
        })
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let gate = &run.scope.gate;
            let mut unmoved = true;
            let saved = match (proposed(&run.proposal), gate.0.settings_signer.get()) {
                (Ok(edited), Some(signer)) => {
                    let adopt = |settings: &mut Settings| {
                        unmoved = *settings == *run.scope.settings;
                        if unmoved {
                            *settings = edited;
                        }
                    };
                    gate.edit_settings(signer, adopt).await
                }
                (Err(error), _) => Err(error),
                (_, None) => {
                    Err(Code::Settings.because("this gate's settings cannot be changed here"))
                }
            };
            match saved {
                Ok(()) if unmoved => Outcome::applied(Json::Null),
                Ok(()) => Outcome::new(Ending::Stale, MOVED),
                Err(error) => Outcome::new(Ending::Failed, error),
            }
        })
    }
}

fn proposed(proposal: &Proposal) -> Result<Settings> {
    let yaml = proposal.args.get("content").and_then(Json::as_str).unwrap_or_default();
    Settings::from_yaml(yaml).map_err(|cause| Code::Settings.because(cause))
}
