//! What `countersign connect` leaves for a runtime: its identity, and the gate that knows it.

use std::{fmt, fs, io};

use countersign_core::PublicKey;
use serde::{Deserialize, Serialize};

use crate::agent::{self, Agent};
use crate::home::{self, Home};
use crate::{Error, Result};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The agent's name in the gate's settings.
    pub agent: String,
    pub token: String,
    /// `None` is the desktop's gate, wherever it last listened.
    #[serde(default)]
    pub url: Option<String>,
    #[serde(default)]
    pub gate_key: Option<PublicKey>,
    /// The runtime's MCP servers that lead to the gate, which stages their calls itself.
    #[serde(default)]
    pub gated_servers: Vec<String>,
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("agent", &self.agent).finish_non_exhaustive()
    }
}

impl Link {
    /// Fails with [`Error::NotConnected`] if there is none of that name.
    pub fn load(home: &Home, name: &str) -> Result<Self> {
        let is_a_name = name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        if !is_a_name {
            return Err(Error::NotConnected(name.to_owned()));
        }
        let path = home.connection(name);
        let cause = match fs::read(&path).map(|bytes| serde_json::from_slice(&bytes)) {
            Ok(Ok(link)) => return Ok(link),
            // Serde's own words could quote the token.
            Ok(Err(error)) => format!("it is damaged at line {}", error.line()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::NotConnected(name.to_owned()));
            }
            Err(error) => error.to_string(),
        };
        Err(Error::BadLink { path, cause })
    }

    pub fn save(&self, home: &Home, name: &str) -> io::Result<()> {
        Home::at(home.connections()).create()?;
        home::write_private(&home.connection(name), self.to_text().as_bytes())
    }

    /// Holds the token.
    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a link is plain data") + "\n"
    }

    /// Of every connection, in order.
    pub fn names(home: &Home) -> Vec<String> {
        let files = fs::read_dir(home.connections()).into_iter().flatten().flatten();
        let name =
            |file: fs::DirEntry| Some(file.file_name().to_str()?.strip_suffix(".json")?.into());
        let mut names: Vec<String> = files.filter_map(name).collect();
        names.sort();
        names
    }

    /// `COUNTERSIGN_URL` has no say here: the token goes only to the gate that it is for.
    pub fn gate_url(&self, home: &Home) -> Result<String> {
        self.url.clone().map_or_else(|| agent::desktop_url(home), Ok)
    }

    pub fn open(&self, home: &Home) -> Result<Agent> {
        Ok(Agent::new(&self.gate_url(home)?, &self.token)?.noting_calls_in(home))
    }
}
