//! The desktop's settings and policy files grant nothing by themselves. An edit is staged for approval.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use countersign_client::signer::Signer;
use countersign_core::api::StageRequest;
use countersign_core::{Json, State};
use countersign_preview::kinds::SETTINGS;
use tokio::sync::watch;

use super::file_events::FileEvents;
use super::{Document, Settings};
use crate::scope::OWN_AGENT;
use crate::{Code, Gate, Query, Result, blocking};

const POLL: Duration = Duration::from_secs(1);

pub type Stamp = Option<(SystemTime, u64)>;

struct Watched {
    document: Document,
    seen: Stamp,
    handled: Stamp,
    /// The action that offers the file, while it waits.
    offered: Option<String>,
    problem: Option<String>,
}

impl Gate {
    /// Stages each edit to a file as a diff; `signer` signs the document once that is approved.
    /// The receiver holds why a file does not load, while it does not.
    pub fn watch_settings_file(&self, signer: Signer) -> watch::Receiver<Option<String>> {
        let _ = self.0.settings_signer.set(signer);
        let (problem, receiver) = watch::channel(None);
        let shared = Arc::downgrade(&self.0);
        let mut files = [Document::Settings, Document::Policy].map(|document| {
            let seen = stamp(&self.file_of(document));
            Watched { document, seen, handled: None, offered: None, problem: None }
        });
        let mut heads = self.0.store.heads();
        tokio::spawn(async move {
            let mut events = FileEvents::new();
            while let Some(gate) = Gate::while_open(&shared) {
                let events = events.as_mut().filter(|events| {
                    files.iter().all(|file| events.watch(&gate.file_of(file.document)))
                });
                let mut is_news = false;
                for file in &mut files {
                    is_news |= file.look(&gate).await;
                }
                if is_news && let Err(error) = gate.withdraw_other_offers(&files).await {
                    tracing::warn!("{error}");
                }
                let cause = files.iter().find_map(|file| file.problem.clone());
                problem.send_if_modified(|known| std::mem::replace(known, cause.clone()) != cause);
                drop(gate);
                tokio::time::sleep(POLL).await;
                if let Some(events) = events
                    && files.iter().all(|file| file.handled == file.seen)
                {
                    tokio::select! {
                        () = events.next() => {}
                        // An offer may have been discarded.
                        _ = heads.changed() => {}
                    }
                }
            }
        });
        receiver
    }

    /// The id of the action that offers the file, if it differs from what is in force.
    async fn offer_file(&self, document: Document) -> Result<Option<String>> {
        let gate = self.clone();
        let edit = blocking(move || {
            let path = gate.file_of(document);
            if !path.exists() {
                return Ok(None);
            }
            let content = match document {
                Document::Settings => {
                    let current = gate.settings();
                    let read = Settings::load_over(&path, &current)?;
                    let edited = Settings { operators: current.operators.clone(), ..read };
                    let grants = gate.policy().with_grants(&edited.grants);
                    grants.map_err(|mistakes| Code::Settings.because(mistakes))?;
                    edited.to_yaml()
                }
                Document::Policy => gate.load_policy_file(&path)?.text().to_owned(),
            };
            let args = serde_json::json!({"path": path.to_string_lossy(), "content": content});
            Ok((content != gate.text_of(document))
                .then(|| StageRequest::new(SETTINGS, Json::of(&args))))
        });
        match edit.await? {
            Some(request) => Ok(Some(self.stage(OWN_AGENT, request, None).await?.id)),
            None => Ok(None),
        }
    }

    async fn withdraw_other_offers(&self, files: &[Watched]) -> Result<()> {
        let states = vec![State::Staged, State::Stale];
        let earlier = Query { kinds: vec![SETTINGS.into()], states, ..Query::default() };
        for action in self.list(&earlier).await?.actions {
            if !files.iter().any(|file| file.offered.as_ref() == Some(&action.id)) {
                self.withdraw(OWN_AGENT, &action.id).await?;
            }
        }
        Ok(())
    }

    /// Gives the offer's present id while it still waits.
    async fn revert_if_discarded(&self, document: Document, id: &str) -> Result<Option<String>> {
        let action = self.follow(OWN_AGENT, id).await?;
        if action.state == State::Discarded {
            self.tidy_file(document, self.text_of(document)).await;
        }
        Ok(matches!(action.state, State::Staged | State::Stale).then_some(action.id))
    }
}

impl Watched {
    /// Whether the file was read anew.
    async fn look(&mut self, gate: &Gate) -> bool {
        // An editor may be halfway through saving, so the file must first hold still.
        let now = stamp(&gate.file_of(self.document));
        let is_news = std::mem::replace(&mut self.seen, now) == now && self.handled != now;
        if is_news {
            self.handled = now;
            let offer = gate.offer_file(self.document).await;
            self.problem = offer.as_ref().err().map(ToString::to_string);
            self.offered = offer.ok().flatten();
        }
        if let Some(id) = self.offered.take() {
            self.offered = gate.revert_if_discarded(self.document, &id).await.unwrap_or_default();
        }
        is_news
    }
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
