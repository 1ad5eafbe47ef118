//! The mail server and the HTTP endpoints, and the secrets that the gate adds for them.

use countersign_client::home::Home;
use countersign_client::{secrets, transport};
use lettre::message::Mailbox;
use reqwest::Url;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndpointSettings {
    pub name: String,
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bearer: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MailSettings {
    pub url: String,
    pub from: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<Secret>,
}

/// Where a secret is. The secret itself is never in the settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub enum Secret {
    Env(String),
    Keyring(String),
}

/// Catches a secret written in place, so that the error does not quote it.
#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Written {
    Env {
        env: String,
    },
    Keyring {
        keyring: String,
    },
    #[serde(skip_serializing)]
    Other(serde::de::IgnoredAny),
}

impl TryFrom<Written> for Secret {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Env { env } => Ok(Self::Env(env)),
            Written::Keyring { keyring } => Ok(Self::Keyring(keyring)),
            Written::Other(_) => {
                Err("name it as {env: NAME} or {keyring: NAME}; never write it here")
            }
        }
    }
}

impl From<Secret> for Written {
    fn from(secret: Secret) -> Self {
        match secret {
            Secret::Env(env) => Self::Env { env },
            Secret::Keyring(keyring) => Self::Keyring { keyring },
        }
    }
}

impl Secret {
    /// May block.
    pub fn read(&self, home: &Home) -> Result<SecretString, String> {
        match self {
            Self::Env(name) => std::env::var(name)
                .ok()
                .filter(|value| !value.is_empty())
                .map(SecretString::from)
                .ok_or_else(|| format!("the gate's environment variable {name} is not set")),
            Self::Keyring(name) => secrets::get(home, name)
                .map_err(|error| error.to_string())?
                .ok_or_else(|| format!("the keyring has no secret named {name}")),
        }
    }
}

impl EndpointSettings {
    pub(super) fn check(&self) -> Result<(), String> {
        check_url(&self.url).map_err(|why| format!("the url of the endpoint {}: {why}", self.name))
    }
}

/// For a URL that paths are added to.
pub fn check_url(url: &str) -> Result<(), &'static str> {
    let url = transport::parse_url(url)?;
    if has_credentials(&url) || url.query().is_some() || url.fragment().is_some() {
        return Err("it cannot have a user, a password, a query or a fragment");
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Security {
    Tls,
    /// Required: a server that does not offer it gets nothing.
    StartTls,
    None,
}

#[derive(PartialEq)]
pub struct MailServer {
    pub host: String,
    pub port: u16,
    pub security: Security,
}

impl MailSettings {
    pub(super) fn check(&self) -> Result<(), String> {
        self.server()?;
        self.sender()?;
        if self.user.is_some() != self.password.is_some() {
            return Err("mail needs both `user` and `password`, or neither".into());
        }
        Ok(())
    }

    pub(crate) fn sender(&self) -> Result<Mailbox, String> {
        self.from.parse().map_err(|_| format!("the mail sender {:?} is not an address", self.from))
    }

    pub fn server(&self) -> Result<MailServer, String> {
        const FORMS: &str = "the mail url must be smtps://HOST[:PORT], smtp://HOST[:PORT] for \
            STARTTLS or, on this machine only, smtp://localhost:PORT?tls=off";
        let url = Url::parse(&self.url).ok().filter(|url| !has_credentials(url)).ok_or(FORMS)?;
        let (security, usual_port) = match (url.scheme(), url.query()) {
            ("smtps", None) => (Security::Tls, 465),
            ("smtp", None | Some("tls=required")) => (Security::StartTls, 587),
            ("smtp", Some("tls=off")) if transport::is_loopback(&url) => (Security::None, 25),
            _ => return Err(FORMS.into()),
        };
        let host = url.host_str().ok_or(FORMS)?.trim_matches(['[', ']']).to_owned();
        Ok(MailServer { host, port: url.port().unwrap_or(usual_port), security })
    }
}

pub(super) fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}
