//! How `serve` behaves under a service manager: its log, and its way of stopping.

use std::io;
use std::pin::{Pin, pin};
use std::time::Duration;

use countersign_gate::Gate;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::signals::Stops;

#[derive(clap::Args)]
pub struct Logging {
    /// How the log is written to standard error
    #[arg(long, value_name = "FORMAT", env = "COUNTERSIGN_LOG_FORMAT", default_value = "text")]
    log_format: Format,
    /// The least that is logged; info has a line for each change of state
    #[arg(long, value_name = "LEVEL", env = "COUNTERSIGN_LOG_LEVEL", default_value = "info")]
    log_level: Level,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// There is none below `info`, where libraries would log URLs and bodies.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Info,
    Warn,
    Error,
}

impl Logging {
    pub fn start(&self) {
        let level = match self.log_level {
            Level::Info => LevelFilter::INFO,
            Level::Warn => LevelFilter::WARN,
            Level::Error => LevelFilter::ERROR,
        };
        // rmcp would log three lines for every request, and an error for each client that hangs up.
        let levels = Targets::new().with_default(level).with_target("rmcp", LevelFilter::OFF);
        // In a burst, sqlx would warn of each read that queues.
        let levels = levels.with_target("sqlx::pool::acquire", LevelFilter::OFF);
        let log = tracing_subscriber::fmt().with_writer(io::stderr);
        match self.log_format {
            Format::Text => log.finish().with(levels).init(),
            Format::Json => log.json().flatten_event(true).finish().with(levels).init(),
        }
    }
}

#[derive(clap::Args)]
pub struct Stopping {
    /// When told to stop, go on serving this long with /health/ready failing
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    drain: u32,
    /// Then wait this long for open requests, and for calls to MCP servers and runtimes
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    grace: u32,
}

type Stopped = Pin<Box<dyn Future<Output = ()> + Send>>;

impl Stopping {
    /// Runs `serve` until a signal comes, and closes the gate. A second signal cuts the drain and
    /// the grace short. Closing finishes the gate's own effects whatever happens.
    pub async fn serve<Serving: Future<Output = io::Result<()>>>(
        &self,
        gate: &Gate,
        mut stops: Stops,
        serve: impl FnOnce(Stopped) -> Serving,
    ) -> io::Result<()> {
        let (stop, stopped) = oneshot::channel::<()>();
        let mut serving = pin!(serve(Box::pin(async { drop(stopped.await) })));
        let seconds = |count: u32| Duration::from_secs(count.into());
        let draining = async {
            stops.next().await;
            gate.drain();
            tracing::info!("stopping");
            tokio::select! {
                () = sleep(seconds(self.drain)) => seconds(self.grace),
                _ = stops.next() => Duration::ZERO,
            }
        };
        let grace = tokio::select! {
            grace = draining => grace,
            failed = &mut serving => {
                gate.close().await;
                return failed;
            }
        };
        drop(stop);
        let finishing = async {
            let served = serving.await;
            gate.idle().await;
            served
        };
        let served = tokio::select! {
            served = timeout(grace, finishing) => served.ok(),
            _ = stops.next() => None,
        };
        if served.is_none() {
            tracing::warn!("no longer waiting for open requests");
        }
        gate.close().await;
        tracing::info!("stopped");
        served.unwrap_or(Ok(()))
    }
}
