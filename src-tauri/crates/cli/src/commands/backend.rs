//! `countersign backend`: tests a backend, or lists and reads a gate's backends as an agent.

use std::path::PathBuf;
use std::process::ExitCode;

use countersign_client::home::Home;
use countersign_core::Json;
use countersign_core::api::Problem;
use countersign_core::backend::{Call, ReadRequest};
use countersign_gate::backends::{self, Grade, Remark};
use countersign_gate::{BackendSettings, Secret};

use super::stage::Identity;
use crate::report::{Finding, Report};
use crate::{input, output};

/// Test a business system that plugs in, or read from one as an agent
#[derive(clap::Subcommand)]
pub enum Args {
    /// Test a backend against the protocol; it never calls /apply, so it changes nothing
    #[command(after_help = r#"Examples:
  countersign backend check http://127.0.0.1:9000
  countersign backend check prices.csv
  countersign backend check http://127.0.0.1:9000 --bearer-env SHOP_TOKEN \
    --try 'price_update={"items": [{"id": "mug", "price": "11.00"}]}'

Exit codes:
  0  No problems
  1  At least one problem"#)]
    Check {
        /// Where the backend listens, or a CSV list
        #[arg(value_name = "URL|FILE")]
        address: String,
        /// The variable that holds its bearer token
        #[arg(long, value_name = "NAME")]
        bearer_env: Option<String>,
        /// An input to read or describe; may be repeated [default: the examples in a write's schema]
        #[arg(long = "try", value_name = "OPERATION=JSON", value_parser = sample)]
        samples: Vec<Call>,
    },
    /// Print the backends and operations in the agent's scope, as JSON
    #[command(after_help = "Example:\n  countersign backend list")]
    List {
        #[command(flatten)]
        identity: Identity,
    },
    /// Read from a backend through the gate, and print the answer as JSON
    #[command(after_help = r#"Example:
  echo '{"id": "mug"}' | countersign backend read shop get_product --input - --session s1"#)]
    Read {
        /// Its name in the gate's settings
        backend: String,
        /// One of its reads
        operation: String,
        /// A JSON file with the operation's input, or - for standard input [default: {}]
        #[arg(long, value_name = "FILE")]
        input: Option<PathBuf>,
        /// Changes staged with the same --session may touch what this returns
        #[arg(long, value_name = "NAME")]
        session: Option<String>,
        #[command(flatten)]
        identity: Identity,
    },
}

fn sample(text: &str) -> Result<Call, String> {
    let (operation, input) = text.split_once('=').ok_or("expected OPERATION=JSON")?;
    let input = Json::parse(input.as_bytes()).map_err(|error| error.to_string())?;
    Ok(Call { operation: operation.to_owned(), input })
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args {
        Args::Check { address, bearer_env, samples } => {
            return check(&address, bearer_env, &samples).await;
        }
        Args::List { identity } => {
            let agent = identity.agent().map_err(output::problem)?;
            output::print(&agent.backends().await.map_err(output::problem)?)?;
        }
        Args::Read { backend, operation, input, session, identity } => {
            let input = input.map(|file| input::json(&file, "the --input file")).transpose();
            let input = input.map_err(|error| {
                output::problem(Problem {
                    code: "bad_request".into(),
                    message: format!("{error:#}"),
                })
            })?;
            let input = input.unwrap_or_else(|| Json::Object(Box::default()));
            let agent = identity.agent().map_err(output::problem)?;
            let read = agent.read(&backend, &ReadRequest { operation, input, session }).await;
            output::print(&read.map_err(output::problem)?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn check(
    address: &str,
    variable: Option<String>,
    samples: &[Call],
) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let bearer = variable.map(|name| Secret::Env(name).read(&home)).transpose();
    let bearer =
        bearer.map_err(|_| anyhow::anyhow!("the variable that --bearer-env names is not set"))?;
    let mut report = Report::default();
    let remarks =
        backends::check(BackendSettings::new("checked", "").at(address), bearer, samples).await?;
    for Remark { grade, topic, what, fix } in remarks {
        let finding = match grade {
            Grade::Fine => Finding::Fine(what),
            Grade::Warning => Finding::warning(what, fix),
            Grade::Problem => Finding::problem(what, fix),
        };
        report.add(topic, finding)?;
    }
    Ok(report.exit_code())
}
