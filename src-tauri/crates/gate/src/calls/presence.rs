//! Notices that no hook waits for a call any longer, as when its terminal was closed.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use countersign_core::Action;
use countersign_core::call::Departure;
use tokio::sync::watch;

use crate::store::{calls, leases};
use crate::{Gate, Result};

/// For a hook that was answered, or whose gate has restarted, to ask again.
const TO_COME_BACK: Duration = Duration::from_secs(30);
/// For a hook whose connection broke. One that lives asks again at once.
const TO_RECONNECT: Duration = Duration::from_secs(2);
/// A process tells the others of its hooks only when it renews its lease, so one look proves nothing.
const LOOKS_BEFORE_CLEARING: u32 = 5;

/// By agent and action. Its clock stands still while the machine sleeps, as hooks do.
#[derive(Default)]
pub struct Presence {
    seats: Mutex<HashMap<(String, String), Seat>>,
    /// Told whenever a hook leaves its seat.
    pub leavings: watch::Sender<()>,
}

struct Seat {
    waiting: usize,
    kept_until: Instant,
}

struct Visit<'a> {
    presence: &'a Presence,
    call: (String, String),
    grace: Duration,
}

impl Presence {
    pub fn expect(&self, agent: &str, id: &str) {
        self.visit(agent, id).grace = TO_COME_BACK;
    }

    /// Those whose hooks wait here, or may yet come back.
    pub fn actions(&self) -> Vec<String> {
        self.seats().keys().map(|(_, action)| action.clone()).collect()
    }

    pub fn awaits_a_return(&self) -> bool {
        self.seats().values().any(|seat| seat.waiting == 0)
    }

    fn visit(&self, agent: &str, id: &str) -> Visit<'_> {
        let call = (agent.to_owned(), id.to_owned());
        let empty = Seat { waiting: 0, kept_until: Instant::now() };
        self.seats().entry(call.clone()).or_insert(empty).waiting += 1;
        Visit { presence: self, call, grace: TO_RECONNECT }
    }

    fn take_deserted(&self, now: Instant) -> Vec<(String, String)> {
        let mut seats = self.seats();
        let deserted = seats.extract_if(|_, seat| seat.waiting == 0 && seat.kept_until <= now);
        deserted.map(|(call, _)| call).collect()
    }

    fn seats(&self) -> MutexGuard<'_, HashMap<(String, String), Seat>> {
        self.seats.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        if let Some(seat) = self.presence.seats().get_mut(&self.call) {
            seat.waiting -= 1;
            seat.kept_until = Instant::now() + self.grace;
        }
        self.presence.leavings.send_replace(());
    }
}

impl Gate {
    /// As [`Self::wait`]. If the future is dropped before it ends, the hook has hung up.
    pub(crate) async fn attend(&self, agent: &str, id: &str, patience: Duration) -> Result<Action> {
        self.follow(agent, id).await?;
        let mut visit = self.0.presence.visit(agent, id);
        let action = self.wait(agent, id, patience).await;
        visit.grace = TO_COME_BACK;
        action
    }

    pub(crate) async fn expect_hooks(&self) -> Result<()> {
        for open in calls::unreleased(self.0.store.readers()).await? {
            self.0.presence.expect(&open.agent, &open.action);
        }
        Ok(())
    }

    pub(crate) async fn clear_deserted(&self) {
        let deserted = self.0.presence.take_deserted(Instant::now());
        // The hook may wait at another process, so that is left to the one that leads.
        if self.0.cluster.is_shared() {
            return;
        }
        for (agent, id) in deserted {
            if let Err(error) = self.depart(&agent, &id, Departure::Elsewhere).await {
                tracing::warn!("{id} was not cleared after its hook had gone: {error}");
            }
        }
    }

    /// `absences` counts, for each call, the looks in a row that found its hook at no process.
    pub(crate) async fn clear_unattended(
        &self,
        absences: &mut HashMap<(String, String), u32>,
    ) -> Result<()> {
        let earlier = std::mem::take(absences);
        for call in leases::unattended(self.0.store.readers()).await? {
            let looks = earlier.get(&call).map_or(1, |looks| looks.saturating_add(1));
            if looks == LOOKS_BEFORE_CLEARING {
                self.depart(&call.0, &call.1, Departure::Elsewhere).await?;
            }
            absences.insert(call, looks);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_deserted_only_when_nobody_has_come_back() {
        let (presence, start) = (Presence::default(), Instant::now());
        let much_later = || Instant::now() + 2 * TO_COME_BACK;
        presence.expect("agent", "a");
        assert!(presence.take_deserted(start + TO_RECONNECT).is_empty());

        let (first, retry) = (presence.visit("agent", "a"), presence.visit("agent", "a"));
        drop(first);
        assert!(presence.take_deserted(much_later()).is_empty());
        drop(retry);
        assert!(presence.take_deserted(start).is_empty());
        assert_eq!(presence.take_deserted(Instant::now() + TO_RECONNECT).len(), 1);
        assert!(presence.take_deserted(much_later()).is_empty());
    }
}
