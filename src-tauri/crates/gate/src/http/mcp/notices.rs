//! The notifications that one caller may hear: list changes, resource updates and log messages.

use std::sync::Arc;

use countersign_core::Json;
use rmcp::model::ServerNotification;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, watch};

use super::caller::Caller;
use crate::Settings;
use crate::mcp::Notice;

/// How severe a log message is.
#[derive(Clone, Copy, PartialEq, PartialOrd, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}

impl Level {
    /// `None` unless it is a log message.
    #[expect(deprecated, reason = "clients and servers still use logging")]
    pub fn of(notice: &ServerNotification) -> Option<Self> {
        match notice {
            ServerNotification::LoggingMessageNotification(log) => {
                Json::of(&log.params.level).decode().ok()
            }
            _ => None,
        }
    }
}

pub struct Notices {
    caller: Caller,
    notices: broadcast::Receiver<Notice>,
    settings: watch::Receiver<Arc<Settings>>,
    known: Arc<Settings>,
}

impl Notices {
    pub fn new(caller: Caller) -> Self {
        let (notices, settings) = (caller.gate().watch_mcp(), caller.gate().watch_settings());
        let known = settings.borrow().clone();
        Self { caller, notices, settings, known }
    }

    /// `None` once the gate stops or the agent's token is revoked.
    pub async fn next(&mut self) -> Option<ServerNotification> {
        let tools_changed = || ServerNotification::ToolListChangedNotification(Default::default());
        loop {
            tokio::select! {
                biased;
                () = self.caller.stopped() => return None,
                changed = self.settings.changed() => {
                    changed.ok()?;
                    if self.adopt_settings()? {
                        return Some(tools_changed());
                    }
                }
                notice = self.notices.recv() => match notice {
                    Ok(notice) if self.may_hear(&notice) => return Some(notice.notification),
                    Ok(_) => {}
                    Err(RecvError::Lagged(_)) => return Some(tools_changed()),
                    Err(RecvError::Closed) => return None,
                },
            }
        }
    }

    /// Whether they may change the caller's tools. `None` if its token is not in them.
    fn adopt_settings(&mut self) -> Option<bool> {
        let new = self.settings.borrow_and_update().clone();
        let old = std::mem::replace(&mut self.known, new.clone());
        let (was, is) = (old.agent(&self.caller.agent)?, new.agent(&self.caller.agent)?);
        (was.token_sha256 == is.token_sha256).then(|| {
            (was, &old.mcp_servers, &old.workspaces, &old.endpoints, &old.mail, &old.backends)
                != (is, &new.mcp_servers, &new.workspaces, &new.endpoints, &new.mail, &new.backends)
        })
    }

    fn may_hear(&self, Notice { server, agent, notification }: &Notice) -> bool {
        let caller = &self.caller;
        let shares_all =
            || caller.gate().scope(&caller.agent).is_ok_and(|scope| scope.shares_all_of(server));
        agent.as_ref().is_none_or(|agent| *agent == caller.agent)
            && caller.server_names().contains(server)
            && (matches!(notification, ServerNotification::ToolListChangedNotification(_))
                || shares_all())
    }
}
