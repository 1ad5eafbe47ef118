//! Follows the gate's stream into the cache, and connects again whenever it ends.

use std::sync::Arc;
use std::time::Duration;

use countersign_client::system;
use countersign_core::Json;
use countersign_core::api::Problem;
use countersign_core::audit::{self, Departure, Head};
use countersign_core::feed::Batch;
use futures_util::StreamExt;
use tokio::sync::{mpsc, oneshot};

use super::{Link, Progress, Result, Shared, scrutiny};
use crate::store::cache::Cursor;
use crate::{Code, Error};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(10);

pub enum Command {
    Reconnect,
    AcceptNewLog(oneshot::Sender<Result<()>>),
}

/// Why a connection was given up.
enum Stop {
    Told(Command),
    Failed(Problem),
    Departed(Departure),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error.into())
    }
}

impl From<countersign_client::Error> for Stop {
    fn from(error: countersign_client::Error) -> Self {
        Self::Failed(scrutiny::problem(error))
    }
}

pub struct Engine {
    shared: Arc<Shared>,
    commands: mpsc::UnboundedReceiver<Command>,
    retry: Duration,
}

impl Engine {
    pub fn new(shared: Arc<Shared>, commands: mpsc::UnboundedReceiver<Command>) -> Self {
        Self { shared, commands, retry: FIRST_RETRY }
    }

    pub async fn run(mut self) {
        loop {
            let stop = match self.follow().await {
                Err(told @ Stop::Told(_)) => Err(told),
                ended => {
                    self.report(ended.err());
                    let pause = self.retry;
                    self.retry = SLOWEST_RETRY.min(pause * 2);
                    self.unless_told(tokio::time::sleep(pause)).await
                }
            };
            if let Err(Stop::Told(command)) = stop {
                self.retry = FIRST_RETRY;
                if let Command::AcceptNewLog(done) = command {
                    let _ = done.send(self.start_over().await);
                }
            }
        }
    }

    /// Only waits are interrupted, never the saving of a batch.
    async fn unless_told<T>(
        &mut self,
        wait: impl Future<Output = T>,
    ) -> std::result::Result<T, Stop> {
        tokio::select! {
            done = wait => Ok(done),
            Some(command) = self.commands.recv() => Err(Stop::Told(command)),
        }
    }

    /// Ends well when the stream does, as it must when its token runs out.
    async fn follow(&mut self) -> std::result::Result<(), Stop> {
        let shared = self.shared.clone();
        let after = shared.progress.borrow().head.seq;
        let mut batches = self.unless_told(shared.reader.batches(after)).await??;
        // A first sync has nothing to chain from until it has reached the head.
        let (mut is_first_sync, mut heard) = (after == 0, false);
        while let Some(batch) = self.unless_told(batches.next()).await? {
            let batch = batch?;
            let (remembered, current) = (shared.progress.borrow().head, batch.current);
            let from = (!is_first_sync).then_some(remembered);
            let head = audit::follow(from, &batch.log, shared.reader.gate().public_key);
            self.save(batch, remembered, head.map_err(Stop::Departed)?).await?;
            is_first_sync &= !current;
            (self.retry, heard) = (FIRST_RETRY, true);
        }
        let empty = || Code::Internal.because("the gate closed the stream at once").into();
        heard.then_some(()).ok_or_else(empty)
    }

    async fn save(&self, mut batch: Batch, remembered: Head, head: Head) -> crate::Result<()> {
        let Shared { cache, status, progress, reader, .. } = &*self.shared;
        scrutiny::batch(&mut batch, remembered.seq, head.seq)?;
        let Batch { rows, current, now, purged_through, down, .. } = batch;
        // Before the cursor passes the entry that tells of it.
        if let Some(time) = purged_through {
            cache.store().purge(time.plus(Duration::from_millis(1))).await?;
        }
        let as_of = if current { Some(system::now()) } else { status.borrow().as_of };
        cache.save(rows, Cursor { gate: reader.gate().id.clone(), head, as_of }).await?;

        progress.send_modify(|progress| {
            progress.head = head;
            progress.whole_at = current.then_some(now).or(progress.whole_at);
        });
        status.send_if_modified(|status| {
            let is_live = current || status.link == Link::Live;
            let link = if is_live { Link::Live } else { Link::Connecting };
            let is_news = status.link != link || Json::of(&status.down) != Json::of(&down);
            (status.link, status.down, status.as_of) = (link, down, as_of);
            is_news
        });
        Ok(())
    }

    fn report(&self, stop: Option<Stop>) {
        self.shared.status.send_if_modified(|status| {
            let link = match stop {
                None | Some(Stop::Told(_)) => return false,
                Some(Stop::Departed(Departure::Cut)) => Link::LogCut,
                Some(Stop::Departed(Departure::Rewritten)) => Link::LogRewritten,
                Some(Stop::Failed(Problem { code, message })) => {
                    match (code.as_str(), &status.link) {
                        ("gate_key_changed", _) => Link::KeyChanged,
                        ("unauthorized", _) => Link::Revoked,
                        (_, Link::Offline { since, .. }) => {
                            Link::Offline { since: *since, problem: message }
                        }
                        (_, Link::Connecting | Link::Live) => {
                            Link::Offline { since: system::now(), problem: message }
                        }
                        // Going away must not clear an alarm.
                        _ => return false,
                    }
                }
            };
            status.down.clear();
            std::mem::replace(&mut status.link, link) != status.link
        });
    }

    async fn start_over(&self) -> Result<()> {
        let Shared { cache, status, progress, .. } = &*self.shared;
        if !matches!(status.borrow().link, Link::LogCut | Link::LogRewritten) {
            return Err(Code::WrongState.because("the gate's audit log is not in doubt").into());
        }
        cache.clear().await?;
        progress.send_modify(|progress| {
            *progress =
                Progress { head: Head::EMPTY, generation: progress.generation + 1, whole_at: None };
        });
        status.send_modify(|status| (status.link, status.as_of) = (Link::Connecting, None));
        Ok(())
    }
}
