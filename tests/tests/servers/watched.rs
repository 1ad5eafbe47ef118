//! A gate as an administrator runs it: with variables, flags and a log file.

use std::fs;

use countersign_client::transport;
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::Value;

pub struct Launch(Vec<String>);

impl Launch {
    /// Each variable is `NAME=VALUE`.
    pub fn new(variables: &[&str], flags: &str) -> Self {
        let script = format!("exec \"$@\" {flags} 2>>gate.log");
        let line =
            [&["env", "COUNTERSIGN_LOG_LEVEL=info"], variables, &["sh", "-c", &script, "sh"]];
        Self(line.concat().into_iter().map(str::to_owned).collect())
    }

    pub fn wrapper(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    pub async fn start(&self, change: impl FnOnce(&mut Value)) -> Serve {
        Serve::start_in(Sandbox::default(), &self.wrapper(), change).await
    }
}

pub fn log(serve: &Serve) -> String {
    fs::read_to_string(serve.sandbox.path().join("gate.log")).unwrap()
}

/// Asks as a load balancer does, under a name of its own. Status 0 means no answer.
pub async fn get(serve: &Serve, path: &str, bearer: Option<&str>) -> (u16, String) {
    let url = transport::parse_url(&format!("{}{path}", serve.url)).unwrap();
    let mut request = transport::client(&url).unwrap().get(url).header("Host", "balancer.test");
    if let Some(bearer) = bearer {
        request = request.bearer_auth(bearer);
    }
    match request.send().await {
        Ok(answer) => (answer.status().as_u16(), answer.text().await.unwrap()),
        Err(_) => (0, String::new()),
    }
}
