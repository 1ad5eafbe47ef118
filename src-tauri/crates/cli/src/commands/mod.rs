//! The commands. Each is one file with its `Args`, which hold its help, and its `run`.

mod acme;
mod agent;
mod audit;
mod backend;
mod backup;
mod completions;
mod connect;
mod demo;
mod doctor;
mod eval;
pub mod hook;
mod invite;
mod list;
mod mcp;
mod operator;
mod pair;
mod policy;
mod restore;
mod review;
mod run;
mod serve;
mod stage;
mod status;
mod token;
mod withdraw;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Connect(connect::Args),
    Stage(stage::Args),
    Run(run::Args),
    Status(status::Args),
    List(list::Args),
    Withdraw(withdraw::Args),
    Hook(hook::Args),
    Mcp(mcp::Args),
    Review(review::Args),
    Serve(serve::Args),
    #[command(subcommand)]
    Agent(agent::Args),
    #[command(subcommand)]
    Operator(operator::Args),
    Invite(invite::Args),
    Pair(pair::Args),
    Token(token::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    #[command(subcommand)]
    Audit(audit::Args),
    #[command(subcommand)]
    Policy(policy::Args),
    #[command(subcommand)]
    Backend(backend::Args),
    #[command(subcommand)]
    Eval(eval::Args),
    Doctor(doctor::Args),
    Demo(demo::Args),
    Acme(acme::Args),
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Connect(args) => connect::run(args).await,
            Self::Stage(args) => stage::run(args).await,
            Self::Run(args) => run::run(args).await,
            Self::Status(args) => status::run(args).await,
            Self::List(args) => list::run(args).await,
            Self::Withdraw(args) => withdraw::run(args).await,
            Self::Hook(args) => hook::run(args).await,
            Self::Mcp(args) => mcp::run(args).await,
            Self::Review(args) => review::run(args).await,
            Self::Serve(args) => serve::run(args).await,
            Self::Agent(args) => agent::run(args),
            Self::Operator(args) => operator::run(args).await,
            Self::Invite(args) => invite::run(args).await,
            Self::Pair(args) => pair::run(args).await,
            Self::Token(args) => token::run(args),
            Self::Backup(args) => backup::run(args).await,
            Self::Restore(args) => restore::run(args).await,
            Self::Audit(args) => audit::run(args).await,
            Self::Policy(args) => policy::run(args),
            Self::Backend(args) => backend::run(args).await,
            Self::Eval(args) => eval::run(args).await,
            Self::Doctor(args) => doctor::run(args).await,
            Self::Acme(args) => acme::run(args).await,
            Self::Demo(args) => demo::run(args).await,
            Self::Completions(args) => completions::run(args),
        }
    }
}
