//! Which actions a list shows: its tab and its filter, as a query for the gate.

use std::time::Duration;

use countersign_client::system;
use countersign_core::State::{self, *};
use countersign_gate::{Order, Query};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const WAITING: [State; 4] = [Staged, Applying, Stale, Unknown];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Tab {
    Waiting,
    History,
}

#[derive(Deserialize, TS)]
#[ts(export, rename = "ListView")]
pub struct View {
    pub tab: Tab,
    text: String,
    agent: Option<String>,
    kind: Option<Kind>,
    flagged: bool,
    /// Only the history has outcomes.
    outcome: Option<Outcome>,
    period: Option<Period>,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "ListKind")]
enum Kind {
    File,
    Command,
    Mail,
    Request,
    Tool,
    Settings,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "ListOutcome")]
enum Outcome {
    Approved,
    Failed,
    Discarded,
    Expired,
    Replaced,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "ListPeriod")]
enum Period {
    Hour,
    Day,
    Week,
    Month,
}

impl Tab {
    pub fn of(state: State) -> Self {
        if WAITING.contains(&state) { Self::Waiting } else { Self::History }
    }

    pub fn query(self) -> Query {
        let (order, states) = match self {
            Self::Waiting => (Order::Grouped, WAITING.to_vec()),
            Self::History => (Order::LatestChange, Outcome::ALL.map(Outcome::states).concat()),
        };
        Query { order, states, ..Query::default() }
    }
}

impl View {
    pub fn query(&self) -> Query {
        let all = self.tab.query();
        Query {
            states: self.outcome.map_or(all.states, |outcome| outcome.states().to_vec()),
            text: Some(self.text.clone()),
            agent: self.agent.clone(),
            kind: self.kind.map(|kind| kind.glob().to_owned()),
            flagged_only: self.flagged,
            changed_since: self.period.map(|period| system::now().minus(period.span())),
            ..all
        }
    }
}

impl Kind {
    fn glob(self) -> &'static str {
        match self {
            Self::File => "file.*",
            Self::Command => "command.*",
            Self::Mail => "email.*",
            Self::Request => "http.*",
            Self::Tool => "tool.*",
            Self::Settings => "settings.*",
        }
    }
}

impl Outcome {
    const ALL: [Self; 5] =
        [Self::Approved, Self::Failed, Self::Discarded, Self::Expired, Self::Replaced];

    fn states(self) -> &'static [State] {
        match self {
            Self::Approved => &[Approved, Released, Applied],
            Self::Failed => &[Failed, Partial, Refused],
            Self::Discarded => &[Discarded],
            Self::Expired => &[Expired],
            Self::Replaced => &[Superseded, AnsweredElsewhere],
        }
    }
}

impl Period {
    fn span(self) -> Duration {
        Duration::from_hours(match self {
            Self::Hour => 1,
            Self::Day => 24,
            Self::Week => 7 * 24,
            Self::Month => 30 * 24,
        })
    }
}
