//! Where the policy in force comes from. One that does not load never replaces one that did.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::bounded;
use countersign_client::signer::Signer;
use countersign_core::policy::{MAX_POLICY_BYTES, Mistakes, Policy};
use jiff::tz::TimeZone;
use tokio::sync::{Mutex, watch};

use super::passes::Passes;
use crate::settings::{Document, Settings, Source, Stamp, stamp};
use crate::store::Actor;
use crate::{Code, Gate, Result, blocking};

/// In force until the operator has a policy of their own.
const STARTER: &str = "\
version: 1
id: mine
# Asks about all that the gate performs, and whatever is hard to undo.
extends: default

# A rule of your own looks like this:
# rules:
#   - id: drafts
#     effect: allow
#     actions: [file.write]
#     when: file.name.endsWith('.draft.md')
";
/// In force when the saved policy cannot be trusted or read.
const FALLBACK: &str = "version: 1\nid: fallback\nextends: ask-everything\n";

pub struct InForce {
    policy: watch::Sender<Arc<Policy>>,
    /// Of `serve`'s file, when it was last read.
    read: Mutex<Stamp>,
    pub(crate) passes: Arc<Passes>,
    /// Held while the signed copy is written.
    pub(super) copying: Mutex<()>,
}

impl InForce {
    pub fn new(settings: &Settings) -> Result<Self> {
        let read = settings.policy.as_deref().and_then(stamp);
        let policy = match &settings.policy {
            Some(path) => load_file(path, settings)?,
            None => load(STARTER, settings).map_err(|mistakes| Code::Settings.because(mistakes))?,
        };
        Ok(Self {
            policy: watch::Sender::new(Arc::new(policy)),
            read: Mutex::new(read),
            passes: Arc::default(),
            copying: Mutex::default(),
        })
    }

    pub fn set(&self, mut policy: Policy) {
        // The fallback lacks the operator's rules, which limit what a grant allows.
        if policy.text() == FALLBACK {
            policy = policy.with_grants(&[]).expect("there is no grant to compile");
        }
        self.policy.send_replace(Arc::new(policy));
    }
}

fn load(text: &str, settings: &Settings) -> Result<Policy, Mistakes> {
    Policy::load(text, &TimeZone::system())?.with_grants(&settings.grants)
}

fn load_file(path: &Path, settings: &Settings) -> Result<Policy> {
    let text = bounded::text_file(path, MAX_POLICY_BYTES).map_err(|error| error.to_string());
    text.and_then(|text| load(&text, settings).map_err(|mistakes| mistakes.to_string()))
        .map_err(|cause| Code::Settings.because(format!("{}: {cause}", path.display())))
}

impl Gate {
    /// With the grants.
    pub fn policy(&self) -> Arc<Policy> {
        self.0.policy.policy.borrow().clone()
    }

    pub fn watch_policy(&self) -> watch::Receiver<Arc<Policy>> {
        self.0.policy.policy.subscribe()
    }

    /// A draft, with today's grants.
    pub fn load_policy(&self, text: &str) -> Result<Policy, Mistakes> {
        load(text, &self.settings())
    }

    pub(crate) fn load_policy_file(&self, path: &Path) -> Result<Policy> {
        load_file(path, &self.settings())
    }

    pub fn policy_file(&self) -> Option<PathBuf> {
        let in_home = || matches!(self.0.source, Source::Signed(_)).then(|| self.0.home.policy());
        self.settings().policy.clone().or_else(in_home)
    }

    /// Changes the policy of a gate whose source is [`Source::Signed`].
    pub async fn save_policy(&self, signer: &Signer, text: String) -> Result<()> {
        self.save_policy_over(signer, text, None).await.map(drop)
    }

    /// Saves nothing, and says so, unless the policy in force still has the text `earlier`.
    pub async fn save_policy_over(
        &self,
        signer: &Signer,
        text: String,
        earlier: Option<&str>,
    ) -> Result<bool> {
        let _turn = self.0.editing_settings.lock().await;
        let current = self.policy();
        if earlier.is_some_and(|earlier| earlier != current.text()) {
            return Ok(false);
        }
        let gate = self.clone();
        let loaded = move || gate.load_policy(&text).map_err(|it| Code::Settings.because(it));
        let policy = blocking(loaded).await?;
        self.save_signed(Document::Policy, policy.text().to_owned(), signer).await?;
        self.0.policy.set(policy);
        self.tidy_file(Document::Policy, current.text().to_owned()).await;
        Ok(true)
    }

    /// At start-up, once the settings are in force.
    pub(crate) async fn adopt_policy(&self) -> Result<()> {
        if let Source::File(_) = self.0.source {
            let record = || Document::Policy.adoption(&Actor::Gate, self.policy().text());
            return match self.settings().policy {
                Some(_) => self.0.store.log(record()).await,
                None => Ok(()),
            };
        }
        let policy = match self.last_signed(Document::Policy).await? {
            None => self.policy().with_grants(&self.settings().grants).ok(),
            Some(signed) => signed.and_then(|text| self.load_policy(&text).ok()),
        };
        let fallback = || load(FALLBACK, &Settings::default()).expect("the preset loads");
        if policy.is_none() {
            self.0.store.log(Actor::Gate.did("refuse_policy")).await?;
        }
        self.0.policy.set(policy.unwrap_or_else(fallback));
        Ok(())
    }

    /// For settings that are about to replace `serve`'s. The same file is not read again, so that a
    /// mistake in it cannot hold up a revocation.
    pub(crate) fn fit_policy_to(&self, settings: &Settings) -> Result<()> {
        let current = self.settings();
        if settings.policy != current.policy {
            self.0.policy.policy.send_replace(InForce::new(settings)?.policy.borrow().clone());
        } else if settings.grants != current.grants {
            let policy = self.policy().with_grants(&settings.grants);
            self.0.policy.set(policy.map_err(|mistakes| Code::Settings.because(mistakes))?);
        }
        Ok(())
    }

    /// `serve` follows its file. Asked before each ruling, so that an edit counts at once.
    pub(crate) async fn reload_policy(&self) {
        let settings = self.settings();
        let (Source::File(_), Some(path)) = (&self.0.source, settings.policy.clone()) else {
            return;
        };
        let mut read = self.0.policy.read.lock().await;
        let now = stamp(&path);
        if *read == now {
            return;
        }
        let record = match blocking(move || load_file(&path, &settings)).await {
            Ok(policy) => {
                tracing::info!("the policy {} is in force", policy.id());
                let record = Document::Policy.adoption(&Actor::Gate, policy.text());
                self.0.policy.set(policy);
                record
            }
            Err(error) => {
                tracing::error!("the last good policy stays in force: {error}");
                Actor::Gate.did("refuse_policy")
            }
        };
        *read = now;
        // Each ruling names its policy too, so nothing rests on this entry.
        let _ = self.0.store.log(record).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_starters_sample_loads_once_it_is_uncommented() {
        let text = STARTER.replace("# rules:", "rules:").replace("#   ", "  ");
        assert_eq!(load(&text, &Settings::default()).unwrap().rules()[0].id, "drafts");
    }
}
