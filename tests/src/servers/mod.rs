//! A real SMTP server and a real HTTP server on loopback, which record what they are sent.
//!
//! They are Python's, so nothing that writes a message here also reads it. Each script says how
//! to make it misbehave.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::PATIENCE;

pub const SENDER: &str = "ACME shop <shop@acme.example>";
pub const MAIL_PASSWORD: &str = "Xq7mailPassw0rd/+z";
/// The endpoint's name. Its URL ends in `/v1`.
pub const ENDPOINT: &str = "billing";
pub const BEARER: &str = "Zk4bearerT0ken/+y9";

/// Debian's packages are for this interpreter, and not for another on the `PATH`.
const PYTHON: &str = "/usr/bin/python3";
const MAKE_CERTIFICATES: &str = "set -e
    new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
    $new -subj /CN=authority -keyout ca.key -out ca.pem
    $new -subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
        -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Security {
    Tls,
    StartTls,
    Plain,
}

pub struct Server {
    pub port: u16,
    security: Security,
    process: Child,
    folder: TempDir,
}

impl Server {
    pub async fn mail(security: Security) -> Self {
        Self::start(include_str!("mail_server.py"), security).await
    }

    pub async fn http(security: Security) -> Self {
        Self::start(include_str!("http_server.py"), security).await
    }

    async fn start(script: &str, security: Security) -> Self {
        let folder = TempDir::new().unwrap();
        let mut openssl = Command::new("sh");
        let made = openssl.args(["-c", MAKE_CERTIFICATES]).current_dir(&folder).output().await;
        assert!(made.as_ref().unwrap().status.success(), "{made:?}");

        let mut process = Command::new(PYTHON)
            .args(["-I", "-W", "ignore", "-c", script, &format!("{security:?}").to_lowercase()])
            .env("PASSWORD", MAIL_PASSWORD)
            .current_dir(&folder)
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let port = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
        let port = port.expect("the server ended without listening").parse().unwrap();
        Self { port, security, process, folder }
    }

    /// Everything so far. A request is recorded before it is answered.
    pub fn received(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.folder.path().join("received")).unwrap_or_default();
        let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub async fn stop(&mut self) {
        self.process.kill().await.unwrap();
    }

    /// What a gate needs in its environment: the secrets, and trust in this server alone.
    pub fn variables(&self) -> [(&'static str, String); 3] {
        let authority = self.folder.path().join("ca.pem").display().to_string();
        [
            ("SSL_CERT_FILE", authority),
            ("MAIL_PASSWORD", MAIL_PASSWORD.into()),
            ("BILLING_TOKEN", BEARER.into()),
        ]
    }

    /// The `mail` of a gate's settings.
    pub fn as_mail(&self) -> Value {
        let url = match self.security {
            Security::Tls => format!("smtps://127.0.0.1:{}", self.port),
            Security::StartTls => format!("smtp://127.0.0.1:{}", self.port),
            Security::Plain => format!("smtp://127.0.0.1:{}?tls=off", self.port),
        };
        json!({ "url": url, "from": SENDER, "user": "shop", "password": { "env": "MAIL_PASSWORD" } })
    }

    /// The `endpoints` of a gate's settings.
    pub fn as_endpoints(&self) -> Value {
        let scheme = if self.security == Security::Tls { "https" } else { "http" };
        let url = format!("{scheme}://127.0.0.1:{}/v1", self.port);
        json!([{ "name": ENDPOINT, "url": url, "bearer": { "env": "BILLING_TOKEN" } }])
    }
}
