//! The folder that holds all of Countersign's data and settings, readable by its owner only.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use countersign_core::Digest;

use crate::platform;

/// How the name of a file starts until it is whole.
const UNFINISHED: &str = ".tmp-countersign-";
const LONGEST_WRITE: Duration = Duration::from_secs(60);

static CHOSEN: OnceLock<PathBuf> = OnceLock::new();

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// `COUNTERSIGN_HOME`, else the platform's place for application data. Creates nothing.
    pub fn locate() -> io::Result<Self> {
        let named = env::var_os("COUNTERSIGN_HOME").filter(|path| !path.is_empty());
        let path =
            CHOSEN.get().cloned().or(named.map(PathBuf::from)).or_else(usual).ok_or_else(|| {
                io::Error::other("this account has no home folder; set COUNTERSIGN_HOME")
            })?;
        std::path::absolute(path).map(Self)
    }

    /// Takes the place of `COUNTERSIGN_HOME` for the rest of this process.
    pub fn choose(path: PathBuf) {
        CHOSEN.get_or_init(|| path);
    }

    /// Whether a program finds it without being told.
    pub fn is_usual(&self) -> bool {
        usual().as_ref() == Some(&self.0)
    }

    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn create(&self) -> io::Result<()> {
        platform::private_folder().recursive(true).create(&self.0)
    }

    /// Removes what a process was writing here when it was killed. A young file may be in use.
    pub fn remove_unfinished_files(&self) {
        for file in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
            if file.file_name().to_string_lossy().starts_with(UNFINISHED)
                && age().is_some_and(|age| age > LONGEST_WRITE)
            {
                // It does no harm until the next try.
                let _ = fs::remove_file(file.path());
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("gate.db")
    }

    pub fn gate_key(&self) -> PathBuf {
        self.0.join("gate.key")
    }

    /// The desktop's settings. `serve` is given its own file.
    pub fn settings(&self) -> PathBuf {
        self.0.join("settings.yaml")
    }

    /// The desktop's policy, unless its settings name another file.
    pub fn policy(&self) -> PathBuf {
        self.0.join("policy.yaml")
    }

    /// The gate's signed copy of the policy in force, for hooks.
    pub fn policy_copy(&self) -> PathBuf {
        self.0.join("policy.signed")
    }

    /// Holds the URL at which the desktop's gate last listened.
    pub fn gate_url(&self) -> PathBuf {
        self.0.join("gate.url")
    }

    /// Holds the URL at which `serve` last listened.
    pub fn serve_url(&self) -> PathBuf {
        self.0.join("serve.url")
    }

    /// Certificate authorities to trust for a gate, besides the system's.
    pub fn authorities(&self) -> PathBuf {
        self.0.join("ca.pem")
    }

    /// Holds a folder for each [`crate::pairing::Paired`] gate.
    pub fn paired_gates(&self) -> PathBuf {
        self.0.join("gates")
    }

    pub fn connections(&self) -> PathBuf {
        self.0.join("connections")
    }

    /// Holds a [`crate::Link`].
    pub fn connection(&self, name: &str) -> PathBuf {
        self.connections().join(format!("{name}.json"))
    }

    /// An empty file, made when the gate first answers a real call with `token`.
    pub fn first_call(&self, token: &str) -> PathBuf {
        self.connections().join(format!("{}.called", Digest::of(token)))
    }
}

fn usual() -> Option<PathBuf> {
    dirs::data_local_dir().map(|data| data.join("countersign"))
}

/// Writes a file that only its owner can ever read: whole and durable, or not at all.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    prepared(path, bytes)?.persist(path)?;
    sync_parent(path)
}

/// As [`write_private`], but never over an existing file: for keys.
pub fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    prepared(path, bytes)?.persist_noclobber(path)?;
    sync_parent(path)
}

fn prepared(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::with_prefix_in(UNFINISHED, parent(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn sync_parent(path: &Path) -> io::Result<()> {
    platform::open_folder(parent(path))?.iter().try_for_each(fs::File::sync_all)
}
