//! Tells the operator that something waits. A click opens the card; nothing here can decide.

mod board;
#[cfg_attr(all(unix, not(target_os = "macos")), path = "xdg.rs")]
#[cfg_attr(not(all(unix, not(target_os = "macos"))), path = "toast.rs")]
mod system;

use std::collections::HashMap;
use std::fmt::Display;
use std::mem;
use std::time::Duration;

use board::{Board, Key, Notice};
use countersign_core::Action;
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use jiff::ZonedDateTime;
use notify_rust::{Notification, Timeout};
use tauri::{AppHandle, Manager};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};

use crate::desktop::Desktop;
use crate::preferences::{Choices, Preferences};
use crate::{strings, window};

/// Requests that arrive within this time of the first are announced together.
const GATHER: Duration = Duration::from_millis(250);
/// The clock is read, not a timer set, as the machine may sleep or change its time zone.
const CLOCK_CHECK: Duration = Duration::from_secs(15);

/// Dropping the last one withdraws every notification.
#[derive(Clone)]
pub struct Notifier(mpsc::UnboundedSender<News>, watch::Receiver<bool>);

enum News {
    Changed(Box<Action>),
    CaughtUp { gate: String, waiting: Vec<Action> },
}

impl Notifier {
    /// Whether the last notification could not be shown.
    pub fn watch_failing(&self) -> watch::Receiver<bool> {
        self.1.clone()
    }

    pub fn changed(&self, action: Action) {
        let _ = self.0.send(News::Changed(Box::new(action)));
    }

    /// `waiting` is all that waits at a paired gate.
    pub fn caught_up(&self, gate: &str, waiting: Vec<Action>) {
        let _ = self.0.send(News::CaughtUp { gate: gate.to_owned(), waiting });
    }
}

enum Ending {
    Clicked,
    /// Dismissed or withdrawn, or it cannot be shown.
    Gone,
}

pub fn start(app: AppHandle) -> (Notifier, impl Future<Output = ()>) {
    let (sender, changes) = mpsc::unbounded_channel();
    let live = Live::default();
    (Notifier(sender, live.failing.0.subscribe()), run(app, changes, live))
}

async fn run(app: AppHandle, mut changes: mpsc::UnboundedReceiver<News>, mut live: Live) {
    let mut board = Board::default();
    let mut due = None;
    let mut choices = app.state::<Preferences>().subscribe();
    let mut explaining = app.state::<Desktop>().explaining.subscribe();
    let mut clock = interval(CLOCK_CHECK);
    clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            change = changes.recv() => {
                let Some(news) = change else { break };
                board.set_quiet(is_quiet(&choices));
                match news {
                    News::Changed(action) => board.record(&action),
                    News::CaughtUp { gate, waiting } => board.catch_up(&gate, &waiting),
                }
            }
            _ = clock.tick(), if board.is_holding() => board.set_quiet(is_quiet(&choices)),
            Ok(()) = choices.changed() => board.set_quiet(is_quiet(&choices)),
            Ok(()) = explaining.changed() => board.says_still_running = *explaining.borrow(),
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                due = None;
                live.show_only(board.notices());
                continue;
            }
            Some((key, ending)) = live.endings.next() => {
                // One that was withdrawn here has left the board already.
                if live.notices.get(&key).is_some_and(watch::Sender::is_closed) {
                    live.notices.remove(&key);
                    match (ending, board.take(&key)) {
                        (Ending::Clicked, Some(id)) => window::show_card(&app, id),
                        (Ending::Clicked, None) => window::raise(&app),
                        (Ending::Gone, _) => {}
                    }
                }
                continue;
            }
        }
        due.get_or_insert_with(|| Instant::now() + GATHER);
    }
    live.notices.clear();
    while live.endings.next().await.is_some() {}
}

fn is_quiet(choices: &watch::Receiver<Choices>) -> bool {
    choices.borrow().quiet_hours.is_some_and(|hours| hours.cover(&ZonedDateTime::now()))
}

/// The notifications on screen, each with a task that follows it.
#[derive(Default)]
struct Live {
    notices: HashMap<Key, watch::Sender<Notice>>,
    endings: FuturesUnordered<BoxFuture<'static, (Key, Ending)>>,
    failing: Failing,
}

#[derive(Clone, Default)]
struct Failing(watch::Sender<bool>);

impl Failing {
    fn because(&self, error: impl Display) {
        tracing::warn!("cannot show a notification: {error}");
        self.0.send_if_modified(|failing| !mem::replace(failing, true));
    }

    fn no_longer(&self) {
        self.0.send_if_modified(mem::take);
    }
}

impl Live {
    fn show_only(&mut self, wanted: HashMap<Key, Notice>) {
        self.notices.retain(|key, _| wanted.contains_key(key));
        for (key, notice) in wanted {
            match self.notices.get(&key) {
                Some(shown) if *shown.borrow() == notice => {}
                Some(shown) => drop(shown.send_replace(notice)),
                None => {
                    let (sender, receiver) = watch::channel(notice);
                    self.notices.insert(key.clone(), sender);
                    // The library panics if the bus goes away. That must end only this one.
                    let task = tokio::spawn(system::show(receiver, self.failing.clone()));
                    self.endings
                        .push(Box::pin(async { (key, task.await.unwrap_or(Ending::Gone)) }));
                }
            }
        }
    }
}

fn notification() -> Notification {
    Notification::new()
        .appname(&strings::text("app-name", []))
        .action("default", &strings::text("notification-open", []))
        .timeout(Timeout::Never)
        .finalize()
}
