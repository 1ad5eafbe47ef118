//! Adopts an edit of the desktop's settings or policy file. Its target is the document in force.

use countersign_client::signer::Signer;
use countersign_core::lifecycle::Ending;
use countersign_core::{Json, Performer, Proposal};
use futures_util::future::BoxFuture;

use super::{Comparison, Effect, Inspection, Outcome, Run};
use crate::scope::Scope;
use crate::settings::Document;
use crate::{Code, Result, Settings};

const MOVED: &str = "the settings have changed meanwhile";

pub fn document(proposal: &Proposal, scope: &Scope) -> &'static Document {
    let path = proposal.args.get("path").and_then(Json::as_str).unwrap_or_default();
    let is_settings = scope.gate.file_of(Document::Settings).to_string_lossy() == path;
    if is_settings { &Document::Settings } else { &Document::Policy }
}

impl Effect for Document {
    fn inspect(&self, _: Performer, scope: &Scope) -> Result<Inspection> {
        let text = match self {
            Self::Settings => scope.settings.to_yaml(),
            Self::Policy => scope.policy.text().to_owned(),
        };
        let path = scope.gate.file_of(*self).to_string_lossy().into_owned();
        Ok(Inspection::of_document(path, text))
    }

    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        let now = self.inspect(Performer::Gate, scope)?;
        if now.target != proposal.target {
            return Ok(Comparison::Moved(MOVED.into()));
        }
        if *self == Self::Settings {
            let shown = settings(proposal)?;
            if shown.clone().checked(scope.gate.0.home.path(), &scope.settings) != Ok(shown) {
                return Ok(Comparison::Moved(
                    "a workspace no longer leads to the same folder".into(),
                ));
            }
        }
        Ok(Comparison::Same(now.before))
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let Some(signer) = run.scope.gate.0.settings_signer.get() else {
                return Outcome::new(Ending::Failed, "this gate's settings cannot be changed here");
            };
            let saved = match self {
                Self::Settings => adopt_settings(&run, signer).await,
                Self::Policy => {
                    let (text, earlier) = (content(&run.proposal).into(), run.scope.policy.text());
                    run.scope.gate.save_policy_over(signer, text, Some(earlier)).await
                }
            };
            match saved {
                Ok(true) => Outcome::applied(Json::Null),
                Ok(false) => Outcome::new(Ending::Stale, MOVED),
                Err(error) => Outcome::new(Ending::Failed, error),
            }
        })
    }
}

/// Whether the settings were still those that the diff showed.
async fn adopt_settings(run: &Run, signer: &Signer) -> Result<bool> {
    let (edited, mut unmoved) = (settings(&run.proposal)?, true);
    let adopt = |settings: &mut Settings| {
        unmoved = *settings == *run.scope.settings;
        if unmoved {
            *settings = edited;
        }
    };
    run.scope.gate.edit_settings(signer, adopt).await?;
    Ok(unmoved)
}

fn content(proposal: &Proposal) -> &str {
    proposal.args.get("content").and_then(Json::as_str).unwrap_or_default()
}

fn settings(proposal: &Proposal) -> Result<Settings> {
    Settings::from_yaml(content(proposal)).map_err(|cause| Code::Settings.because(cause))
}
