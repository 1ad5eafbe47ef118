//! Where the settings in force come from, and how the desktop changes them.

use std::path::PathBuf;
use std::sync::Arc;

use countersign_client::home;
use countersign_client::signer::Signer;
use countersign_core::Digest;
use countersign_core::audit::Record;
use secrecy::SecretString;

use super::{OperatorSettings, Secret, Settings};
use crate::store::{self, Actor};
use crate::{Code, Error, Gate, Result, blocking};

const PURPOSE: &str = "countersign settings";

pub enum Source {
    /// `serve` trusts the file that its administrator gives it.
    File(PathBuf),
    /// The desktop shares an account with its agents, so it trusts only what its operator signed.
    Signed(OperatorSettings),
}

impl Source {
    pub(crate) fn initial(&self) -> Result<Settings> {
        match self {
            Self::File(path) => Settings::load(path),
            Self::Signed(operator) => {
                Ok(Settings { operators: vec![operator.clone()], ..Settings::default() })
            }
        }
    }

    pub(crate) fn file(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Signed(_) => None,
        }
    }
}

impl Gate {
    pub fn settings(&self) -> Arc<Settings> {
        self.0.settings.borrow().clone()
    }

    pub fn watch_settings(&self) -> tokio::sync::watch::Receiver<Arc<Settings>> {
        self.0.settings.subscribe()
    }

    /// Puts new settings in force, for a gate whose source is [`Source::Signed`].
    pub async fn save_settings(&self, mut settings: Settings, signer: &Signer) -> Result<()> {
        let operator = match &self.0.source {
            Source::Signed(operator) if operator.public_key == signer.key.public() => operator,
            _ => return Err(Code::Settings.because("this key cannot change the gate's settings")),
        };
        settings.operators = vec![operator.clone()];
        let (base, current) = (self.0.home.path().to_owned(), self.settings());
        let settings = blocking(move || {
            settings.checked(&base, &current).map_err(|cause| Code::Settings.because(cause))
        })
        .await?;

        let yaml = settings.to_yaml();
        let signature = signer.key.sign(PURPOSE, &self.bound(&yaml));
        let record = settings_record(&Actor::Operator(operator.name.clone()), &yaml);
        self.0
            .store
            .write(|tx| Box::pin(async move { tx.save_settings(record, &yaml, &signature).await }))
            .await?;
        self.0.settings.send_replace(Arc::new(settings));
        // They are in force whether or not the copy can be written.
        if let Err(error) = self.mirror_settings().await {
            tracing::warn!("{error}");
        }
        Ok(())
    }

    pub(super) async fn mirror_settings(&self) -> Result<()> {
        let (path, yaml) = (self.0.home.settings(), self.settings().to_yaml());
        blocking(move || {
            home::write_private(&path, yaml.as_bytes()).map_err(Error::own_file(&path))
        })
        .await
    }

    /// At start-up: loads the signed settings, or logs which file's settings are in force.
    pub(crate) async fn adopt_settings(&self) -> Result<()> {
        let Source::Signed(operator) = &self.0.source else {
            return self
                .0
                .store
                .log(settings_record(&Actor::Gate, &self.settings().to_yaml()))
                .await;
        };
        let Some((yaml, signature)) = store::settings::last(self.0.store.readers()).await? else {
            return Ok(());
        };
        if !operator.public_key.verifies(PURPOSE, &self.bound(&yaml), &signature) {
            // They were altered, or the operator has a new key. Either way they grant nothing.
            return self.0.store.log(Actor::Gate.did("refuse_settings")).await;
        }
        let settings = Settings::from_yaml(&yaml).map_err(|cause| Code::Settings.because(cause))?;
        self.0.settings.send_replace(Arc::new(settings));
        Ok(())
    }

    pub(crate) async fn secret(&self, secret: Option<Secret>) -> Result<Option<SecretString>> {
        let home = self.0.home.clone();
        let read = move || secret.map(|secret| secret.read(&home)).transpose();
        blocking(move || read().map_err(|cause| Code::Settings.because(cause))).await
    }

    fn bound(&self, yaml: &str) -> Vec<u8> {
        format!("{}\n{yaml}", self.info().id).into_bytes()
    }
}

fn settings_record(actor: &Actor, yaml: &str) -> Record {
    Record { digest: Some(Digest::of(yaml)), ..actor.did("adopt_settings") }
}
