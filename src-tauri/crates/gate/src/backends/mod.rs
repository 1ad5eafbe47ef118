//! The business systems in the settings: what each offers, and how the gate reaches it.
//!
//! [`reads`] serves agents' reads, and [`vetting`] holds a change to guardrails and provenance.
//! The change itself is an effect like any other. [`check`] tests a backend, with no gate.

mod caller;
mod catalog;
mod check;
mod client;
mod reads;
pub(crate) mod vetting;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use countersign_core::backend::{Access, Call, Described};
use countersign_core::text;
use countersign_preview::RequestError;
use countersign_preview::kinds::backend_call;

pub(crate) use self::caller::Caller;
use self::catalog::Catalog;
pub use self::check::{Grade, Remark, check};
pub(crate) use self::client::Failure;
use crate::scope::Scope;
use crate::{BackendSettings, Code, Error, Gate, Result, blocking};

const CATALOG_LIFE: Duration = Duration::from_secs(30);
/// For one that lacks the operation which is asked for.
const DOUBTED_CATALOG_LIFE: Duration = Duration::from_secs(1);

/// By name. Nothing here is truth: it only saves calls.
#[derive(Default)]
pub(crate) struct Backends(Mutex<HashMap<String, Arc<Backend>>>);

pub(crate) struct Backend {
    settings: BackendSettings,
    caller: Caller,
    catalog: Mutex<Option<(Instant, Arc<Catalog>)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scope {
    pub(crate) async fn backend(&self, name: &str) -> Result<Arc<Backend>> {
        let settings = self.settings.backend(name).ok_or_else(|| {
            Code::OutOfScope.because(format!("the backend {name} is no longer in the settings"))
        })?;
        if let Some(path) = settings.csv.clone() {
            let scope = self.clone();
            blocking(move || scope.allow_list(&path)).await?;
        }
        let known = &self.gate.0.backends.0;
        if let Some(backend) = lock(known).get(name).filter(|it| it.settings == *settings) {
            return Ok(backend.clone());
        }
        let settings = settings.clone();
        let backend = blocking(move || {
            let caller = Caller::new(&settings).map_err(|it| Code::Settings.because(it))?;
            Ok(Arc::new(Backend { settings, caller, catalog: Mutex::default() }))
        });
        let backend = backend.await?;
        let mut known = lock(known);
        known.retain(|name, _| self.settings.backend(name).is_some());
        known.insert(name.to_owned(), backend.clone());
        Ok(backend)
    }

    /// `path` had its links resolved when the settings were loaded. May block.
    fn allow_list(&self, path: &Path) -> Result<()> {
        let why = if self.is_protected(path) {
            "it is among Countersign's own files"
        } else if path.canonicalize().is_ok_and(|real| real != path) {
            "a link now leads from it to another file"
        } else {
            return Ok(());
        };
        let list = path.display();
        Err(Code::TargetUnreachable.because(format!("the list {list} cannot be used: {why}")))
    }

    /// Those of which the agent's kinds could allow something.
    pub(crate) fn backend_names(&self) -> impl Iterator<Item = &str> {
        let names = self.settings.backends.iter().map(|backend| backend.name.as_str());
        names.filter(|name| self.allows_some(&backend_call::kind(name, "")))
    }

    fn operation_names<'a>(&self, backend: &str, of: &'a Catalog, access: Access) -> Vec<&'a str> {
        let is_allowed = |name: &&str| self.allow_kind(&backend_call::kind(backend, name)).is_ok();
        of.names(access).filter(is_allowed).collect()
    }

    /// The backend, if the agent may make this call and the backend takes it.
    pub(crate) async fn backend_for(
        &self,
        name: &str,
        call: &Call,
        access: Access,
    ) -> Result<Arc<Backend>> {
        let operation = text::clip(&call.operation, 80);
        let kind = backend_call::kind(name, &operation);
        if self.settings.backend(name).is_none() {
            return Err(RequestError::UnknownKind(text::clip(&kind, 80)).into());
        }
        self.allow_kind(&kind)?;
        let backend = self.backend(name).await?;
        let mut catalog = backend.catalog(&self.gate, CATALOG_LIFE).await?;
        if catalog.entry(&operation).is_none() {
            catalog = backend.catalog(&self.gate, DOUBTED_CATALOG_LIFE).await?;
        }
        let Some(entry) = catalog.entry(&operation) else {
            let fault = catalog.faults.iter().find(|(faulty, _)| *faulty == operation);
            let known = self.operation_names(name, &catalog, access).join(", ");
            return Err(Code::UnknownKind.because(match fault {
                Some((_, why)) => format!("{kind} cannot be used: {why}"),
                None => format!("the backend {name} has no operation {operation:?}; try [{known}]"),
            }));
        };
        match (entry.operation.access, access) {
            (Access::Read, Access::Write) => Err(format!(
                "{kind} only reads, so there is nothing to stage; use POST /v1/backends/{name}/read"
            )),
            (Access::Write, Access::Read) => Err(format!("{kind} is a change; stage it")),
            _ => entry.check(&call.input),
        }
        .map_err(|why| Code::BadRequest.because(why))?;
        Ok(backend)
    }
}

impl Backend {
    pub async fn client(&self, gate: &Gate) -> Result<Caller> {
        let bearer = match &self.settings.bearer {
            Some(secret) => gate.secret(Some(secret.clone())).await?,
            None => None,
        };
        Ok(self.caller.with_bearer(bearer))
    }

    pub async fn describe(&self, gate: &Gate, call: &Call) -> Result<Described> {
        self.client(gate).await?.describe(call).await.map_err(|failure| self.error(&failure))
    }

    async fn catalog(&self, gate: &Gate, max_age: Duration) -> Result<Arc<Catalog>> {
        if let Some((at, catalog)) = &*lock(&self.catalog)
            && at.elapsed() < max_age
        {
            return Ok(catalog.clone());
        }
        let listed = self.client(gate).await?.operations().await;
        let operations = listed.map_err(|it| Code::TargetUnreachable.because(self.error(&it)))?;
        let catalog = blocking(move || Ok(Arc::new(Catalog::new(operations)))).await?;
        *lock(&self.catalog) = Some((Instant::now(), catalog.clone()));
        Ok(catalog)
    }

    fn last_catalog(&self) -> Option<Arc<Catalog>> {
        lock(&self.catalog).as_ref().map(|(_, catalog)| catalog.clone())
    }

    pub fn error(&self, failure: &Failure) -> Error {
        let is_refusal = matches!(failure, Failure::Refused { .. });
        let code = if is_refusal { Code::BadTarget } else { Code::TargetUnreachable };
        code.because(format!("the backend {} {failure}", self.settings.name))
    }
}
