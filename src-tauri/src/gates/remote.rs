//! One paired gate: its cache, how it stands, and its signing key while that is unlocked.

use std::sync::Arc;

use countersign_client::home::Home;
use countersign_client::operator::Operator;
use countersign_client::pairing::Paired;
use countersign_core::api::Outage;
use countersign_core::{Action, Headline, Time, text};
use countersign_gate::replica::{Link, Replica, Status};
use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;

use super::{Origin, SEPARATOR, own_id};
use crate::problem::{Result, problem};

const CACHE_FILE: &str = "cache.db";
const MAX_CAUSE_CHARS: usize = 400;

pub struct Remote {
    pub paired: Paired,
    replica: Result<Replica>,
    pub unlocked: watch::Sender<Option<Operator>>,
}

#[derive(Clone, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct GateView {
    name: String,
    url: String,
    key: String,
    operator: String,
    unlocked: bool,
    reach: Reach,
    since: Option<Time>,
    as_of: Option<Time>,
    cause: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
enum Reach {
    Connecting,
    Live,
    Offline,
    KeyChanged,
    LogBroken,
    Revoked,
    Failed,
}

// Why nothing can be signed for an action just now.
#[derive(Clone, Copy, PartialEq, Serialize, TS, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum Hold {
    Unreachable,
    Distrusted,
    FindingOut,
}

impl GateView {
    pub fn is_live(&self) -> bool {
        self.reach == Reach::Live
    }

    pub fn is_down(&self) -> bool {
        !matches!(self.reach, Reach::Live | Reach::Connecting)
    }
}

impl Remote {
    pub async fn open(home: &Home, paired: Paired) -> Arc<Self> {
        let file = paired.folder(home).join(CACHE_FILE);
        let replica = match paired.name.contains(SEPARATOR) {
            // Its actions would pass for those of the gate whose name comes before that.
            true => Err(problem("bad_name", format!("a gate's name cannot hold {SEPARATOR}"))),
            false => async { Replica::open(&file, paired.reader(home).await?).await }.await,
        };
        Arc::new(Self { paired, replica, unlocked: watch::Sender::new(None) })
    }

    pub async fn close(&self) {
        self.lock();
        if let Ok(replica) = &self.replica {
            replica.close().await;
        }
    }

    pub fn lock(&self) {
        self.unlocked.send_replace(None);
    }

    pub fn name(&self) -> &str {
        &self.paired.name
    }

    pub fn replica(&self) -> Result<Replica> {
        self.replica.clone()
    }

    pub fn origin(self: Arc<Self>) -> Result<Origin> {
        Ok(Origin::Remote { replica: self.replica()?, remote: self })
    }

    fn status(&self) -> Result<Status> {
        Ok(self.replica()?.watch_status().borrow().clone())
    }

    pub fn view(&self) -> GateView {
        let status = self.status();
        let as_of = status.as_ref().ok().and_then(|status| status.as_of);
        let (reach, since, cause) = match status.map(|status| status.link) {
            Ok(Link::Connecting) => (Reach::Connecting, None, None),
            Ok(Link::Live) => (Reach::Live, None, None),
            Ok(Link::Offline { since, problem }) => (Reach::Offline, Some(since), Some(problem)),
            Ok(Link::KeyChanged) => (Reach::KeyChanged, None, None),
            Ok(Link::Revoked) => (Reach::Revoked, None, None),
            Ok(Link::LogCut | Link::LogRewritten) => (Reach::LogBroken, None, None),
            Err(problem) => (Reach::Failed, None, Some(problem.message)),
        };
        GateView {
            name: self.name().to_owned(),
            url: text::one_line(&self.paired.url),
            key: self.paired.public_key.to_string(),
            operator: text::one_line(&self.paired.operator),
            unlocked: self.unlocked.borrow().is_some(),
            reach,
            since,
            // While it is live this moves all the time, and says nothing.
            as_of: as_of.filter(|_| reach != Reach::Live),
            cause: cause.as_deref().map(quoted),
        }
    }

    pub fn hold(&self, id: &str) -> Option<Hold> {
        let Ok(status) = self.status() else { return Some(Hold::Unreachable) };
        match status.link {
            Link::KeyChanged | Link::Revoked | Link::LogCut | Link::LogRewritten => {
                Some(Hold::Distrusted)
            }
            _ if status.finding_out.contains(own_id(id)) => Some(Hold::FindingOut),
            Link::Connecting | Link::Offline { .. } => Some(Hold::Unreachable),
            Link::Live => None,
        }
    }

    /// Those that the gate reports of its own sources.
    pub fn outages(&self) -> Vec<Outage> {
        let live = self.status().ok().filter(|status| matches!(status.link, Link::Live));
        let named = |outage: Outage| Outage {
            source: self.qualify(&quoted(&outage.source)),
            problem: quoted(&outage.problem),
            ..outage
        };
        live.into_iter().flat_map(|status| status.down).map(named).collect()
    }

    pub fn qualify(&self, own: &str) -> String {
        format!("{}{SEPARATOR}{own}", self.name())
    }

    /// The action as the window knows it. What the embedded gate makes safe to show, another
    /// gate is not trusted to.
    pub fn adopt(&self, action: Action) -> Action {
        Action {
            id: self.qualify(&action.id),
            replaces: action.replaces.as_deref().map(|id| self.qualify(id)),
            replaced_by: action.replaced_by.as_deref().map(|id| self.qualify(id)),
            headline: Headline::new(action.headline.verb, &action.headline.subject),
            agent: text::one_line(&action.agent),
            decided_by: action.decided_by.as_deref().map(text::one_line),
            edited_by: action.edited_by.as_deref().map(text::one_line),
            ..action
        }
    }
}

fn quoted(words: &str) -> String {
    text::one_line(&text::clip(&text::without_errno(words), MAX_CAUSE_CHARS))
}
