//! A clock that is set back must not revive what has run out.
//!
//! Expired actions and ended grants are written down as such. A mark is with whoever holds it, so
//! it is judged by the latest time that the gate has seen.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use countersign_client::system;
use countersign_core::Time;
use countersign_core::audit::Record;
use countersign_core::mark::Claims;

use crate::store::Actor;
use crate::{Code, Gate, Result, Settings, Source};

const TICK: Duration = Duration::from_secs(1);
/// A smaller step is an ordinary correction, and not worth an audit entry.
const NOTABLE_MILLIS: i64 = 60_000;

#[derive(Default)]
pub struct Clock {
    latest: AtomicI64,
    latest_since_look: AtomicI64,
}

impl Clock {
    pub fn now(&self) -> Time {
        let now = system::now();
        self.latest.fetch_max(now.millis(), Ordering::Relaxed);
        self.latest_since_look.fetch_max(now.millis(), Ordering::Relaxed);
        now
    }
}

impl Gate {
    /// The desktop rests unless it has a grant that will end.
    pub(crate) fn start_watching_clock(&self) {
        let (shared, mut settings) = (Arc::downgrade(&self.0), self.watch_settings());
        let is_serve = matches!(self.0.source, Source::File(_));
        let matters =
            move |it: &Arc<Settings>| is_serve || it.grants.iter().any(|it| it.until.is_some());
        tokio::spawn(async move {
            while settings.wait_for(matters).await.is_ok() {
                let Some(gate) = Gate::while_open(&shared) else { return };
                if let Err(error) = gate.look_at_clock().await {
                    tracing::warn!("{error}");
                }
                drop(gate);
                tokio::time::sleep(TICK).await;
            }
        });
    }

    /// Logs a jump back, which explains why later entries bear earlier times.
    async fn look_at_clock(&self) -> Result<()> {
        let now = self.0.clock.now();
        let before = self.0.clock.latest_since_look.swap(now.millis(), Ordering::Relaxed);
        if before - now.millis() > NOTABLE_MILLIS {
            let detail = format!("the clock went back from {} to {now}", Time::from_millis(before));
            tracing::warn!("{detail}");
            let record = Record { detail: Some(detail), ..Actor::Gate.did("clock_back") };
            self.0.store.log(record).await?;
        }
        self.drop_ended_grants(now).await
    }

    /// The desktop's marks never leave its process, so only `serve` can be offered an old one.
    pub(crate) fn check_not_revived(&self, mark: &Claims) -> Result<()> {
        let latest = Time::from_millis(self.0.clock.latest.load(Ordering::Relaxed));
        if matches!(self.0.source, Source::Signed(_)) || mark.exp > latest.seconds() {
            return Ok(());
        }
        Err(Code::MarkLate.because(format!(
            "the mark is refused: it had expired by {latest}, which the gate's clock has already \
             shown. If that clock was ahead and is right now, restart the gate"
        )))
    }
}
