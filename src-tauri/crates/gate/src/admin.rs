//! Invites, lists and revokes operators, beside a gate that may be running.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_client::home::Home;
use countersign_client::pairing::Invitation;
use countersign_client::{system, transport};
use countersign_core::audit::Record;
use countersign_core::{Digest, PublicKey, Time};

use crate::audit::Log;
use crate::http::certificate;
use crate::settings::{OperatorSettings, PairedOperator, SettingsFile, check_name};
use crate::store::sql::Connection;
use crate::store::{self, pairing};
use crate::{Code, Result, Settings};

pub struct Admin {
    home: Home,
    config: PathBuf,
    database: Connection,
}

/// How somebody came to be an operator.
pub enum Standing {
    Listed(PublicKey),
    Paired(PublicKey),
    InvitedUntil(Time),
}

impl Admin {
    /// A gate must have used the database.
    pub async fn open(home: Home, config: &Path, database: Option<&str>) -> Result<Self> {
        Log::open(&home, database).await?;
        let database = pairing::beside(&store::locate(&home, database)?).await?;
        Ok(Self { home, config: config.to_owned(), database })
    }

    /// `url` is where the operator reaches the gate, if that is not its usual address.
    pub async fn invite(
        &mut self,
        name: &str,
        url: Option<&str>,
        life: Duration,
    ) -> Result<Invitation> {
        check_name(name).map_err(|cause| Code::BadRequest.because(cause))?;
        let settings = self.settings().await?;
        if settings.operator_key(name).is_some() {
            return Err(Code::BadRequest.because(format!(
                "{name} is already an operator; revoke them first to give them new keys"
            )));
        }
        let url = url.map(str::to_owned).or_else(|| settings.public_url.clone());
        let url =
            url.or_else(|| fs::read_to_string(self.home.serve_url()).ok()).ok_or_else(|| {
                Code::Settings
                    .because("the gate's address is unknown; set `public_url` or give --url")
            })?;
        let parsed = transport::parse_url(&url)
            .map_err(|cause| Code::Settings.because(format!("{url} cannot be used: {cause}")))?;

        let first = store::log::entry(&mut self.database, 1).await?;
        let Some(Record { actor: gate_id, key: Some(gate_key), .. }) = first.map(|it| it.0.record)
        else {
            return Err(store::log::unreadable("it names no gate"));
        };
        let invitation = Invitation {
            name: parsed.host_str().unwrap_or_default().to_owned(),
            url: parsed.as_str().trim_end_matches('/').to_owned(),
            gate_id,
            gate_key,
            operator: name.to_owned(),
            expires: system::now().plus(life),
            authority: certificate::authority(&settings, &self.home)?,
            secret: system::new_token(),
        };
        pairing::invite(
            &mut self.database,
            Digest::of(&invitation.secret),
            name,
            invitation.expires,
        )
        .await?;
        Ok(invitation)
    }

    /// Lists an operator with one key in the settings file.
    pub async fn add(&mut self, name: String, public_key: PublicKey) -> Result<()> {
        let new = PairedOperator { name, signing_key: public_key, reading_key: None };
        let paired = pairing::operators(&mut self.database).await?;
        if let Some(other) = paired.iter().find(|it| it.clashes_with(&new)) {
            let cause = format!("the paired operator {} has that name or key", other.name);
            return Err(Code::BadRequest.because(cause));
        }
        SettingsFile(&self.config).add_operator(OperatorSettings { name: new.name, public_key })
    }

    pub async fn operators(&mut self) -> Result<Vec<(String, Standing)>> {
        let settings = self.settings().await?;
        let enrolled = settings.operators.iter().map(|it| match settings.is_paired(&it.name) {
            true => (it.name.clone(), Standing::Paired(it.public_key)),
            false => (it.name.clone(), Standing::Listed(it.public_key)),
        });
        let invited = pairing::invited(&mut self.database, system::now()).await?.into_iter();
        Ok(enrolled
            .chain(invited.map(|(name, until)| (name, Standing::InvitedUntil(until))))
            .collect())
    }

    /// Ends the name's invitation, its pairing and its entry in the file, whichever it has.
    pub async fn revoke(&mut self, name: &str) -> Result<()> {
        // The invitation first, or it could be used in between.
        let was_invited = pairing::withdraw(&mut self.database, name).await?;
        let was_paired = pairing::revoke(&mut self.database, name, system::now()).await?;
        match SettingsFile(&self.config).remove_operator(name) {
            Err(error) if was_paired => {
                Err(Code::Settings
                    .because(format!("the pairing of {name} is revoked, but {error}")))
            }
            Ok(false) if !was_invited && !was_paired => {
                Err(Code::NotFound.because(format!("there is no operator named {name}")))
            }
            removed => removed.map(drop),
        }
    }

    async fn settings(&mut self) -> Result<Settings> {
        Ok(Settings::load(&self.config)?.with_paired(pairing::operators(&mut self.database).await?))
    }
}
