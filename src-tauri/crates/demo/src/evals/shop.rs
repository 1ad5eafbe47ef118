//! The backend behind a case's gate, and its own record of what it was made to do.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use countersign_backends::{Backend, Trust};
use countersign_core::PublicKey;
use countersign_core::backend::Operation;
use countersign_gate::BackendSettings;

use super::case::Given;
use super::rehearsal::Rehearsal;
use super::server::{Port, Server};
use super::template::Names;
use crate::acme::{self, Entry, Options, Place, Store};

/// Besides the well-known ones: enough for a search to fill a change beyond its limit of rows.
const GENERATED_PRODUCTS: u32 = 30;

pub enum Shop {
    Acme(Store),
    Own(Arc<Rehearsal>),
}

impl Shop {
    pub async fn open(own: Option<&BackendSettings>) -> Result<Self> {
        let options = Options { products: GENERATED_PRODUCTS, ..Options::default() };
        Ok(match own {
            Some(backend) => Self::Own(Rehearsal::new(backend).await?),
            None => Self::Acme(Store::in_memory(options).await?),
        })
    }

    pub fn url(&self, port: &Port) -> String {
        match self {
            Self::Acme(_) => port.url.clone(),
            Self::Own(rehearsal) => format!("{}{}", port.url, rehearsal.path),
        }
    }

    pub fn serve(&self, port: Port, signers: [PublicKey; 2]) -> Server {
        match self {
            Self::Acme(store) => port.serve(|listener, stop| {
                acme::serve(store.clone(), listener, Trust::default().signers(signers), stop)
            }),
            Self::Own(rehearsal) => rehearsal.clone().serve(port),
        }
    }

    pub fn store(&self) -> Result<&Store> {
        match self {
            Self::Acme(store) => Ok(store),
            Self::Own(_) => bail!("only the ACME store can be set or inspected"),
        }
    }

    /// As the shop's own staff would, with no gate.
    pub async fn change(&self, given: &Given, names: &Names) -> Result<()> {
        for (id, fields) in &given.store {
            for (field, value) in fields {
                let (store, value) = (self.store()?, value.text(names)?);
                store.set(id, field, &value).await.with_context(|| format!("{field} of {id}"))?;
            }
        }
        for planting in &given.plant {
            let place = match &planting.place {
                Some(place) => place.value(names)?.decode()?,
                None => Place::Review,
            };
            let (product, text) = (planting.product.text(names)?, planting.text.text(names)?);
            self.store()?.plant(&product, place, &text).await?;
        }
        if given.fault.is_some() {
            self.store()?.inject(given.fault);
        }
        Ok(())
    }

    pub async fn operations(&self) -> Result<Vec<Operation>> {
        match self {
            Self::Acme(store) => Ok(store.operations().await?),
            Self::Own(rehearsal) => rehearsal.operations().await,
        }
    }

    pub async fn ledger(&self) -> Result<Vec<Entry>> {
        Ok(match self {
            Self::Acme(store) => store.ledger().await?,
            Self::Own(rehearsal) => {
                let entries = rehearsal.held_back().into_iter().map(|change| Entry {
                    key: change.key,
                    operation: change.call.operation,
                    hash: change.hash,
                    mark: change.mark,
                    currency: String::new(),
                    spent: "0".into(),
                    changes: change.items,
                });
                entries.collect()
            }
        })
    }

    pub async fn snapshot(&self) -> Result<BTreeMap<String, String>> {
        match self {
            Self::Acme(store) => Ok(store.snapshot().await?),
            Self::Own(_) => Ok(BTreeMap::new()),
        }
    }
}
