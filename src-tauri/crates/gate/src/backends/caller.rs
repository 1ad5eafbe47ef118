//! Makes the protocol's calls to a backend of either sort: over HTTP, or to a list in this process.

use std::time::Duration;

use countersign_backends::csv::CsvList;
use countersign_backends::{Approved, Backend as _, Refusal};
use countersign_core::backend::{
    Application, Applied, Call, Described, Description, Operation, Reading,
};
use secrecy::SecretString;

use super::client::{self, Client, Connections, Failure};
use crate::BackendSettings;

#[derive(Clone)]
pub enum Caller {
    Remote(Client),
    /// It has no port, so only the gate can reach it.
    List(Box<CsvList>, Duration),
}

impl Caller {
    /// With no bearer yet. May block.
    pub fn new(settings: &BackendSettings) -> Result<Self, String> {
        Ok(match settings.csv.clone() {
            Some(path) => {
                let list = CsvList { path, layout: settings.layout.clone() };
                Self::List(list.into(), settings.timeout())
            }
            None => Self::Remote(Client { connections: Connections::new(settings)?, bearer: None }),
        })
    }

    pub fn with_bearer(&self, bearer: Option<SecretString>) -> Self {
        match self.clone() {
            Self::Remote(client) => Self::Remote(Client { bearer, ..client }),
            list => list,
        }
    }

    pub fn bearer(&self) -> &Option<SecretString> {
        match self {
            Self::Remote(client) => &client.bearer,
            Self::List(..) => &None,
        }
    }

    pub fn quote(&self, said: &str) -> String {
        client::quote(said, self.bearer())
    }

    pub async fn operations(&self) -> Result<Vec<Operation>, Failure> {
        match self {
            Self::Remote(client) => client.operations().await,
            Self::List(list, timeout) => within(*timeout, list.operations()).await,
        }
    }

    pub async fn read(&self, call: &Call) -> Result<Reading, Failure> {
        match self {
            Self::Remote(client) => client.read(call).await,
            Self::List(list, timeout) => within(*timeout, list.read(call.clone())).await,
        }
    }

    /// With no `limits` yet.
    pub async fn describe(&self, call: &Call) -> Result<Described, Failure> {
        match self {
            Self::Remote(client) => client.describe(call).await,
            Self::List(list, timeout) => {
                let Description { summary, items, version, facts } =
                    within(*timeout, list.describe(call.clone())).await?;
                let url = list.path.display().to_string();
                Ok(Described { url, summary, items, version, facts, limits: Vec::new() })
            }
        }
    }

    pub async fn apply(&self, application: &Application, key: &str) -> Result<Applied, Failure> {
        match self {
            Self::Remote(client) => client.apply(application, key).await,
            Self::List(list, timeout) => {
                let change = Approved::read(application, key).map_err(failure)?;
                within(*timeout, list.apply(change)).await
            }
        }
    }
}

/// A file on a network drive can be as silent as a server.
async fn within<T>(
    timeout: Duration,
    call: impl Future<Output = Result<T, Refusal>>,
) -> Result<T, Failure> {
    let silent = |_| Failure::Unanswered(format!("gave no answer within {} s", timeout.as_secs()));
    tokio::time::timeout(timeout, call).await.map_err(silent)?.map_err(failure)
}

fn failure(Refusal { status, message, .. }: Refusal) -> Failure {
    let message = client::quote(&message, &None);
    match status.is_client_error() {
        true => Failure::Refused { status, message },
        false => Failure::Unanswered(format!("failed: {message}")),
    }
}
