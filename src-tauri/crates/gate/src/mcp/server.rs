//! One server under one version of its settings. A task of its own starts it, and starts it again.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use countersign_core::text;
use tokio::sync::{Notify, watch};
use tokio::time::Instant;

use super::catalog::{Catalog, Offered};
use super::dial::dial;
use super::link::Link;
use super::pins::Pins;
use super::{locked, source};
use crate::gate::Shared;
use crate::{Code, Error, Gate, McpServerSettings, Result};

/// How long a list of tools is believed, since not every server tells of a change.
pub const LIST_LIFE: Duration = Duration::from_secs(60);
/// How long a list waits for a server: less than clients wait for the list.
const LIST_PATIENCE: Duration = Duration::from_secs(20);
/// For one that is known to be down or slow.
const SHORT_PATIENCE: Duration = Duration::from_secs(1);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// Changes that were discarded, or have expired, are offered again after this.
const OFFER_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Server {
    pub settings: McpServerSettings,
    status: watch::Sender<Status>,
    wanted: Notify,
    pub retired: Notify,
    /// When the tools were listed. Whoever lists them holds it.
    listed: tokio::sync::Mutex<Option<Instant>>,
    offered: Mutex<Option<(Pins, Instant)>>,
    pub wishes: Mutex<Wishes>,
    /// A list has gone out without it, and it has not answered since.
    is_late: AtomicBool,
}

/// What clients have asked to hear of, which each new connection must be told.
#[derive(Clone, Default)]
pub struct Wishes {
    pub resources: HashSet<String>,
    pub log: bool,
}

#[derive(Clone, Default)]
pub struct Status {
    pub link: Option<Arc<Link>>,
    /// As last seen.
    pub catalog: Option<Arc<Catalog>>,
    pub problem: Option<String>,
    /// Attempts to start it that have ended, well or badly.
    starts: u64,
}

/// A connection, and the tools that were listed on it.
#[derive(Clone)]
pub struct Live {
    pub link: Arc<Link>,
    pub catalog: Arc<Catalog>,
}

impl Live {
    pub fn is_read_only(&self, tool: &str) -> bool {
        self.catalog.tool(tool).is_some_and(|tool| tool.is_read_only())
    }
}

