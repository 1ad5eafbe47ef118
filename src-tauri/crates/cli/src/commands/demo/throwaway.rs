//! A real gate in a temporary folder, with a key that is made for it and never saved.

use std::net::Ipv4Addr;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::PublicKey;
use countersign_gate::http::{self, Routes};
use countersign_gate::{Gate, OperatorSettings, Options, Settings, Source};
use tempfile::TempDir;

pub struct Throwaway {
    pub gate: Gate,
    pub signer: Signer,
    pub home: Home,
    pub folder: TempDir,
}

impl Throwaway {
    pub async fn open() -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new().prefix("countersign-demo-").tempdir()?;
        let home = Home::at(folder.path().join("home"));
        let signer = Signer { name: "you".to_owned(), key: system::new_key() };
        let gate =
            Gate::open(Options::new(home.clone(), Source::Signed(operator(&signer)))).await?;
        Ok(Self { gate, signer, home, folder })
    }

    pub fn signers(&self) -> [PublicKey; 2] {
        [self.signer.key.public(), self.gate.info().public_key]
    }

    /// Gives the gate's URL, and the future that serves it.
    pub async fn start(
        &self,
        grant: impl FnOnce(&mut Settings),
        policy: &str,
    ) -> anyhow::Result<(String, impl Future<Output = anyhow::Result<()>>)> {
        let mut settings =
            Settings { operators: vec![operator(&self.signer)], ..Settings::default() };
        grant(&mut settings);
        self.gate.edit_settings(&self.signer, |empty| *empty = settings).await?;
        self.gate.save_policy(&self.signer, policy.into()).await?;
        let listener = http::bind((Ipv4Addr::LOCALHOST, 0).into()).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let serving =
            http::serve(self.gate.clone(), listener, Routes::Agent, std::future::pending());
        Ok((url, async { Ok(serving.await?) }))
    }
}

fn operator(signer: &Signer) -> OperatorSettings {
    OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() }
}
