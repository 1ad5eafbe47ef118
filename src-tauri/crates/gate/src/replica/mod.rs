//! A remote gate as its operator's machine knows it: a local copy that keeps itself in step.
//!
//! Lists are always read from the copy. Nothing that the gate sends is taken on trust.

mod cards;
mod decisions;
mod engine;
mod scrutiny;
mod status;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign_client::operator::Operator;
use countersign_core::api::{ActionPage, Change, GateInfo, Problem};
use countersign_core::audit::Head;
use countersign_core::{Action, Time};
use engine::{Command, Engine};
pub use status::{Link, Status};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;

use crate::store::actions;
use crate::store::cache::Cache;
use crate::{Code, Group, Query};

pub type Result<T> = std::result::Result<T, Problem>;

/// How long a caller is kept waiting for the copy to show what the gate has just said.
const CATCHING_UP: Duration = Duration::from_secs(3);

/// Syncing stops when it is closed, or when the last clone is dropped.
#[derive(Clone)]
pub struct Replica {
    shared: Arc<Shared>,
    commands: mpsc::UnboundedSender<Command>,
    closed: watch::Sender<bool>,
}

struct Shared {
    cache: Cache,
    reader: Operator,
    status: watch::Sender<Status>,
    progress: watch::Sender<Progress>,
    /// The actions with a mark on its way, or lost.
    deciding: Mutex<HashSet<String>>,
}

#[derive(Clone, Copy)]
struct Progress {
    head: Head,
    /// Counts the times that the copy was thrown away.
    generation: u64,
    /// By the gate's clock, when the copy was last whole.
    whole_at: Option<Time>,
}

impl Replica {
    /// Needs no network. `file` is created readable by its owner alone.
    pub async fn open(file: &Path, reader: Operator) -> Result<Self> {
        let cache = Cache::open(file).await?;
        let cursor = cache.cursor().await?;
        if cursor.as_ref().is_some_and(|cursor| cursor.gate != reader.gate().id) {
            cache.store().close().await;
            let cause = format!("{} is the copy of another gate", file.display());
            return Err(Code::Storage.because(cause).into());
        }
        let (head, as_of) = cursor.map_or((Head::EMPTY, None), |it| (it.head, it.as_of));
        let shared = Arc::new(Shared {
            cache,
            reader,
            status: watch::Sender::new(Status::connecting(as_of)),
            progress: watch::Sender::new(Progress { head, generation: 0, whole_at: None }),
            deciding: Mutex::default(),
        });
        let (commands, inbox) = mpsc::unbounded_channel();
        let replica = Self { shared: shared.clone(), commands, closed: watch::Sender::new(false) };
        replica.resume_finding_out().await?;
        replica.spawn(Engine::new(shared.clone(), inbox).run());
        replica.spawn(cards::fetch_ahead(shared));
        Ok(replica)
    }

    pub async fn close(&self) {
        self.closed.send_replace(true);
        self.closed.closed().await;
        self.shared.cache.store().close().await;
    }

    pub fn info(&self) -> &GateInfo {
        self.shared.reader.gate()
    }

    /// The last entry of the gate's audit log that was checked.
    pub fn head(&self) -> Head {
        self.shared.progress.borrow().head
    }

    pub fn watch_status(&self) -> watch::Receiver<Status> {
        self.shared.status.subscribe()
    }

    /// Connects afresh now, without waiting for the next try.
    pub fn reconnect(&self) {
        let _ = self.commands.send(Command::Reconnect);
    }

    /// Gives up the remembered log, and the copy with it, for the log that the gate now has.
    pub async fn accept_new_log(&self) -> Result<()> {
        let (done, outcome) = oneshot::channel();
        self.commands.send(Command::AcceptNewLog(done)).map_err(|_| closed())?;
        outcome.await.map_err(|_| closed())?
    }

    pub async fn list(&self, query: &Query) -> Result<ActionPage> {
        Ok(self.shared.cache.store().list(query).await?)
    }

    pub async fn count(&self, query: &Query) -> Result<u64> {
        Ok(self.shared.cache.store().count(query).await?)
    }

    pub async fn count_to(&self, query: &Query, most: u32) -> Result<u32> {
        Ok(self.shared.cache.store().count_to(query, most).await?)
    }

    pub async fn position(&self, query: &Query, id: &str) -> Result<Option<u32>> {
        Ok(self.shared.cache.store().position(query, id).await?)
    }

    pub async fn known_agents(&self) -> Result<Vec<String>> {
        Ok(self.shared.cache.store().agents().await?)
    }

    pub async fn groups(&self, query: &Query) -> Result<Vec<Group>> {
        Ok(self.shared.cache.store().groups(query).await?)
    }

    /// Waits a moment for one that the gate has only just made, such as an edit.
    pub async fn action(&self, id: &str) -> Result<Action> {
        if self.shared.is_live() {
            let _ = tokio::time::timeout(CATCHING_UP, self.shared.until(id, |_| true)).await;
        }
        self.shared.action(id).await
    }

    /// Each action that has changed after the audit entry `after`, then each that changes.
    pub fn changes(&self, after: u64) -> Changes {
        let progress = self.shared.progress.subscribe();
        let generation = progress.borrow().generation;
        Changes { replica: self.clone(), progress, generation, after }
    }

    /// Gives `None` if the replica is closed first.
    fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<Option<T>> {
        let mut closed = self.closed.subscribe();
        tokio::spawn(async move {
            tokio::select! {
                done = work => Some(done),
                _ = closed.wait_for(|closed| *closed) => None,
            }
        })
    }
}

impl Shared {
    fn is_live(&self) -> bool {
        self.status.borrow().link == Link::Live
    }

    async fn action(&self, id: &str) -> Result<Action> {
        Ok(actions::find(self.cache.store().readers(), id).await?)
    }

    /// Waits until the copy holds the action, and holds it as wanted.
    async fn until(&self, id: &str, wanted: impl Fn(&Action) -> bool) {
        let mut progress = self.progress.subscribe();
        while !self.action(id).await.is_ok_and(|action| wanted(&action)) {
            let _ = progress.changed().await;
        }
    }
}

pub struct Changes {
    replica: Replica,
    progress: watch::Receiver<Progress>,
    generation: u64,
    after: u64,
}

impl Changes {
    /// Waits for at least one, or gives none when the copy was thrown away. Dropping the future
    /// loses none.
    pub async fn next(&mut self) -> Result<Vec<Change>> {
        let mut is_closed = self.replica.closed.subscribe();
        loop {
            let (generation, after) = (self.generation, self.after);
            let moved = |now: &Progress| now.generation != generation || now.head.seq > after;
            let now = tokio::select! {
                Ok(now) = self.progress.wait_for(moved) => *now,
                _ = is_closed.wait_for(|closed| *closed) => return Err(closed()),
            };
            if now.generation != generation {
                (self.generation, self.after) = (now.generation, 0);
                return Ok(Vec::new());
            }
            let (rows, end) = self.replica.shared.cache.store().rows(after, now.head.seq).await?;
            self.after = end;
            if !rows.is_empty() {
                let changes =
                    rows.into_iter().map(|it| Change { seq: it.changed_seq, action: it.action });
                return Ok(changes.collect());
            }
        }
    }
}

fn problem(code: &str, message: impl Display) -> Problem {
    Problem { code: code.to_owned(), message: message.to_string() }
}

fn closed() -> Problem {
    problem("unreachable", "this gate is no longer being synced")
}