impl Server {
    pub fn start(gate: &Gate, settings: McpServerSettings) -> Arc<Self> {
        let (status, wanted, retired, listed, offered, wishes, is_late) = Default::default();
        let server =
            Arc::new(Self { settings, status, wanted, retired, listed, offered, wishes, is_late });
        let (kept, shared) = (server.clone(), Arc::downgrade(&gate.0));
        let mut ending = gate.0.mcp.ending.subscribe();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = kept.retired.notified() => {}
                _ = ending.wait_for(|ending| *ending) => {}
                _ = kept.keep_up(&shared) => {}
            }
            let problem = Some("it was stopped".into());
            kept.status.send_replace(Status { problem, starts: u64::MAX, ..Status::default() });
        });
        server
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    /// Waits for it to start if it must, and lists its tools anew if that was `max_age` ago.
    pub async fn live(&self, gate: &Gate, max_age: Duration) -> Result<Live> {
        let link = self.link().await?;
        if let Ok(catalog) = self.catalog(gate, &link, max_age).await {
            return Ok(Live { link, catalog });
        }
        // A session that has expired is not an outage.
        let link = self.link().await?;
        let catalog = self.catalog(gate, &link, max_age).await.map_err(|why| self.down(&why))?;
        Ok(Live { link, catalog })
    }

    /// As [`Self::live`], but one slow server must not cost a client all the others. Clients are
    /// told if it comes up after all.
    pub async fn live_soon(self: &Arc<Self>, gate: &Gate) -> Result<Live> {
        let is_doubted =
            self.is_late.load(Ordering::SeqCst) || self.status.borrow().problem.is_some();
        let patience = if is_doubted { SHORT_PATIENCE } else { LIST_PATIENCE };
        let (server, gate) = (self.clone(), gate.clone());
        let mut starting = Box::pin({
            let (server, gate) = (server.clone(), gate.clone());
            async move { server.live(&gate, LIST_LIFE).await }
        });
        if let Ok(live) = tokio::time::timeout(patience, &mut starting).await {
            return live;
        }
        if !self.is_late.swap(true, Ordering::SeqCst) {
            tokio::spawn(async move {
                let is_up = starting.await.is_ok();
                server.is_late.store(false, Ordering::SeqCst);
                if is_up {
                    gate.0.mcp.announce(&server.settings.name);
                }
            });
        }
        let problem = self.status().problem;
        Err(self.down(problem.as_deref().unwrap_or("it is slow to start or to answer")))
    }

    pub fn down(&self, why: &str) -> Error {
        let name = &self.settings.name;
        Code::TargetUnreachable.because(format!("the MCP server {name} is down: {why}"))
    }

    async fn link(&self) -> Result<Arc<Link>> {
        let mut changes = self.status.subscribe();
        let earlier = changes.borrow().starts;
        loop {
            let Status { link, problem, starts, .. } = changes.borrow_and_update().clone();
            match (link, problem) {
                (Some(link), _) if link.is_open() => return Ok(link),
                (None, Some(why)) if starts > earlier || starts == u64::MAX => {
                    return Err(self.down(&why));
                }
                _ => self.wanted.notify_waiters(),
            }
            changes.changed().await.expect("the sender is a field");
        }
    }

    async fn keep_up(&self, shared: &Weak<Shared>) -> Option<()> {
        let (mut pause, mut is_old) = (FIRST_PAUSE, false);
        loop {
            let (begun, started) = (Instant::now(), self.connect(shared, is_old).await?);
            let failed_starts = u64::from(started.is_err());
            let why = match started {
                Ok(link) => {
                    is_old = link.is_old();
                    self.publish(shared, Ok(link.clone()), 1)?;
                    self.attend(shared, &link).await?
                }
                Err(why) => why,
            };
            if begun.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
            }
            let wanted = self.wanted.notified();
            self.publish(shared, Err(why), failed_starts)?;
            let _ = tokio::time::timeout(pause, wanted).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn connect(
        &self,
        shared: &Weak<Shared>,
        is_old: bool,
    ) -> Option<Result<Arc<Link>, String>> {
        let gate = Gate::while_open(shared)?;
        let connecting = async {
            let link = dial(&gate, &self.settings, is_old).await?;
            link.follow_lists().await;
            self.catalog(&gate, &link, Duration::ZERO).await?;
            let Wishes { resources, log } = locked(&self.wishes).clone();
            // A resource may be gone, and neither is worth failing for.
            for uri in resources {
                let _ = link.follow_resource(&uri).await;
            }
            if log {
                let _ = link.follow_log().await;
            }
            Ok(Arc::new(link))
        };
        Some(connecting.await)
    }

    /// Follows its changes, and gives why it ended.
    async fn attend(&self, shared: &Weak<Shared>, link: &Link) -> Option<String> {
        loop {
            tokio::select! {
                why = link.ended() => return Some(why),
                () = link.wire.news.notified() => {}
                // Nothing else would show that a server at a URL has gone.
                () = tokio::time::sleep(LIST_LIFE), if self.settings.url.is_some() => {}
            }
            // A failure ends the link.
            let _ = self.catalog(&Gate::while_open(shared)?, link, LIST_LIFE).await;
        }
    }

    fn publish(
        &self,
        shared: &Weak<Shared>,
        state: Result<Arc<Link>, String>,
        starts: u64,
    ) -> Option<()> {
        let (gate, name) = (Gate::while_open(shared)?, &self.settings.name);
        let state = state.map_err(|why| text::one_line(&text::without_errno(&why)));
        let has_recovered = state.is_ok() && self.status.borrow().problem.is_some();
        gate.report_health(&source(name), state.as_ref().err().cloned());
        self.status.send_modify(|status| {
            (status.link, status.problem) = (state.as_ref().ok().cloned(), state.err());
            status.starts += starts;
        });
        if has_recovered {
            gate.0.mcp.announce(name);
        }
        Some(())
    }

    async fn catalog(
        &self,
        gate: &Gate,
        link: &Link,
        max_age: Duration,
    ) -> Result<Arc<Catalog>, String> {
        let mut listed = self.listed.lock().await;
        let known = self.status.borrow().catalog.clone();
        let is_fresh =
            !link.wire.take_tools_changed() && listed.is_some_and(|it| it.elapsed() < max_age);
        if let Some(known) = known.as_ref().filter(|_| is_fresh) {
            return Ok(known.clone());
        }
        // So it stays out of date if this is cancelled.
        *listed = None;
        let catalog = self.list(gate, link).await.inspect_err(|why| link.give_up(why))?;
        *listed = Some(Instant::now());
        if known.as_ref() != Some(&catalog) {
            self.status.send_modify(|status| status.catalog = Some(catalog.clone()));
            known.inspect(|_| gate.0.mcp.announce_tools(&self.settings.name));
        }
        Ok(catalog)
    }

    async fn list(&self, gate: &Gate, link: &Link) -> Result<Arc<Catalog>, String> {
        let (name, offered) = (&self.settings.name, Offered::by(link).await?);
        let unrecorded = |error| format!("its tools could not be recorded: {error}");
        let pins = match gate.pins(name).await.map_err(unrecorded)? {
            Some(pins) => pins,
            None => {
                let pins = offered.pins();
                gate.save_pins(name, &pins).await.map_err(unrecorded)?;
                pins
            }
        };
        let catalog = Catalog::new(offered, pins);
        let is_offered = |(changes, at): &(Pins, Instant)| {
            *changes == catalog.changes && at.elapsed() < OFFER_LIFE
        };
        if !locked(&self.offered).as_ref().is_some_and(is_offered) {
            match gate.offer_changes(name, &catalog.changes).await {
                Ok(_) => *locked(&self.offered) = Some((catalog.changes.clone(), Instant::now())),
                Err(error) => tracing::warn!("the changes of {name} were not staged: {error}"),
            }
        }
        Ok(Arc::new(catalog))
    }
}
