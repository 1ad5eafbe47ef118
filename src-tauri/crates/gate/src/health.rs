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
        self.note_health(source, problem, false);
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
