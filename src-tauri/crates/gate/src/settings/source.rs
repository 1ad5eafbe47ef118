//! Where the settings in force come from, and how the desktop changes them.

use std::path::PathBuf;
use std::sync::Arc;

use countersign_client::home;
use countersign_client::signer::Signer;
use countersign_core::audit::Record;
use countersign_core::lifecycle::Event;
use countersign_core::{Digest, State};
use futures_util::future::join_all;
use secrecy::SecretString;

use super::{AgentSettings, OperatorSettings, Secret, Settings};
use crate::store::{self, Actor, Step};
use crate::{Code, Error, Gate, Query, Result, blocking};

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

    /// Changes the settings of a gate whose source is [`Source::Signed`]. Edits take turns, so that
    /// none is lost to another made from the same starting point.
    pub async fn edit_settings(
        &self,
        signer: &Signer,
        edit: impl FnOnce(&mut Settings),
    ) -> Result<()> {
        let _turn = self.0.editing_settings.lock().await;
        let earlier = self.settings();
        let mut settings = Settings::clone(&earlier);
        edit(&mut settings);
        self.put_in_force(settings, signer).await?;

        // They are in force whether or not the rest can be done now.
        let tidied = async {
            self.keep_hand_edit(&earlier).await?;
            self.mirror_settings().await
        };
        for error in
            [self.refuse_revoked(&earlier).await, tidied.await].into_iter().filter_map(Result::err)
        {
            tracing::warn!("{error}");
        }
        Ok(())
    }

    /// What a revoked token left waiting must not pass to a new agent of the same name.
    async fn refuse_revoked(&self, earlier: &Settings) -> Result<()> {
        let now = self.settings();
        let stays = |old: &AgentSettings| {
            now.agents
                .iter()
                .any(|new| (&new.name, new.token_sha256) == (&old.name, old.token_sha256))
        };
        for agent in earlier.agents.iter().filter(|agent| !stays(agent)) {
            let states = vec![State::Staged, State::Approved];
            let left = Query { agent: Some(agent.name.clone()), states, ..Query::default() };
            let step = Step::new(Event::Refuse, Actor::Gate).because("its agent was revoked");
            while let actions @ [_, ..] = &self.list(&left).await?.actions[..] {
                let refusals =
                    actions.iter().map(|action| self.0.store.advance(&action.id, step.clone()));
                let mut errors = join_all(refusals).await.into_iter().filter_map(Result::err);
                // Something else may have ended one first.
                errors.find(|error| error.code == Code::Storage).map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }

    /// The file is about to be rewritten, and what was typed into it may be nowhere else.
    async fn keep_hand_edit(&self, earlier: &Settings) -> Result<()> {
        let (path, mirrored) = (self.0.home.settings(), earlier.to_yaml());
        let copy = path.with_extension("yaml.bak");
        blocking(move || match std::fs::read(&path) {
            Ok(typed) if typed != mirrored.as_bytes() => {
                home::write_private(&copy, &typed).map_err(Error::own_file(&copy))
            }
            _ => Ok(()),
        })
        .await
    }

    async fn put_in_force(&self, mut settings: Settings, signer: &Signer) -> Result<()> {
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
