//! The one writer. Jobs that arrive while a commit is under way share the next one.

use std::collections::HashMap;
use std::fs::File;
use std::sync::{Arc, Mutex, PoisonError};

use countersign_client::system;
use countersign_core::SigningKey;
use countersign_core::audit::Head;
use futures_util::future::BoxFuture;
use sqlx::{SqliteConnection, SqlitePool};
use tokio::sync::{mpsc, oneshot, watch};

use super::{Tx, log};
use crate::monitor::Logged;
use crate::{Code, Error, Result, Settings};

const MAX_JOBS_PER_COMMIT: usize = 256;

/// Tells a job's caller how the commit went.
type Answer = Box<dyn FnOnce(Result<()>) + Send>;
/// Gives the failure, if any, that spoils the whole transaction.
type Job = Box<dyn for<'a> FnOnce(&'a mut Tx) -> BoxFuture<'a, (Answer, Result<()>)> + Send>;

enum Message {
    Job(Job),
    Close,
}

type Waiters = Arc<Mutex<HashMap<String, watch::Sender<()>>>>;

pub struct Store {
    messages: mpsc::UnboundedSender<Message>,
    readers: SqlitePool,
    heads: watch::Receiver<Head>,
    waiters: Waiters,
    pub(super) indexing: tokio::sync::Mutex<()>,
}

impl Store {
    pub(super) async fn start(
        mut connection: SqliteConnection,
        readers: SqlitePool,
        key: SigningKey,
        settings: watch::Receiver<Arc<Settings>>,
        lock: File,
    ) -> Result<Self> {
        let head = log::last_head(&mut connection).await?;
        let (messages, inbox) = mpsc::unbounded_channel();
        let (published, heads) = watch::channel(head);
        let waiters = Waiters::default();
        let tx = Tx::new(connection, key, head, settings);
        tokio::spawn(Writer { tx, inbox, published, waiters: waiters.clone() }.run(lock));
        Ok(Self { messages, readers, heads, waiters, indexing: Default::default() })
    }

    pub fn readers(&self) -> &SqlitePool {
        &self.readers
    }

    /// Runs `job` and returns once what it wrote is durable. It runs even if the caller goes away.
    ///
    /// Only a [`Code::Storage`] error rolls back. Any other is a refusal, and what the job wrote
    /// before refusing is kept.
    pub async fn write<T: Send + 'static>(
        &self,
        job: impl for<'a> FnOnce(&'a mut Tx) -> BoxFuture<'a, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        let job: Job = Box::new(move |tx| {
            Box::pin(async move {
                let result = job(tx).await;
                let spoiled = result.as_ref().err().filter(|error| error.code == Code::Storage);
                let soundness = spoiled.cloned().map_or(Ok(()), Err);
                let answer: Answer = Box::new(move |commit| drop(sender.send(commit.and(result))));
                (answer, soundness)
            })
        });
        self.messages.send(Message::Job(job)).map_err(|_| closed())?;
        receiver.await.map_err(|_| closed())?
    }

    /// Changes with each commit.
    pub fn heads(&self) -> watch::Receiver<Head> {
        self.heads.clone()
    }

    /// Fires at the action's next change. Subscribe first and read after, so that none is missed.
    pub fn watch(&self, action: &str) -> watch::Receiver<()> {
        let mut waiters = self.waiters.lock().unwrap_or_else(PoisonError::into_inner);
        // Dropping abandoned entries only when the map would grow keeps this constant on average.
        if waiters.len() == waiters.capacity() {
            waiters.retain(|_, waiter| !waiter.is_closed());
        }
        waiters.entry(action.to_owned()).or_default().subscribe()
    }

    pub async fn close(&self) {
        self.readers.close().await;
        let _ = self.messages.send(Message::Close);
        // The writer drops its end last of all.
        let mut heads = self.heads();
        while heads.changed().await.is_ok() {}
    }
}

fn closed() -> Error {
    Code::Storage.because("the gate cannot write to its database now")
}

struct Writer {
    tx: Tx,
    inbox: mpsc::UnboundedReceiver<Message>,
    published: watch::Sender<Head>,
    waiters: Waiters,
}

impl Writer {
    async fn run(mut self, lock: File) {
        while let Some(first) = self.next_job().await {
            let mut answers = Vec::new();
            let commit = self.commit(first, &mut answers).await;
            match &commit {
                Ok(()) => self.publish(),
                Err(error) => self.roll_back(error).await,
            }
            answers.into_iter().for_each(|answer| answer(commit.clone()));
        }
        self.tx.close().await;
        drop(lock);
    }

    async fn next_job(&mut self) -> Option<Job> {
        loop {
            match self.inbox.recv().await? {
                Message::Job(job) => return Some(job),
                Message::Close => self.inbox.close(),
            }
        }
    }

    async fn commit(&mut self, first: Job, answers: &mut Vec<Answer>) -> Result<()> {
        let mut next = Some(first);
        while let Some(job) = next.take() {
            self.tx.now = system::now();
            let (answer, soundness) = job(&mut self.tx).await;
            answers.push(answer);
            soundness?;
            if answers.len() < MAX_JOBS_PER_COMMIT {
                match self.inbox.try_recv() {
                    Ok(Message::Job(job)) => next = Some(job),
                    Ok(Message::Close) => self.inbox.close(),
                    Err(_) => {}
                }
            }
        }
        self.tx.commit().await
    }

    fn publish(&mut self) {
        self.tx.logged.drain(..).for_each(Logged::report);
        let head = self.tx.head;
        self.published.send_if_modified(|known| std::mem::replace(known, head) != head);
        let mut waiters = self.waiters.lock().unwrap_or_else(PoisonError::into_inner);
        for action in self.tx.changed.drain(..) {
            // Dropping the sender wakes every receiver.
            waiters.remove(&action);
        }
    }

    async fn roll_back(&mut self, error: &Error) {
        tracing::error!("{error}");
        let committed = *self.published.borrow();
        self.tx.roll_back(committed).await;
    }
}
