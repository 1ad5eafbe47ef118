//! Where the settings in force come from, and how the desktop changes them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::lifecycle::Event;
use countersign_core::policy::Grant;
use countersign_core::{State, Time};
use futures_util::future::join_all;
use secrecy::SecretString;

use super::{Document, OperatorSettings, Secret, Settings};
use crate::store::{Actor, Step};
use crate::{Code, Gate, Query, Result, blocking};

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

    /// Where the settings' relative paths start.
    pub(crate) fn settings_folder(&self) -> PathBuf {
        let file = self.0.source.file().and_then(|file| std::path::absolute(file).ok());
        file.as_deref().and_then(Path::parent).unwrap_or(self.0.home.path()).to_owned()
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
        if let Err(error) = self.refuse_revoked(&earlier).await {
            tracing::warn!("{error}");
        }
        self.tidy_settings_file(&earlier).await;
        Ok(())
    }

    /// Signs the settings anew without them, so that no clock can bring them back.
    pub(crate) async fn drop_ended_grants(&self, now: Time) -> Result<()> {
        let has_any = self.settings().grants.iter().any(|grant| grant.has_ended(now));
        let Some(signer) = self.0.settings_signer.get().filter(|_| has_any) else { return Ok(()) };
        let _turn = self.0.editing_settings.lock().await;
        let earlier = self.settings();
        let mut settings = Settings::clone(&earlier);
        settings.grants.retain(|grant| !grant.has_ended(now));
        self.put_in_force(settings, signer).await?;

        // Nobody asked for this, so a file that is being edited is left alone.
        let (path, yaml) = (self.file_of(Document::Settings), earlier.to_yaml());
        if blocking(move || Ok(std::fs::read_to_string(path).is_ok_and(|it| it == yaml))).await? {
            self.tidy_settings_file(&earlier).await;
        }
        Ok(())
    }

    /// What a revoked token left waiting must not pass to a new agent of the same name.
    pub(super) async fn refuse_revoked(&self, earlier: &Settings) -> Result<()> {
        let now = self.settings();
        let agents = earlier.agents.iter().map(|agent| &agent.name);
        let names = agents.chain(earlier.connectors.iter().map(|connector| &connector.name));
        let revoked: Vec<_> = names.filter(|it| now.identity(it) != earlier.identity(it)).collect();
        for agent in revoked {
            let states = vec![State::Staged, State::Approved];
            let left = Query { agent: Some(agent.clone()), states, ..Query::default() };
            let step = Step::new(Event::Refuse, Actor::Gate).because("its agent was revoked");
            while let actions @ [_, ..] = &self.list(&left).await?.actions[..] {
                let refusals =
                    actions.iter().map(|action| self.0.store.advance(&action.id, step.clone()));
                let mut errors = join_all(refusals).await.into_iter().filter_map(Result::err);
                // Something else may have ended one first.
                errors.find(|error| error.code == Code::Storage).map_or(Ok(()), Err)?;
            }
            self.0.store.drop_callbacks(agent).await?;
        }
        Ok(())
    }

    async fn put_in_force(&self, mut settings: Settings, signer: &Signer) -> Result<()> {
        settings.operators = vec![self.owner(signer)?.clone()];
        let (base, current) = (self.0.home.path().to_owned(), self.settings());
        // A grant must not pass to a new agent of the same name.
        let is_void = |grant: &Grant| {
            let token = |of: &Settings| of.identity(&grant.agent);
            let is_old = current.grants.contains(grant);
            grant.has_ended(system::now()) || is_old && token(&current) != token(&settings)
        };
        settings.grants = settings.grants.iter().filter(|it| !is_void(it)).cloned().collect();

        let policy = self.policy();
        let (settings, policy) = blocking(move || {
            let settings =
                settings.checked(&base, &current).map_err(|it| Code::Settings.because(it))?;
            let policy =
                policy.with_grants(&settings.grants).map_err(|it| Code::Settings.because(it))?;
            Ok((settings, policy))
        })
        .await?;
        self.save_signed(Document::Settings, settings.to_yaml(), signer).await?;
        self.0.policy.set(policy);
        self.0.settings.send_replace(Arc::new(settings));
        Ok(())
    }

    /// At start-up: loads the signed settings, or logs which file's settings are in force.
    pub(crate) async fn adopt_settings(&self) -> Result<()> {
        if let Source::File(_) = self.0.source {
            self.refresh_operators().await?;
            let record = Document::Settings.adoption(&Actor::Gate, &self.settings().to_yaml());
            return self.0.store.log(record).await;
        }
        match self.last_signed(Document::Settings).await? {
            None => Ok(()),
            Some(None) => self.0.store.log(Actor::Gate.did("refuse_settings")).await,
            Some(Some(yaml)) => {
                let settings =
                    Settings::from_yaml(&yaml).map_err(|it| Code::Settings.because(it))?;
                self.0.settings.send_replace(Arc::new(settings));
                Ok(())
            }
        }
    }

    pub(crate) async fn secret(&self, secret: Option<Secret>) -> Result<Option<SecretString>> {
        let home = self.0.home.clone();
        let read = move || secret.map(|secret| secret.read(&home)).transpose();
        blocking(move || read().map_err(|cause| Code::Settings.because(cause))).await
    }
}
