//! What `connect` did to a client's files, kept so that it can be undone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use countersign_client::home::Home;
use countersign_client::secrets;
use countersign_core::Digest;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Client;
use super::change::{self, compare, lines};
use super::client::Places;
use super::moving::Moved;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// Every profile that was connected, the latest last.
    #[serde(skip)]
    pub places: Vec<Places>,
    #[serde(skip)]
    pub secrets: Vec<Kept>,
    pub ways_back: BTreeMap<PathBuf, WayBack>,
    pub new_folders: Vec<PathBuf>,
    pub moved: Vec<Moved>,
}

/// The record as it is on disk, with marks in the places of its secrets.
#[derive(Default, Serialize, Deserialize)]
struct Stored {
    places: Vec<Places>,
    secrets: Vec<String>,
    record: String,
}

/// A secret of a moved server, and its name in the keyring.
pub(super) struct Kept {
    pub id: String,
    pub value: String,
}

/// From a file as `connect` left it to the file without Countersign.
#[derive(Serialize, Deserialize)]
pub(super) struct WayBack {
    from: Digest,
    /// Runs of lines, and what stood there. `None` if there was no file.
    replaced: Option<Vec<(usize, usize, String)>>,
}

impl WayBack {
    pub fn new(from: &str, to: Option<&str>) -> Self {
        let replaced = to.map(lines).map(|to| {
            let hunks = compare(&lines(from), &to).into_iter();
            hunks.map(|it| (it.before.start, it.before.end, to[it.after].concat())).collect()
        });
        Self { from: Digest::of(from), replaced }
    }

    /// `None` if the file has changed since.
    pub fn follow(&self, text: &str) -> Option<Option<String>> {
        if self.from != Digest::of(text) {
            return None;
        }
        let Some(replaced) = &self.replaced else { return Some(None) };
        let (lines, mut original, mut next) = (lines(text), String::new(), 0);
        for (start, end, was) in replaced {
            original += &(lines.get(next..*start)?.concat() + was);
            next = *end;
        }
        Some(Some(original + &lines.get(next..)?.concat()))
    }
}

impl Kept {
    /// The app deletes the gate's copy along with its server, so undoing needs one of its own.
    fn names(id: &str) -> [String; 2] {
        [id.to_owned(), format!("undo-{id}")]
    }

    pub fn store(&self, home: &Home) -> Result<()> {
        let value = self.value.as_str().into();
        let stored =
            Self::names(&self.id).iter().try_for_each(|name| secrets::set(home, name, &value));
        stored.context("cannot put a secret in the keyring")
    }

    pub fn forget(&self, home: &Home) -> Result<()> {
        let deleted = Self::names(&self.id).iter().try_for_each(|name| secrets::delete(home, name));
        deleted.context("cannot delete a secret from the keyring")
    }

    fn fetch(home: &Home, id: String) -> Result<Self> {
        let [_, name] = Self::names(&id);
        let found = secrets::get(home, &name).context("cannot read a moved server's secret")?;
        // With the secret gone, the rest can still be put back.
        Ok(Self { id, value: found.map(|it| it.expose_secret().to_owned()).unwrap_or_default() })
    }
}

/// `text` as it stands between the quotes of a JSON string.
fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// Each way in which a secret can stand in the record's JSON, and the mark that replaces it.
/// JSON holds no raw NUL, and no secret holds a character of the last private-use plane.
fn marks(secrets: &[Kept]) -> Vec<(String, String)> {
    let forms = secrets.iter().map(|it| escaped(&it.value)).flat_map(|once| [escaped(&once), once]);
    forms.zip(('\u{100000}'..).map(|mark| format!("\0{mark}"))).collect()
}

impl Record {
    pub fn path(home: &Home, client: Client) -> PathBuf {
        home.connections().join(format!("{client}.undo"))
    }

    /// Needs no keyring.
    pub fn places(home: &Home, client: Client) -> Result<Vec<Places>> {
        Ok(stored(&Self::path(home, client))?.unwrap_or_default().places)
    }

    pub fn load(home: &Home, client: Client) -> Result<Self> {
        let path = Self::path(home, client);
        let Some(Stored { places, secrets, record }) = stored(&path)? else {
            return Ok(Self::default());
        };
        let secrets: Vec<_> =
            secrets.into_iter().map(|id| Kept::fetch(home, id)).collect::<Result<_>>()?;
        let json =
            marks(&secrets).iter().fold(record, |json, (form, mark)| json.replace(mark, form));
        let record = serde_json::from_str(&json).ok().with_context(|| damaged(&path))?;
        Ok(Self { places, secrets, ..record })
    }

    pub fn to_text(&self) -> Result<String> {
        let mut marks = marks(&self.secrets);
        marks.retain(|(form, _)| !form.is_empty());
        // The longest first, as one secret may be part of another.
        marks.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));
        let json = serde_json::to_string(self)?;
        Ok(serde_json::to_string_pretty(&Stored {
            places: self.places.clone(),
            secrets: self.secrets.iter().map(|it| it.id.clone()).collect(),
            record: marks.iter().fold(json, |json, (form, mark)| json.replace(form, mark)),
        })?)
    }
}

fn stored(path: &Path) -> Result<Option<Stored>> {
    let parse = |text: String| serde_json::from_str(&text).ok().with_context(|| damaged(path));
    change::read(path)?.map(parse).transpose()
}

fn damaged(path: &Path) -> String {
    format!("{} is damaged; without it, moved servers cannot be put back", path.display())
}
