//! The one writer. Jobs that arrive while a commit is under way share the next one.

use std::fs::File;
use std::sync::Arc;

use countersign_client::system;
use countersign_core::SigningKey;
use countersign_core::audit::Head;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot, watch};

use super::news::News;
use super::sql::{Connection, Readers};
use super::{Location, Tx, log};
use crate::{Code, Error, Result, Settings};

const MAX_JOBS_PER_COMMIT: usize = 256;

/// Tells a job's caller how the commit went.
type Answer = Box<dyn FnOnce(Result<()>) + Send>;
/// Gets the transaction, or why there is none. Gives the failure, if any, that spoils all of it.
type Job =
    Box<dyn for<'a> FnOnce(Result<&'a mut Tx>) -> BoxFuture<'a, (Answer, Result<()>)> + Send>;

enum Message {
    Job(Job),
    Close,
}

pub struct Store {
    messages: mpsc::UnboundedSender<Message>,
    location: Location,
    readers: Readers,
    news: Arc<News>,
    /// Never changes. The writer drops its end last of all.
    running: watch::Receiver<()>,
    pub(super) indexing: tokio::sync::Mutex<()>,
}

impl Store {
    pub(super) async fn start(
        mut connection: Connection,
        location: Location,
        key: SigningKey,
        settings: watch::Receiver<Arc<Settings>>,
        lock: Option<File>,
    ) -> Result<Self> {
        let news = Arc::new(News::new(log::last_head(&mut connection).await?));
        let readers = location.readers();
        let following = match &readers {
            Readers::Sqlite(_) => None,
            Readers::Postgres(pool) => Some(tokio::spawn(news.clone().follow(pool.clone()))),
        };
        let (messages, inbox) = mpsc::unbounded_channel();
        let (still_running, running) = watch::channel(());
        let tx = Tx::new(connection, location.clone(), key, news.clone(), settings);
        let heard = news.clone();
        tokio::spawn(async move {
            Writer { tx, inbox }.run().await;
            following.inspect(|task| task.abort());
            heard.end();
            drop((lock, still_running));
        });
        Ok(Self { messages, location, readers, news, running, indexing: Default::default() })
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The name of this process among those that share the database.
    pub fn process(&self) -> &str {
        &self.news.sender
    }

    /// Fails from the moment that the database is found to be an older copy.
    pub fn check_nothing_lost(&self) -> Result<()> {
        self.news.check_nothing_lost()
    }

    pub fn readers(&self) -> &Readers {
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
                let result = async { job(tx?).await }.await;
                let spoiled = result.as_ref().err().filter(|error| error.code == Code::Storage);
                let soundness = spoiled.cloned().map_or(Ok(()), Err);
                let answer: Answer = Box::new(move |commit| drop(sender.send(commit.and(result))));
                (answer, soundness)
            })
        });
        self.messages.send(Message::Job(job)).map_err(|_| closed())?;
        receiver.await.map_err(|_| closed())?.inspect_err(|error| self.news.note_failure(error))
    }

    /// Why the last write that failed did so.
    pub fn failures(&self) -> watch::Receiver<Option<Error>> {
        self.news.failures()
    }

    /// Changes with each commit that adds to the log, in any process.
    pub fn heads(&self) -> watch::Receiver<Head> {
        self.news.heads()
    }

    /// Fires at the action's next change. Subscribe first and read after, so that none is missed.
    pub fn watch(&self, action: &str) -> watch::Receiver<()> {
        self.news.watch(action)
    }

    pub async fn close(&self) {
        self.readers.close().await;
        let _ = self.messages.send(Message::Close);
        let _ = self.running.clone().changed().await;
    }
}

fn closed() -> Error {
    Code::Storage.because("the gate cannot write to its database now")
}

struct Writer {
    tx: Tx,
    inbox: mpsc::UnboundedReceiver<Message>,
}

impl Writer {
    async fn run(mut self) {
        while let Some(first) = self.next_job().await {
            let mut answers = Vec::new();
            let commit = self.commit(first, &mut answers).await;
            if let Err(error) = &commit {
                tracing::error!("{error}");
                self.tx.roll_back().await;
                if error.is_locked {
                    self.turn_away_waiting(error, &mut answers).await;
                }
            }
            answers.into_iter().for_each(|answer| answer(commit.clone()));
        }
        self.tx.close().await;
    }

    /// Or each would wait for the lock in turn, and the last would hear of it only after minutes.
    async fn turn_away_waiting(&mut self, error: &Error, answers: &mut Vec<Answer>) {
        while let Ok(message) = self.inbox.try_recv() {
            match message {
                Message::Job(job) => answers.push(job(Err(error.clone())).await.0),
                Message::Close => self.inbox.close(),
            }
        }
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
        let begun = self.tx.take_turn().await;
        let mut next = Some(first);
        while let Some(job) = next.take() {
            self.tx.now = system::now();
            let (answer, soundness) = job(begun.clone().map(|()| &mut self.tx)).await;
            answers.push(answer);
            // Without a database, all who wait hear so at once and not after one try each.
            if begun.is_ok() {
                soundness?;
            }
            if answers.len() < MAX_JOBS_PER_COMMIT {
                match self.inbox.try_recv() {
                    Ok(Message::Job(job)) => next = Some(job),
                    Ok(Message::Close) => self.inbox.close(),
                    Err(_) => {}
                }
            }
        }
        begun?;
        self.tx.commit().await
    }
}
