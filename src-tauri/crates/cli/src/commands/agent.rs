//! `countersign agent`: who may stage on a `serve` gate.

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use countersign_client::system;
use countersign_gate::{AgentSettings, Settings, SettingsFile};

use crate::output;

/// Add, list and revoke the agents of a `serve` gate, without a restart
///
/// These edit the settings file and keep its comments. The gate follows within two seconds.
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  countersign agent add builder --config settings.yaml")]
pub enum Args {
    /// Add an agent and print its token, which is not shown again
    Add {
        /// What operators will see this agent as
        name: String,
        /// A glob over the kinds that it may stage; may be repeated [default: all]
        #[arg(long = "kind", value_name = "GLOB")]
        kinds: Vec<String>,
        /// A folder that it may reach; may be repeated [default: every workspace]
        #[arg(long = "workspace", value_name = "FOLDER")]
        workspaces: Vec<PathBuf>,
        #[command(flatten)]
        config: Config,
    },
    /// Show the agents and their limits
    List(Config),
    /// Revoke an agent's token; whatever it left waiting is refused
    Revoke {
        /// As `list` shows it
        name: String,
        #[command(flatten)]
        config: Config,
    },
}

#[derive(clap::Args)]
pub struct Config {
    /// The gate's settings
    #[arg(id = "config", long, value_name = "FILE")]
    path: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args {
        Args::Add { name, kinds, workspaces, config } => {
            let token = system::new_token();
            let folders = workspaces.iter().map(path::absolute).collect::<io::Result<Vec<_>>>()?;
            ensure!(folders.iter().all(|it| it.to_str().is_some()), "a folder's name is not UTF-8");
            SettingsFile(&config.path).add_agent(AgentSettings {
                kinds: Some(kinds).filter(|it| !it.is_empty()),
                workspaces: Some(folders).filter(|it| !it.is_empty()),
                ..AgentSettings::new(&name, &token)
            })?;
            output::tell(&format!("{name} is an agent. Its token is not shown again:"));
            writeln!(io::stdout(), "{token}")?;
        }
        Args::List(config) => {
            let agents = Settings::load(&config.path)?.agents;
            output::named_rows(agents.iter().map(|agent| (agent.name.clone(), limits(agent))))?;
        }
        Args::Revoke { name, config } => {
            let was_there = SettingsFile(&config.path).remove_agent(&name)?;
            ensure!(was_there, "there is no agent named {name}");
            output::tell(&format!("{name} is revoked"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn limits(agent: &AgentSettings) -> String {
    let kinds = agent.kinds.as_ref().map_or("all".into(), output::json);
    let workspaces = agent.workspaces.as_ref().map_or("all".into(), output::json);
    format!("kinds: {kinds}  workspaces: {workspaces}  commands: {}", agent.commands)
}
