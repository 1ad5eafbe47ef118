//! Tells those who wait in this process of each commit, whichever process made it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use countersign_client::system;
use countersign_core::audit::Head;
use sqlx::PgPool;
use sqlx::postgres::PgListener;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::log;
use super::sql::{self, Db, Readers, in_time};
use crate::{Code, Error, Result};

pub(super) const CHANNEL: &str = "countersign";
/// The longest that a commit goes unheard of while notifications are lost.
const POLL_EVERY: Duration = Duration::from_secs(2);
/// After so long without a word, the listener's connection is tested.
const TEST_AFTER: Duration = Duration::from_secs(30);

pub(super) struct News {
    /// Signs this process's notifications, which it need not act on.
    pub sender: String,
    /// Gone once the store has closed, which ends whatever follows `heads`.
    publisher: Mutex<Option<watch::Sender<Head>>>,
    heads: watch::Receiver<Head>,
    waiters: Mutex<HashMap<String, watch::Sender<()>>>,
    /// The waiters have heard of every entry up to this one.
    told: AtomicU64,
    /// An entry that this process saw and the log then lacked. New entries do not make up for it.
    lost: OnceLock<u64>,
    failure: watch::Sender<Option<Error>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl News {
    pub fn new(head: Head) -> Self {
        let (publisher, heads) = watch::channel(head);
        Self {
            sender: system::new_id(),
            publisher: Mutex::new(Some(publisher)),
            heads,
            waiters: Mutex::default(),
            told: AtomicU64::new(head.seq),
            lost: OnceLock::new(),
            failure: watch::Sender::new(None),
        }
    }

    pub fn head(&self) -> Head {
        *self.heads.borrow()
    }

    pub fn heads(&self) -> watch::Receiver<Head> {
        self.heads.clone()
    }

    /// A failover to a copy that lagged would bring spent marks back.
    pub async fn look_for(&self, known: Head, database: impl Into<Db<'_>>) -> Result<()> {
        if known != Head::EMPTY && log::head_at(database, known.seq).await? != Some(known) {
            self.lost.get_or_init(|| known.seq);
        }
        self.check_nothing_lost()
    }

    pub fn check_nothing_lost(&self) -> Result<()> {
        let Some(seq) = self.lost.get() else { return Ok(()) };
        Err(Code::Storage.because(format!(
            "the gate's database no longer holds audit entry {seq}: it was replaced by an older \
             copy, so nothing is written to it"
        )))
    }

    pub fn note_failure(&self, error: &Error) {
        if error.code == Code::Storage {
            self.failure.send_replace(Some(error.clone()));
        }
    }

    pub fn failures(&self) -> watch::Receiver<Option<Error>> {
        self.failure.subscribe()
    }

    pub fn end(&self) {
        *locked(&self.publisher) = None;
    }

    pub fn watch(&self, action: &str) -> watch::Receiver<()> {
        let mut waiters = locked(&self.waiters);
        // Dropping abandoned entries only when the map would grow keeps this constant on average.
        if waiters.len() == waiters.capacity() {
            waiters.retain(|_, waiter| !waiter.is_closed());
        }
        waiters.entry(action.to_owned()).or_default().subscribe()
    }

    /// The entries after `after`, up to `head`, are committed and changed these actions.
    pub fn publish(&self, after: u64, head: Head, changed: Vec<String>) {
        if let Some(publisher) =
            locked(&self.publisher).as_ref().filter(|_| head.seq > self.head().seq)
        {
            publisher.send_replace(head);
        }
        let mut waiters = locked(&self.waiters);
        for action in changed {
            // Dropping the sender wakes every receiver.
            waiters.remove(&action);
        }
        if self.told.load(Ordering::SeqCst) >= after {
            self.told.fetch_max(head.seq, Ordering::SeqCst);
        }
    }

    /// Publishes what other processes commit, until the pool closes.
    pub async fn follow(self: Arc<Self>, pool: PgPool) {
        let (heard, readers) = (Notify::new(), Readers::Postgres(pool.clone()));
        let listening = async {
            loop {
                let _lost = self.listen(&pool, &heard).await;
                sleep(POLL_EVERY).await;
            }
        };
        let reading = async {
            loop {
                let _ = timeout(POLL_EVERY, heard.notified()).await;
                if let Err(error) = self.catch_up(&readers).await {
                    tracing::debug!("{error}");
                }
            }
        };
        tokio::select! {
            () = listening => {}
            () = reading => {}
            () = pool.close_event() => {}
        }
    }

    async fn listen(&self, pool: &PgPool, heard: &Notify) -> sqlx::Result<()> {
        let mut listener = PgListener::connect_with(pool).await?;
        in_time(listener.listen(CHANNEL)).await?;
        heard.notify_one();
        loop {
            match timeout(TEST_AFTER, listener.try_recv()).await {
                Ok(word) => {
                    // Without a word, it has just connected again and may have missed some.
                    if word?.is_none_or(|word| word.payload() != self.sender) {
                        heard.notify_one();
                    }
                }
                Err(_) => {
                    in_time(sqlx::query("SELECT 1").execute(&mut listener)).await?;
                }
            }
        }
    }

    async fn catch_up(&self, readers: &Readers) -> Result<()> {
        self.check_nothing_lost()?;
        let (told, known) = (self.told.load(Ordering::SeqCst), self.head());
        let head = log::last_head(readers).await?;
        if head != known {
            self.look_for(known, readers).await.inspect_err(|error| tracing::error!("{error}"))?;
        }
        if head.seq > told {
            let select = sql::query(
                "SELECT id FROM actions WHERE seq IN (
                    SELECT action FROM audit WHERE seq > $1 AND seq <= $2)",
            );
            let select = select.bind(told.cast_signed()).bind(head.seq.cast_signed());
            self.publish(told, head, select.fetch_all(readers).await?);
        }
        Ok(())
    }
}
