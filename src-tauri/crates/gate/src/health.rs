//! Which sources of requests are down, and since when, so that an empty inbox can be believed.

use std::sync::Arc;
use std::time::Duration;

use countersign_client::system;
use countersign_core::api::Outage;
use countersign_core::text;
use tokio::sync::watch;

use crate::Gate;
use crate::store::Location;

const MAX_PROBLEM_CHARS: usize = 400;
const WRITE_RETRY: Duration = Duration::from_secs(1);

impl Gate {
    /// Says why `source` is down or, with `None`, that it is up or no longer in the settings.
    /// Repeats cost nothing, and an outage keeps the time of its first report.
    pub fn report_health(&self, source: &str, problem: Option<String>) {
        self.note_health(source, problem, false);
    }

    /// A database file that takes no writes turns every request away, so it counts as down.
    pub(crate) fn start_watching_storage(&self) {
        let Location::File(path) = self.0.store.location() else { return };
        let source = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (shared, mut failures) = (Arc::downgrade(&self.0), self.0.store.failures());
        tokio::spawn(async move {
            while failures.changed().await.is_ok() {
                let failure = failures.borrow_and_update().clone();
                let Some((gate, failure)) = Gate::while_open(&shared).zip(failure) else { return };
                gate.report_health(&source, Some(failure.to_string()));
                if failure.is_damage {
                    return;
                }
                drop(gate);
                tokio::time::sleep(WRITE_RETRY).await;
                let Some(gate) = Gate::while_open(&shared) else { return };
                // If this fails, it is the next failure.
                if gate.0.store.try_writing().await.is_ok() {
                    gate.report_health(&source, None);
                }
            }
        });
    }

    /// The source answers, but may have more waiting than it lists.
    pub(crate) fn report_partial(&self, source: &str, caveat: String) {
        self.note_health(source, Some(caveat), true);
    }

    fn note_health(&self, source: &str, problem: Option<String>, partial: bool) {
        // It may quote what a server said.
        let problem = problem.map(|it| text::one_line(&text::clip(&it, MAX_PROBLEM_CHARS)));
        let state = |partial| if partial { "listed in part" } else { "down" };
        self.0.outages.send_if_modified(|outages| {
            match (outages.iter().position(|outage| outage.source == source), problem) {
                (None, None) => return false,
                (Some(known), Some(problem)) if outages[known].partial == partial => {
                    if outages[known].problem == problem {
                        return false;
                    }
                    outages[known].problem = problem;
                }
                (_, Some(problem)) => {
                    tracing::warn!("{source} is {}: {problem}", state(partial));
                    outages.retain(|outage| outage.source != source);
                    let since = system::now();
                    outages.push(Outage { source: source.into(), problem, since, partial });
                }
                (Some(known), None) => {
                    let ended = outages.remove(known);
                    tracing::info!("{source} is no longer {}", state(ended.partial));
                }
            }
            true
        });
    }

    /// The sources that are down, longest first.
    pub fn watch_health(&self) -> watch::Receiver<Vec<Outage>> {
        self.0.outages.subscribe()
    }
}
