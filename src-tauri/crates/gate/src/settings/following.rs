//! `serve` follows its settings file and the operators in its database. A file that does not load
//! never replaces one that did.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use countersign_core::Digest;

use super::{Document, Settings};
use crate::store::{Actor, pairing};
use crate::{Code, Gate, Result, blocking};

const POLL: Duration = Duration::from_millis(500);

impl Gate {
    pub(crate) fn start_following(&self) {
        let Some(path) = self.0.source.file() else { return };
        let shared = Arc::downgrade(&self.0);
        tokio::spawn(async move {
            let (mut seen, mut handled) = (None, None);
            while let Some(gate) = Gate::while_open(&shared) {
                // By content: a new token leaves the length alone, and a deploy may keep the time.
                let file = path.clone();
                let Ok(now) = blocking(move || Ok(super::read_file(&file))).await else { return };
                // An editor may be halfway through saving, so the file must first hold still.
                let digest = Some(now.as_ref().map(Digest::of).ok());
                if std::mem::replace(&mut seen, digest) == digest && handled != digest {
                    handled = digest;
                    gate.follow_file(&path, now).await;
                }
                if let Err(error) = gate.follow_database().await {
                    tracing::warn!("the paired operators were not read: {error}");
                }
                drop(gate);
                tokio::time::sleep(POLL).await;
            }
        });
    }

    /// Brings the paired operators among the settings in force up to date.
    pub(crate) async fn refresh_operators(&self) -> Result<()> {
        // In turns, or an older reading could bring a revoked operator back.
        let _turn = self.0.editing_settings.lock().await;
        let paired = pairing::operators(self.0.store.readers()).await?;
        let current = self.settings();
        if paired != current.paired {
            self.replace_settings(Settings::clone(&current).with_paired(paired));
        }
        Ok(())
    }

    async fn follow_database(&self) -> Result<()> {
        self.refresh_operators().await?;
        if pairing::has_unlogged_revocations(self.0.store.readers()).await? {
            self.0.store.write(|tx| Box::pin(tx.log_revocations())).await?;
        }
        Ok(())
    }

    async fn follow_file(&self, path: &Path, yaml: Result<String, String>) {
        let recorded = match self.adopt_file(path.to_owned(), yaml).await {
            Ok(None) => Ok(()),
            Ok(Some(earlier)) => {
                tracing::info!("the settings in {} are in force", path.display());
                let record = Document::Settings.adoption(&Actor::Gate, &self.settings().to_yaml());
                let logged = self.0.store.log(record).await;
                self.refuse_revoked(&earlier).await.and(logged)
            }
            Err(error) => {
                tracing::error!(
                    "the last good settings stay in force: {}: {error}",
                    path.display()
                );
                self.0.store.log(Actor::Gate.did("refuse_settings")).await
            }
        };
        if let Err(error) = recorded {
            tracing::warn!("{error}");
        }
    }

    /// Gives the settings that were replaced, if the file differs from them.
    async fn adopt_file(
        &self,
        path: PathBuf,
        yaml: Result<String, String>,
    ) -> Result<Option<Arc<Settings>>> {
        let _turn = self.0.editing_settings.lock().await;
        let (gate, earlier) = (self.clone(), self.settings());
        blocking(move || {
            let loaded = yaml.and_then(|yaml| Settings::parse_at(&yaml, &path, &earlier));
            let settings = loaded.map_err(|cause| Code::Settings.because(cause))?;
            let is_blank = settings == Settings::default();
            let settings = settings.with_paired(earlier.paired.clone());
            if settings == *earlier {
                return Ok(None);
            }
            // `generate > settings.yaml` must not refuse all that waits while it runs.
            if is_blank && std::fs::metadata(&path).is_ok_and(|it| it.len() == 0) {
                return Err(Code::Settings.because("it is empty"));
            }
            if (&settings.public_url, &settings.tls) != (&earlier.public_url, &earlier.tls) {
                tracing::warn!("`public_url` and `tls` take effect when the gate is restarted");
            }
            gate.fit_policy_to(&settings)?;
            gate.replace_settings(settings);
            Ok(Some(earlier))
        })
        .await
    }

    fn replace_settings(&self, settings: Settings) {
        if settings != *self.settings() {
            self.0.settings.send_replace(Arc::new(settings));
        }
    }
}
