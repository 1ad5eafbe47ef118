//! Checks of what a gate keeps on disk: its folder, settings, database and audit chain.

use std::path::Path;
use std::{fs, io};

use countersign_client::home::Home;
use countersign_client::platform::is_open_to_others;
use countersign_gate::audit::Log;
use countersign_gate::{Secret, Settings};

use super::{Finding, Report};
use crate::platform::free_bytes;

const START_A_GATE: &str = "open the Countersign app, or start `countersign serve`";
const RESTORE: &str = "stop the gate, keep a copy of its folder, and restore it from a backup";

pub fn home(home: &Home) -> Finding {
    let path = home.path().display();
    match fs::read_dir(home.path()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Finding::warning(format!("{path} does not exist yet"), START_A_GATE)
        }
        Err(error) => Finding::problem(
            format!("cannot open {path}: {error}"),
            "set COUNTERSIGN_HOME to a folder that this account owns",
        ),
        Ok(_) => exposure(home)
            .or_else(|| lack_of_room(home))
            .unwrap_or_else(|| Finding::Fine(path.to_string())),
    }
}

fn lack_of_room(home: &Home) -> Option<Finding> {
    const LEAST_BYTES: u64 = 1 << 20;

    let is_full = free_bytes(home.path())? < LEAST_BYTES;
    let what = format!("the disk of {} is full", home.path().display());
    is_full.then(|| Finding::problem(what, "free some space on it"))
}

fn exposure(home: &Home) -> Option<Finding> {
    let is_open = |path: &Path| fs::metadata(path).is_ok_and(|it| is_open_to_others(&it));
    let secrets = [home.path().to_owned(), home.gate_key(), home.database()];
    let open = secrets.iter().find(|path| is_open(path))?;
    Some(Finding::problem(
        format!("other accounts have access to {}", open.display()),
        format!("chmod -R go-rwx {:?}", home.path()),
    ))
}

pub fn settings(home: &Home, config: Option<&Path>) -> Finding {
    let (path, how_to_change) = match config {
        Some(path) => (path.to_owned(), "edit the file; `countersign serve --help` shows its form"),
        None if home.settings().exists() => (home.settings(), "change the settings in the app"),
        None => {
            let fix = "finish the set-up in the app, or name a `serve` gate's with --config";
            return Finding::warning("there are none yet", fix);
        }
    };
    let settings = match Settings::load(&path) {
        Ok(settings) => settings,
        Err(error) => return Finding::problem(error, how_to_change),
    };
    let counts = [
        ("agents", settings.agents.len()),
        ("operators", settings.operators.len()),
        ("workspaces", settings.workspaces.len()),
    ];
    if let Some(gone) = settings.workspaces.iter().find(|folder| !folder.is_dir()) {
        let what = format!("the workspace {} is not a folder", gone.display());
        Finding::problem(what, format!("create it, or {how_to_change}"))
    } else if let Some((missing, _)) = counts.iter().find(|(_, count)| *count == 0) {
        Finding::warning(format!("{} names no {missing}", path.display()), how_to_change)
    } else {
        let counts = counts.map(|(name, count)| format!("{name}: {count}")).join(", ");
        Finding::Fine(format!("{} ({counts})", path.display()))
    }
}

/// One finding for each secret that the settings name. May block on the keyring.
pub fn secrets(home: &Home, config: Option<&Path>) -> Vec<Finding> {
    // Settings that do not load have a finding of their own.
    let settings = Settings::load(config.unwrap_or(&home.settings())).unwrap_or_default();
    let check = |secret: &Secret| match (secret, secret.read(home)) {
        (Secret::Env(name), Ok(_)) => Finding::Fine(format!("{name} is set")),
        (Secret::Keyring(name), Ok(_)) => Finding::Fine(format!("{name} is in the keyring")),
        // The gate may well be started with another environment than this command.
        (Secret::Env(name), Err(_)) => Finding::warning(
            format!("{name} is not set here"),
            "make sure that it is set where the gate is started",
        ),
        (Secret::Keyring(name), Err(cause)) => Finding::problem(
            format!("{name} cannot be read: {cause}"),
            "unlock the keyring and enter it in the app's settings, or name it as {env: NAME}",
        ),
    };
    settings.secrets().map(check).collect()
}

pub async fn database(home: &Home, url: Option<&str>, report: &mut Report) -> io::Result<()> {
    let log = match Log::open(home, url).await {
        Ok(log) => log,
        Err(error) if url.is_none() && error.code() == "not_found" => {
            return report.add("database", Finding::warning("there is none yet", START_A_GATE));
        }
        Err(error) => {
            let fix = "keep a copy of the gate's folder, then do as this says";
            return report.add("database", Finding::problem(error, fix));
        }
    };
    if url.is_none() && !home.gate_key().exists() {
        let what = format!("{} is missing", home.gate_key().display());
        report.add("gate key", Finding::problem(what, "copy it back from a backup"))?;
    }
    let integrity = match log.check_integrity().await {
        Ok(()) => Finding::Fine("passes its integrity check".to_owned()),
        Err(error) => Finding::problem(error, RESTORE),
    };
    report.add("database", integrity)?;
    let chain = match log.verify().await {
        Ok(log) => {
            Finding::Fine(format!("intact up to entry {} ({})", log.head.seq, log.head.hash))
        }
        Err(error) => Finding::problem(error, RESTORE),
    };
    report.add("audit chain", chain)
}
