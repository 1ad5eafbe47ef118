//! What an operator reads: lists, one action in detail, and the stream of changes.

use countersign_client::system;
use countersign_core::api::{ActionPage, Change, Detail};
use countersign_core::audit::{Entry, Head};
use countersign_core::{Action, Canonical, Flag, State};
use tokio::sync::watch;

use crate::store::actions::{self, Stored};
use crate::{Code, Gate, Group, Query, Result, blocking, effects, store};

impl Gate {
    pub async fn list(&self, query: &Query) -> Result<ActionPage> {
        self.0.store.list(query).await
    }

    pub async fn count(&self, query: &Query) -> Result<u64> {
        self.0.store.count(query).await
    }

    /// Counts no further than `most`, which costs the same however long the history is.
    pub async fn count_to(&self, query: &Query, most: u32) -> Result<u32> {
        self.0.store.count_to(query, most).await
    }

    /// The offset at which `query` lists this action, if it does.
    pub async fn position(&self, query: &Query, id: &str) -> Result<Option<u32>> {
        self.0.store.position(query, id).await
    }

    /// Every agent that has ever staged an action, revoked ones too.
    pub async fn known_agents(&self) -> Result<Vec<String>> {
        self.0.store.agents().await
    }

    /// How the actions of `query` divide by agent and session, in [`crate::Order::Grouped`].
    pub async fn groups(&self, query: &Query) -> Result<Vec<Group>> {
        self.0.store.groups(query).await
    }

    pub async fn timeline(&self, id: &str) -> Result<Vec<Entry>> {
        store::log::timeline(self.0.store.readers(), id).await
    }

    pub async fn action(&self, id: &str) -> Result<Action> {
        let readers = self.0.store.readers();
        let action = actions::find(readers, id).await?;
        if !action.standing().is_overdue(system::now()) {
            return Ok(action);
        }
        self.expire(vec![action.id]).await?;
        actions::find(readers, id).await
    }

    pub async fn detail(&self, id: &str) -> Result<Detail> {
        let store = &self.0.store;
        let (Stored { mut action, canonical, site, .. }, before, overlaps) = tokio::try_join!(
            actions::stored(store.readers(), id),
            actions::before(store.readers(), id),
            store.overlaps(id)
        )?;
        action.flags.extend((!overlaps.is_empty()).then_some(Flag::Overlap));
        let flagged = match action.findings.is_empty() {
            true => Vec::new(),
            false => store::flagged::passages(store.readers(), id).await?,
        };
        let can_look = action.state == State::Staged && self.be_at(site.as_ref()).await.is_ok();
        let scope = self.scope(&action.agent).ok().filter(|_| can_look);
        blocking(move || {
            let canonical = Canonical::from_text(canonical);
            if canonical.hash() != action.hash {
                return Err(Code::Tampered.because("the stored action no longer matches its hash"));
            }
            let target_moved = scope.is_some_and(|scope| effects::has_moved(&canonical, &scope));
            Ok(Detail { action, canonical, before, overlaps, target_moved, flagged })
        })
        .await
    }

    /// Every change after the audit entry `after`, in order, then each new one as it is committed.
    pub fn changes(&self, after: u64) -> Changes {
        Changes { gate: self.clone(), heads: self.0.store.heads(), after }
    }
}

pub struct Changes {
    gate: Gate,
    heads: watch::Receiver<Head>,
    after: u64,
}

impl Changes {
    /// Waits for at least one. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<Vec<Change>> {
        loop {
            let after = self.after;
            let head = self.heads.wait_for(|head| head.seq > after).await.map(|head| head.seq);
            let head = head.map_err(|_| Code::Storage.because("the gate has closed"))?;
            let changes = self.gate.0.store.changes(after).await?;
            self.after = changes.last().map_or(head, |last| last.seq);
            if !changes.is_empty() {
                return Ok(changes);
            }
        }
    }
}
