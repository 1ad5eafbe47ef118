//! The desktop's settings file grants nothing by itself. An edit to it is staged for approval.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use countersign_client::signer::Signer;
use countersign_core::api::StageRequest;
use countersign_core::{Json, State};
use countersign_preview::kinds::SETTINGS;
use tokio::sync::watch;

use super::Settings;
use crate::scope::OWN_AGENT;
use crate::{Gate, Query, Result, blocking};

const POLL: Duration = Duration::from_secs(1);

type Stamp = Option<(SystemTime, u64)>;

impl Gate {
    /// Stages each edit to the file as a diff; `signer` signs the settings once that is approved.
    /// The receiver holds why the file does not load, while it does not.
    pub fn watch_settings_file(&self, signer: Signer) -> watch::Receiver<Option<String>> {
        let _ = self.0.settings_signer.set(signer);
        let (problem, receiver) = watch::channel(None);
        let (shared, path) = (Arc::downgrade(&self.0), self.0.home.settings());
        tokio::spawn(async move {
            let (mut seen, mut handled, mut offered) = (stamp(&path), None, None);
            while let Some(gate) = Gate::while_open(&shared) {
                // An editor may be halfway through saving, so the file must first hold still.
                let now = stamp(&path);
                if std::mem::replace(&mut seen, now) == now && handled != now {
                    handled = now;
                    let offer = gate.offer_settings_file().await;
                    let cause = offer.as_ref().err().map(ToString::to_string);
                    problem
                        .send_if_modified(|known| std::mem::replace(known, cause.clone()) != cause);
                    offered = offer.ok().flatten();
                }
                if let Some(id) = offered.take() {
                    offered = gate.revert_if_discarded(id).await.unwrap_or_default();
                }
                drop(gate);
                tokio::time::sleep(POLL).await;
            }
        });
        receiver
    }

    /// The id of the action that offers the file, if it differs from the settings in force.
    async fn offer_settings_file(&self) -> Result<Option<String>> {
        let (path, current) = (self.0.home.settings(), self.settings());
        let edit = blocking(move || {
            if !path.exists() {
                return Ok(None);
            }
            let read = Settings::load_over(&path, &current)?;
            let edited = Settings { operators: current.operators.clone(), ..read };
            let args =
                serde_json::json!({"path": path.to_string_lossy(), "content": edited.to_yaml()});
            Ok((edited != *current).then(|| StageRequest::new(SETTINGS, Json::of(&args))))
        });
        let offered = match edit.await? {
            Some(request) => Some(self.stage(OWN_AGENT, request, None).await?.id),
            None => None,
        };

        let states = vec![State::Staged, State::Stale];
        let earlier = Query { kind: Some(SETTINGS.into()), states, ..Query::default() };
        for action in self.list(&earlier).await?.actions {
            if Some(&action.id) != offered.as_ref() {
                self.withdraw(OWN_AGENT, &action.id).await?;
            }
        }
        Ok(offered)
    }

    /// Gives the id back while the action still waits.
    async fn revert_if_discarded(&self, id: String) -> Result<Option<String>> {
        let action = self.follow(OWN_AGENT, &id).await?;
        if action.state == State::Discarded {
            self.mirror_settings().await?;
        }
        Ok(matches!(action.state, State::Staged | State::Stale).then_some(id))
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
