//! What an agent learns from backends: their operations, and reads, which feed provenance.

use std::time::Duration;

use countersign_core::backend::{Access, Call, Offer, Operation, ReadReply, ReadRequest, Reading};
use countersign_core::reply::Status;
use countersign_core::text;
use countersign_preview::kinds::backend_call;
use futures_util::future::join_all;

use super::CATALOG_LIFE;
use crate::scope::Scope;
use crate::staging::check_session;
use crate::store::provenance::Reader;
use crate::untrusted::screen_error;
use crate::{Code, Gate, HandedOver, Result};

/// So that one slow backend does not hold up a list of everything else.
const PATIENCE_WITH_LIST: Duration = Duration::from_secs(5);

impl Gate {
    /// The backends and operations in the agent's scope.
    pub async fn backends(&self, agent: &str) -> Result<Vec<Offer>> {
        let scope = &self.scope(agent)?;
        let offer = async |name: &str| {
            let listed = scope.operations(name).await.map_err(screen_error);
            let problem = listed.as_ref().err().map(ToString::to_string);
            Offer { name: name.to_owned(), operations: listed.unwrap_or_default(), problem }
        };
        Ok(join_all(Vec::from_iter(scope.backend_names().map(offer))).await)
    }

    pub async fn read_backend(
        &self,
        agent: &str,
        name: &str,
        ReadRequest { operation, input, session }: ReadRequest,
    ) -> Result<ReadReply> {
        check_session(session.as_deref())?;
        let (scope, call) = (self.scope(agent)?, Call { operation, input });
        if scope.settings.backend(name).is_none() {
            let (name, known) = (text::clip(name, 80), Vec::from_iter(scope.backend_names()));
            return Err(Code::NotFound.because(format!(
                "there is no backend {name:?}; the backends are [{}]",
                known.join(", ")
            )));
        }
        let backend = scope.backend_for(name, &call, Access::Read).await.map_err(screen_error)?;
        let reading = backend.client(self).await?.read(&call).await;
        let Reading { facts, untrusted, ids, full_ids } =
            reading.map_err(|it| screen_error(backend.error(&it)))?;

        let source = format!("{} {}", backend_call::kind(name, &call.operation), call.input);
        let HandedOver { text: untrusted, findings } =
            self.hand_over(agent, session.as_deref(), &source, untrusted).await?;
        let reader = Reader::new(agent, session.as_deref(), name);
        self.0.store.remember_read(reader, ids, full_ids).await?;
        Ok(ReadReply { status: Status::Ok, facts, untrusted, findings })
    }
}

impl Scope {
    /// While a backend is down it keeps the operations that it last had.
    pub(crate) async fn operations(&self, name: &str) -> Result<Vec<Operation>> {
        let backend = self.backend(name).await?;
        let listing = backend.catalog(&self.gate, CATALOG_LIFE);
        let listed = tokio::time::timeout(PATIENCE_WITH_LIST, listing).await.unwrap_or_else(|_| {
            Err(Code::TargetUnreachable.because(format!("the backend {name} is slow to answer")))
        });
        let catalog = listed.or_else(|error| backend.last_catalog().ok_or(error))?;
        let operations = catalog.entries().iter().map(|entry| &entry.operation);
        let allowed =
            |it: &&Operation| self.allow_kind(&backend_call::kind(name, &it.name)).is_ok();
        Ok(operations.filter(allowed).cloned().collect())
    }
}
