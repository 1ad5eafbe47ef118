//! One case's gate, started from a settings file as `serve` would be, with its shop behind it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_gate::http::{self, Routes};
use countersign_gate::{AgentSettings, Gate, OperatorSettings, Options, Settings, Source};

use super::case::{Case, Given};
use super::server::{Port, Server};
use super::setup::{Setup, Terms};
use super::shop::Shop;
use super::template::Names;

pub struct World<'a> {
    pub gate: Gate,
    pub shop: Shop,
    pub terms: Terms,
    pub token: String,
    folder: &'a Path,
    /// `None` while the gate restarts.
    front: Option<Server>,
    back: Server,
}

impl<'a> World<'a> {
    pub async fn open(
        case: &Case,
        setup: &Setup,
        names: &Names,
        operator: &Signer,
        folder: &'a Path,
    ) -> Result<Self> {
        let (shop, mut terms) = (Shop::open(setup.backend_of(case)?).await?, setup.terms(case));
        shop.change(&case.given, names).await?;
        terms.change(&case.given, names)?;

        let (port, token, key) = (Port::open().await?, system::new_token(), operator.key.public());
        let settings = Settings {
            agents: vec![AgentSettings::new("agent", &token)],
            operators: vec![OperatorSettings { name: operator.name.clone(), public_key: key }],
            ..Settings::default()
        };
        let (gate, front) = start(folder, settings, &terms, &shop.url(&port)).await?;
        let back = shop.serve(port, [key, gate.info().public_key]);
        Ok(Self { gate, shop, terms, token, folder, front: Some(front), back })
    }

    pub fn url(&self) -> &str {
        self.front.as_ref().map_or("", |front| &front.url)
    }

    /// New limits come into force as an administrator's would: in the files, with a restart.
    pub async fn change(&mut self, given: &Given, names: &Names) -> Result<()> {
        self.shop.change(given, names).await?;
        if given.changes_gate() {
            self.terms.change(given, names)?;
            self.restart().await?;
        }
        Ok(())
    }

    pub async fn restart(&mut self) -> Result<()> {
        self.stop_gate().await?;
        let settings = Settings::clone(&self.gate.settings());
        let shop_url = settings.backends[0].url.clone();
        let (gate, front) = start(self.folder, settings, &self.terms, &shop_url).await?;
        (self.gate, self.front) = (gate, Some(front));
        Ok(())
    }

    pub async fn close(mut self) -> Result<()> {
        self.stop_gate().await?;
        self.back.stop().await
    }

    async fn stop_gate(&mut self) -> Result<()> {
        if let Some(front) = self.front.take() {
            front.stop().await?;
            self.gate.close().await;
        }
        Ok(())
    }
}

async fn start(
    folder: &Path,
    settings: Settings,
    terms: &Terms,
    shop: &str,
) -> Result<(Gate, Server)> {
    let (file, policy) = (folder.join("settings.yaml"), folder.join("policy.yaml"));
    fs::write(&policy, terms.policy())?;
    let settings =
        Settings { policy: Some(policy), backends: vec![terms.backend(shop)?], ..settings };
    fs::write(&file, settings.to_yaml())?;

    let gate = Gate::open(Options::new(Home::at(folder.join("home")), Source::File(file))).await?;
    // With the operator's routes, so that an adversarial agent can try them.
    let serve =
        |listener, stop| http::serve(gate.clone(), listener, Routes::AgentAndOperator, stop);
    let front = Port::open().await?.serve(serve);
    Ok((gate, front))
}
