//! The gate's side of sync: batches of what changed, and voiding a mark whose answer was lost.

use std::time::Duration;

use countersign_client::system;
use countersign_core::api::Outage;
use countersign_core::audit::Head;
use countersign_core::feed::{Batch, HEARTBEAT_SECONDS, Voided};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use crate::{Code, Gate, Result};

const MAX_LINES: u64 = 1000;
/// The least time between batches, so that the commits of a burst share one.
const PACE: Duration = Duration::from_millis(15);
const MAX_JTI_BYTES: usize = 255;

pub struct Feed {
    gate: Gate,
    heads: watch::Receiver<Head>,
    outages: watch::Receiver<Vec<Outage>>,
    after: u64,
    /// A first sync has no entry to chain from, so it is spared the lines up to this one.
    unchained_to: u64,
    caught_up_at: Option<Instant>,
}

impl Gate {
    pub(crate) async fn feed(&self, after: u64) -> Result<Feed> {
        Ok(Feed {
            gate: self.clone(),
            heads: self.0.store.heads(),
            outages: self.watch_health(),
            after: after.min(i64::MAX.cast_unsigned()),
            unchained_to: if after == 0 { self.0.store.last_seq().await? } else { 0 },
            caught_up_at: None,
        })
    }

    pub(crate) async fn void(&self, id: String, operator: String, jti: String) -> Result<Voided> {
        if jti.len() > MAX_JTI_BYTES {
            return Err(Code::BadRequest.because(format!("jti is over {MAX_JTI_BYTES} bytes")));
        }
        self.0.store.write(|tx| Box::pin(tx.void(id, operator, jti))).await
    }
}

impl Feed {
    /// Waits for a change, or for the next heartbeat.
    pub async fn next(&mut self) -> Result<Batch> {
        if let Some(caught_up_at) = self.caught_up_at {
            tokio::select! {
                _ = self.heads.changed() => {}
                _ = self.outages.changed() => {}
                () = sleep(Duration::from_secs(HEARTBEAT_SECONDS)) => {}
            }
            sleep_until(caught_up_at + PACE).await;
        }
        self.heads.mark_unchanged();
        let (store, after, now) = (&self.gate.0.store, self.after, system::now());
        // From the database, which another process may have taken further than this one has heard.
        let last = store.last_seq().await?;
        let is_chained = after >= self.unchained_to;
        let reach = if is_chained { last.min(after + MAX_LINES) } else { self.unchained_to };
        let (rows, end) = store.rows(after, reach).await?;
        let log = store.lines_between(if is_chained { after } else { end }, end).await?;
        // A quotation mark inside a value is escaped, so only the field itself can match.
        let has_purged = log.iter().skip(1).any(|line| line.contains(r#""event":"purge""#));
        let purged_through = if has_purged { store.purged_through().await? } else { None };

        let current = end == last;
        self.after = after.max(end);
        self.caught_up_at = current.then(Instant::now);
        let down = self.outages.borrow_and_update().clone();
        Ok(Batch { rows, log, current, now, purged_through, down })
    }
}
