//! `countersign serve`: a gate with no window, from start-up to a clean stop.

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;

use countersign_client::home::{self, Home};
use countersign_gate::http::{self, Listener, Routes};
use countersign_gate::{Gate, Options, Settings, Source};

use crate::platform;
use crate::service::{Logging, Stopping};
use crate::signals::Stops;

/// Run a gate without a window, with the agent API and the operator API
///
/// Its signing key and, by default, its database are kept under COUNTERSIGN_HOME. On SIGINT or
/// SIGTERM it finishes what it is applying and exits with 0; what waits is still there next time.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  countersign serve --config settings.yaml --listen 127.0.0.1:7410

Settings (`countersign agent add` and `countersign invite` add agents and operators):
  agents:     [{name: builder, token_sha256: \"<hex>\"}]
  operators:  [{name: ops, public_key: \"<base64url of 32 raw Ed25519 bytes>\"}]
  workspaces: [/srv/site]")]
pub struct Args {
    /// The settings, in YAML; changes to it and to its policy file are followed
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// An address and port; port 0 picks a free one. Beyond loopback it needs `public_url` and `tls`
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    listen: SocketAddr,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    logging: Logging,
    #[command(flatten)]
    stopping: Stopping,
}

#[derive(clap::Args)]
pub struct Database {
    /// The database, as sqlite:PATH or postgres://USER@HOST/NAME [default: gate.db under COUNTERSIGN_HOME]
    #[arg(id = "database", long, value_name = "URL")]
    #[arg(env = "COUNTERSIGN_DATABASE", hide_env_values = true)]
    pub url: Option<String>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.logging.start();
    let stops = Stops::catch()?;
    platform::allow_more_open_files();
    let home = Home::locate()?;
    let listener = Listener::bind(args.listen, &Settings::load(&args.config)?, &home).await?;
    let mut options = Options::new(home.clone(), Source::File(args.config));
    options.database = args.database.url;
    let gate = Gate::open(options).await?;

    let url = listener.url()?;
    // Only a default for `invite`, which asks for the address if this could not be written.
    let _ = home::write_private(&home.serve_url(), url.as_bytes());
    writeln!(io::stdout(), "listening on {url}")?;
    let serve = |stopped| http::serve(gate.clone(), listener, Routes::AgentAndOperator, stopped);
    args.stopping.serve(&gate, stops, serve).await?;
    Ok(ExitCode::SUCCESS)
}

pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let first = text.to_socket_addrs().ok().and_then(Iterator::min);
    first.ok_or_else(|| "expected HOST:PORT, such as 127.0.0.1:7410".to_owned())
}
