//! Prometheus metrics. Every label's values come from this program, so their number is bounded.

use std::sync::LazyLock;

use countersign_client::system;
use countersign_core::State;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use super::promptly;
use crate::{Gate, Query, Result};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The states in which someone still has something to do.
const OPEN: [State; 5] =
    [State::Staged, State::Approved, State::Applying, State::Stale, State::Unknown];

type Labels<const N: usize> = [(&'static str, String); N];

static EVENTS: LazyLock<Family<Labels<2>, Counter>> = LazyLock::new(Family::default);
static RESPONSES: LazyLock<Family<Labels<1>, Counter>> = LazyLock::new(Family::default);

pub(super) fn count_event(event: String, state: Option<&str>) {
    EVENTS.get_or_create(&[("event", event), ("state", state.unwrap_or_default().into())]).inc();
}

pub fn count_response(status: u16) {
    RESPONSES.get_or_create(&[("status", status.to_string())]).inc();
}

impl Gate {
    /// Without a database, it leaves out what only the database knows.
    pub(crate) async fn metrics(&self) -> String {
        let mut registry = Registry::with_prefix("countersign");
        let version = Info::new([("version", self.info().version.clone())]);
        registry.register("build", "The program's version", version);
        registry.register("events", "Audit entries that this process wrote", EVENTS.clone());
        registry.register("http_responses", "Answers of the gate's APIs", RESPONSES.clone());

        let is_up = promptly(self.register_actions(&mut registry)).await.is_ok();
        let sources_down = self.0.outages.borrow().len() as i64;
        for (name, help, value) in [
            ("database_up", "Whether the database answers", i64::from(is_up)),
            ("audit_entries", "The length of the audit log", self.head().seq.cast_signed()),
            ("sources_down", "Connectors and servers that are failing", sources_down),
        ] {
            registry.register(name, help, ConstGauge::new(value));
        }
        let mut page = String::new();
        text::encode(&mut page, &registry).expect("a string takes any text");
        page
    }

    async fn register_actions(&self, registry: &mut Registry) -> Result<()> {
        let actions = Family::<Labels<1>, Gauge>::default();
        for state in OPEN {
            let count = self.count(&Query { states: vec![state], ..Query::default() }).await?;
            actions.get_or_create(&[("state", state.to_string())]).set(count.cast_signed());
        }
        let now = system::now();
        let backlog = self.0.store.backlog(now).await?;
        let waited = backlog.map_or(0, |backlog| now.seconds() - backlog.oldest.seconds());
        registry.register("actions", "Actions that are still open", actions);
        registry.register(
            "oldest_waiting_seconds",
            "How long the oldest staged action has waited",
            ConstGauge::new(waited),
        );
        Ok(())
    }
}
