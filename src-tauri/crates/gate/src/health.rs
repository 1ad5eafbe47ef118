//! Which sources of requests are down, and since when, so that an empty inbox can be believed.

use countersign_client::system;
use countersign_core::api::Outage;
use countersign_core::text;
use tokio::sync::watch;

use crate::Gate;

const MAX_PROBLEM_CHARS: usize = 400;

impl Gate {
    /// Says why `source` is down or, with `None`, that it is up or no longer in the settings.
    /// Repeats cost nothing, and an outage keeps the time of its first report.
    pub fn report_health(&self, source: &str, problem: Option<String>) {
        // It may quote what a server said.
        let problem = problem.map(|it| text::one_line(&text::clip(&it, MAX_PROBLEM_CHARS)));
        self.0.outages.send_if_modified(|outages| {
            match (outages.iter().position(|outage| outage.source == source), problem) {
                (None, None) => return false,
                (None, Some(problem)) => {
                    tracing::warn!("{source} is down: {problem}");
                    outages.push(Outage { source: source.into(), problem, since: system::now() });
                }
                (Some(known), Some(problem)) if outages[known].problem == problem => return false,
                (Some(known), Some(problem)) => outages[known].problem = problem,
                (Some(known), None) => {
                    tracing::info!("{source} is no longer down");
                    outages.remove(known);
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
