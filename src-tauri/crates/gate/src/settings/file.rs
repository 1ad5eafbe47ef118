//! The administrator's changes to the agents and operators in a settings file.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use countersign_client::home;
use countersign_client::platform::{keep_access, lock_folder};
use serde::Serialize;

use super::{AgentSettings, OperatorSettings, Settings, lists};
use crate::{Code, Result};

/// Each change keeps the file's comments, layout and permissions, and is saved only if it loads.
pub struct SettingsFile<'a>(pub &'a Path);

impl SettingsFile<'_> {
    pub fn add_agent(&self, agent: AgentSettings) -> Result<()> {
        let add = |yaml: &str, wanted: &mut Settings| {
            let edited = lists::add(yaml, "agents", &json(&agent));
            wanted.agents.push(agent);
            edited
        };
        self.change(add).map(drop)
    }

    pub fn add_operator(&self, operator: OperatorSettings) -> Result<()> {
        let add = |yaml: &str, wanted: &mut Settings| {
            let edited = lists::add(yaml, "operators", &json(&operator));
            wanted.operators.push(operator);
            edited
        };
        self.change(add).map(drop)
    }

    /// Whether there was one.
    pub fn remove_agent(&self, name: &str) -> Result<bool> {
        self.change(|yaml, wanted| {
            let index = wanted.agents.iter().position(|it| it.name == name)?;
            wanted.agents.remove(index);
            lists::remove(yaml, "agents", index)
        })
    }

    /// Whether there was one.
    pub fn remove_operator(&self, name: &str) -> Result<bool> {
        self.change(|yaml, wanted| {
            let index = wanted.operators.iter().position(|it| it.name == name)?;
            wanted.operators.remove(index);
            lists::remove(yaml, "operators", index)
        })
    }

    /// `edit` changes the settings, and gives the text that should read as them.
    fn change(&self, edit: impl FnOnce(&str, &mut Settings) -> Option<String>) -> Result<bool> {
        let change = || {
            let io = |error: io::Error| error.to_string();
            let real = self.0.canonicalize().map_err(io)?;
            // The folder is locked, as the file is about to be replaced.
            let _turn = lock_folder(home::parent(&real)).map_err(io)?;
            let text = super::read_file(&real)?;
            let yaml = text.trim_start_matches('\u{feff}');
            let before = Settings::from_yaml(yaml)?;
            let mut wanted = before.clone();
            let edited = edit(yaml, &mut wanted);
            if wanted == before {
                return Ok(false);
            }
            Settings::parse_at(&wanted.to_yaml(), self.0, &Settings::default())?;
            let edited = edited
                .filter(|edited| Settings::from_yaml(edited).is_ok_and(|read| read == wanted))
                .ok_or("its layout, such as an anchor, needs this change made by hand")?;
            replace(&real, &[&text[..text.len() - yaml.len()], &edited].concat()).map_err(io)?;
            Ok::<_, String>(true)
        };
        let unchanged = |cause| format!("{} was not changed: {cause}", self.0.display());
        change().map_err(|cause| Code::Settings.because(unchanged(cause)))
    }
}

fn json(entry: &impl Serialize) -> String {
    serde_json::to_string(entry).expect("an entry holds only text")
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let original = File::open(path)?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    keep_access(file.as_file(), &original)?;
    file.as_file().set_permissions(original.metadata()?.permissions())?;
    file.as_file().sync_all()?;
    // Windows does not replace a file that is open.
    drop(original);
    file.persist(path)?;
    Ok(())
}
