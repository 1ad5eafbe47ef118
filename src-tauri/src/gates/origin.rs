//! What can be read from one gate, wherever it runs. Ids come and go as the window knows them.

use std::sync::Arc;

use countersign_core::Action;
use countersign_core::api::{ActionPage, Detail, Problem};
use countersign_core::audit::Entry;
use countersign_core::policy::Considered;
use countersign_gate::replica::Replica;
use countersign_gate::{Gate, Group, Query};

use super::{Hold, Remote, own_id};
use crate::problem::Result;

const ROWS_PER_READ: u32 = 1000;

#[derive(Clone)]
pub enum Origin {
    Local { gate: Gate, operator: String },
    Remote { replica: Replica, remote: Arc<Remote> },
}

/// A gate and a replica have these methods alike, but no trait in common.
macro_rules! read {
    ($origin:ident.$method:ident($($argument:expr),*)) => {
        match $origin {
            Self::Local { gate, .. } => gate.$method($($argument),*).await.map_err(Problem::from),
            Self::Remote { replica, .. } => replica.$method($($argument),*).await,
        }
    };
}

impl Origin {
    /// For what only the embedded gate offers.
    pub fn local(&self) -> Option<&Gate> {
        match self {
            Self::Local { gate, .. } => Some(gate),
            Self::Remote { .. } => None,
        }
    }

    fn remote(&self) -> Option<&Remote> {
        match self {
            Self::Local { .. } => None,
            Self::Remote { remote, .. } => Some(remote),
        }
    }

    /// `None` for the embedded gate.
    pub fn name(&self) -> Option<&str> {
        self.remote().map(Remote::name)
    }

    /// The name that this desktop's operator has there.
    pub fn operator(&self) -> &str {
        match self {
            Self::Local { operator, .. } => operator,
            Self::Remote { remote, .. } => &remote.paired.operator,
        }
    }

    pub fn hold(&self, id: &str) -> Option<Hold> {
        self.remote()?.hold(id)
    }

    /// The window's id for the action that this gate calls `own`.
    pub fn qualify(&self, own: &str) -> String {
        self.remote().map_or_else(|| own.to_owned(), |remote| remote.qualify(own))
    }

    fn adopt(&self, action: Action) -> Action {
        match self.remote() {
            Some(remote) => remote.adopt(action),
            None => action,
        }
    }

    pub async fn list(&self, query: &Query) -> Result<Vec<Action>> {
        Ok(self.page(query).await?.actions)
    }

    async fn page(&self, query: &Query) -> Result<ActionPage> {
        let ActionPage { actions, next } = read!(self.list(query))?;
        Ok(ActionPage { actions: actions.into_iter().map(|it| self.adopt(it)).collect(), next })
    }

    /// Gives `visit` all that `query` lists, a page at a time.
    pub async fn each(
        &self,
        query: Query,
        mut visit: impl FnMut(Action) -> Result<()>,
    ) -> Result<()> {
        let mut query = Query { limit: ROWS_PER_READ, ..query };
        loop {
            let page = self.page(&query).await?;
            page.actions.into_iter().try_for_each(&mut visit)?;
            query.after = page.next;
            if query.after.is_none() {
                return Ok(());
            }
        }
    }

    pub async fn count(&self, query: &Query) -> Result<u64> {
        read!(self.count(query))
    }

    pub async fn count_to(&self, query: &Query, most: u32) -> Result<u32> {
        read!(self.count_to(query, most))
    }

    pub async fn groups(&self, query: &Query) -> Result<Vec<Group>> {
        read!(self.groups(query))
    }

    pub async fn position(&self, query: &Query, id: &str) -> Result<Option<u32>> {
        read!(self.position(query, own_id(id)))
    }

    pub async fn known_agents(&self) -> Result<Vec<String>> {
        read!(self.known_agents())
    }

    pub async fn action(&self, id: &str) -> Result<Action> {
        Ok(self.adopt(read!(self.action(own_id(id)))?))
    }

    pub async fn detail(&self, id: &str) -> Result<Detail> {
        let detail = read!(self.detail(own_id(id)))?;
        let overlaps = detail.overlaps.into_iter().map(|other| self.adopt(other)).collect();
        Ok(Detail { action: self.adopt(detail.action), overlaps, ..detail })
    }

    pub async fn timeline(&self, id: &str) -> Result<Vec<Entry>> {
        read!(self.timeline(own_id(id)))
    }

    pub async fn considered(&self, id: &str) -> Result<Vec<Considered>> {
        read!(self.considered(own_id(id)))
    }
}
