//! Which actions a list shows: its tab and its filter, as a query for the gate.

use std::time::Duration;

use countersign_client::system;
use countersign_core::Action;
use countersign_core::State::{self, *};
use countersign_core::policy::Effect;
use countersign_gate::{Order, Query};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::why;

const WAITING: [State; 4] = [Staged, Applying, Stale, Unknown];
/// In these, an action that a rule allowed needs nobody, and so is in the history.
const UNATTENDED: [State; 2] = [Applying, Stale];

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
    Business,
    Tool,
    Settings,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, rename = "ListOutcome")]
enum Outcome {
    Approved,
    Unasked,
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
    pub fn of(action: &Action) -> Self {
        let unattended =
            UNATTENDED.contains(&action.state) && why::by_rule(action) == Some(Effect::Allow);
        if WAITING.contains(&action.state) && !unattended { Self::Waiting } else { Self::History }
    }

    pub fn query(self) -> Query {
        match self {
            Self::Waiting => Query {
                order: Order::Grouped,
                states: WAITING.to_vec(),
                except_allowed_in: UNATTENDED.to_vec(),
                ..Query::default()
            },
            Self::History => Query {
                order: Order::LatestChange,
                states: [&Outcome::ALL.map(Outcome::states).concat(), &UNATTENDED[..]].concat(),
                only_allowed_in: UNATTENDED.to_vec(),
                ..Query::default()
            },
        }
    }
}

impl View {
    pub fn query(&self) -> Query {
        let mut all = self.tab.query();
        match self.outcome {
            Some(Outcome::Unasked) => all.only_allowed_in = all.states.clone(),
            Some(outcome) => all.states = outcome.states().to_vec(),
            None => {}
        }
        Query {
            text: Some(self.text.clone()),
            agent: self.agent.clone(),
            kinds: self.kind.into_iter().flat_map(Kind::globs).map(|&it| it.into()).collect(),
            backends_only: matches!(self.kind, Some(Kind::Business)),
            flagged_only: self.flagged,
            changed_since: self.period.map(|period| system::now().minus(period.span())),
            ..all
        }
    }
}

impl Kind {
    fn globs(self) -> &'static [&'static str] {
        match self {
            Self::File => &["file.*"],
            Self::Command => &["command.*"],
            Self::Mail => &["email.*"],
            Self::Request => &["http.*"],
            Self::Tool => &["tool.*", "mcp.*"],
            Self::Settings => &["settings.*"],
            // Each backend has a name of its own.
            Self::Business => &[],
        }
    }
}

impl Outcome {
    const ALL: [Self; 5] =
        [Self::Approved, Self::Failed, Self::Discarded, Self::Expired, Self::Replaced];

    fn states(self) -> &'static [State] {
        match self {
            Self::Approved => &[Approved, Released, Applied],
            // It is told by its ruling.
            Self::Unasked => &[],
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
