//! Checks as an agent would meet them: whether the gate answers, and takes the token.

use std::io;

use countersign_client::agent::{self, Agent};
use countersign_client::home::Home;
use countersign_client::{Error, Link};

use super::{Finding, Report};

pub async fn gate(home: &Home, report: &mut Report) -> io::Result<()> {
    let answer = async {
        let url = agent::gate_url()?;
        let version = agent::gate_info(&url).await?.version;
        Ok(format!("version {version} answers at {url}"))
    };
    match answer.await {
        Ok(answer) => {
            report.add("gate", Finding::Fine(answer))?;
            let is_needless =
                agent::variable("COUNTERSIGN_TOKEN").is_none() && !Link::names(home).is_empty();
            if is_needless { Ok(()) } else { report.add("token", token().await) }
        }
        Err(error) => report.add("gate", finding(error, "check COUNTERSIGN_URL")),
    }
}

async fn token() -> Finding {
    match async { Agent::from_env()?.list(&[], None).await }.await {
        Ok(_) => Finding::Fine("the gate accepts COUNTERSIGN_TOKEN".to_owned()),
        Err(error) => finding(
            error,
            "set COUNTERSIGN_TOKEN to what the app or `countersign token` showed for this gate",
        ),
    }
}

pub fn finding(error: Error, usual_fix: &str) -> Finding {
    // A client error that knows its own fix gives it after a semicolon.
    let message = error.to_string();
    let (what, fix) = message.split_once("; ").unwrap_or((&message, usual_fix));
    match error {
        Error::NoGate | Error::NoToken => Finding::warning(what, fix),
        _ => Finding::problem(what, fix),
    }
}
