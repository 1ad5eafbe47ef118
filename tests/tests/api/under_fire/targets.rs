//! Where the effects land. Each counts what reaches it, and none drops a repeat.

use std::collections::HashMap;
use std::path::Path;

use countersign_tests::backends::StandIn;
use countersign_tests::servers::{Security, Server};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::disk::{Disk, deed};
use super::job::{Job, Kind};

pub struct Targets {
    pub disk: Disk,
    mail: Server,
    http: Server,
    shop: StandIn,
}

pub struct Counts(HashMap<String, usize>);

impl Targets {
    pub async fn start(workspace: &Path) -> Self {
        let (mail, http) =
            tokio::join!(Server::mail(Security::Plain), Server::http(Security::Plain));
        Self { disk: Disk::watch(workspace), mail, http, shop: StandIn::start().await }
    }

    /// As `env` takes them.
    pub fn variables(&self) -> [String; 3] {
        self.mail.variables().map(|(name, value)| format!("{name}={value}"))
    }

    pub fn add_to(&self, settings: &mut Value) {
        settings["mail"] = self.mail.as_mail();
        settings["endpoints"] = self.http.as_endpoints();
        settings["backends"] = json!([{"name": "shop", "url": self.shop.url, "provenance": false}]);
    }

    pub async fn counts(&self) -> Counts {
        let mut names = self.disk.deeds().await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        for mail in self.mail.received() {
            names.push(text(&mail["recipients"][0]).replace("@acme.example", ""));
        }
        for request in self.http.received() {
            names.push(text(&request["path"]).replace("/v1/", ""));
        }
        for call in self.shop.books().calls.iter().filter(|call| call.route == "/apply") {
            let staged: Value = serde_json::from_str(&text(&call.body["canonical"])).unwrap();
            names.push(text(&staged["args"]["items"][0]["id"]));
        }
        let mut counts = HashMap::new();
        names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
        Counts(counts)
    }

    /// Does the work of a write or a request behind the gate's back.
    pub async fn deliver_twice(&self, job: &Job) {
        for _ in 0..2 {
            if job.kind == Kind::Write {
                self.disk.swap_in(&job.files[0].name);
            } else {
                let mut stream = TcpStream::connect(("127.0.0.1", self.http.port)).await.unwrap();
                let request = format!("POST /v1/{} HTTP/1.0\r\n\r\n", job.name);
                stream.write_all(request.as_bytes()).await.unwrap();
                stream.read_to_end(&mut Vec::new()).await.unwrap();
            }
        }
    }
}

impl Counts {
    /// How often each of its files was changed, or else how often it arrived.
    pub fn of(&self, job: &Job) -> Vec<usize> {
        let count = |name: &str| self.0.get(name).copied().unwrap_or_default();
        if job.files.is_empty() {
            return vec![count(&job.name)];
        }
        job.files.iter().map(|file| count(&deed(&file.name, file.after.is_some()))).collect()
    }
}
