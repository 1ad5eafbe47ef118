//! What is kept for each paired gate: its pins and the operator's keys, in a folder of its own.
//!
//! Keys are filed under their public halves, so that pairing again never overwrites one in use.

use std::path::{Path, PathBuf};
use std::{fs, io};

use countersign_core::api::GateInfo;
use countersign_core::{PublicKey, SigningKey};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{PairError, blocking};
use crate::home::{self, Home};
use crate::keystore::{self, KeyError, sealed};
use crate::operator::Operator;
use crate::signer::Signer;

const RECORD: &str = "gate.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paired {
    pub name: String,
    pub url: String,
    pub id: String,
    pub public_key: PublicKey,
    pub authority: Option<String>,
    pub operator: String,
    pub signing_key: PublicKey,
    /// `None` if it was paired without a keyring.
    pub reading_key: Option<PublicKey>,
}

impl Paired {
    /// In the order of their names.
    pub fn all(home: &Home) -> Result<Vec<Self>, PairError> {
        let path = home.paired_gates();
        let folders = match fs::read_dir(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            folders => folders.map_err(unusable(&path))?,
        };
        let mut all: Vec<Self> = Vec::new();
        for folder in folders {
            let folder = folder.map_err(unusable(&path))?.path();
            if folder.is_dir() {
                all.extend(load(&folder.join(RECORD))?);
            }
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }

    /// Readable by its owner only. [`Self::forget`] removes all that is in it.
    pub fn folder(&self, home: &Home) -> PathBuf {
        home.paired_gates().join(&self.id)
    }

    /// Removes the pins and both keys from this machine. It can block.
    pub fn forget(&self, home: &Home) -> Result<(), PairError> {
        self.remove_keys(home);
        let folder = self.folder(home);
        fs::remove_dir_all(&folder).map_err(unusable(&folder))
    }

    /// With the key from the keyring, which can only read. The gate is not asked yet.
    pub async fn reader(&self, home: &Home) -> Result<Operator, PairError> {
        let (paired, home) = (self.clone(), home.clone());
        blocking(move || {
            let lost = || PairError::NoReadingKey(paired.name.clone());
            let public = paired.reading_key.ok_or_else(lost)?;
            let text = match keyring_entry(&home, public)?.get_password() {
                Err(keyring::Error::NoEntry) => return Err(lost()),
                text => text.map_err(KeyError::from)?,
            };
            let key = SigningKey::from_secret_text(&text).ok();
            paired.operator_with(key.filter(|key| key.public() == public).ok_or_else(lost)?)
        })
        .await
    }

    /// With the key that signs marks, held in memory only. The gate is not asked yet.
    pub async fn unlock(
        &self,
        home: &Home,
        passphrase: SecretString,
    ) -> Result<Operator, PairError> {
        let (paired, home) = (self.clone(), home.clone());
        blocking(move || paired.operator_with(paired.open_key(&home, passphrase)?)).await
    }

    fn operator_with(&self, key: SigningKey) -> Result<Operator, PairError> {
        let signer = Signer { name: self.operator.clone(), key };
        let gate = pin(&self.id, self.public_key);
        Ok(Operator::pinned(&self.url, self.authority.as_deref(), gate, signer)?)
    }

    pub(super) fn open_key(
        &self,
        home: &Home,
        passphrase: SecretString,
    ) -> Result<SigningKey, PairError> {
        let path = self.key_file(home);
        let key = sealed::open(&fs::read(&path).map_err(unusable(&path))?, passphrase, &path)?;
        if key.public() != self.signing_key {
            return Err(KeyError::OtherKey(path.display().to_string()).into());
        }
        Ok(key)
    }

    pub(super) fn keep_keys(
        &self,
        home: &Home,
        sealed: &[u8],
        reading: Option<&SigningKey>,
    ) -> Result<(), PairError> {
        let (folder, path) = (self.folder(home), self.key_file(home));
        Home::at(&folder).create().map_err(unusable(&folder))?;
        if let Some(key) = reading {
            let entry = keyring_entry(home, key.public())?;
            entry.set_password(&key.expose_secret_text()).map_err(KeyError::from)?;
        }
        home::create_private(&path, sealed).map_err(unusable(&path))
    }

    /// A keyring that is away must not stand in the way, and what it keeps can only read.
    pub(super) fn remove_keys(&self, home: &Home) {
        if let Some(Ok(entry)) = self.reading_key.map(|key| keyring_entry(home, key)) {
            let _ = entry.delete_credential();
        }
        let _ = fs::remove_file(self.key_file(home));
    }

    pub(super) fn save(&self, home: &Home) -> Result<(), PairError> {
        save(&self.folder(home).join(RECORD), self)
    }

    fn key_file(&self, home: &Home) -> PathBuf {
        self.folder(home).join(format!("signing-{}.age", self.signing_key))
    }
}

/// The version is no part of what is pinned.
pub(super) fn pin(id: &str, public_key: PublicKey) -> GateInfo {
    GateInfo { id: id.to_owned(), public_key, version: String::new() }
}

fn keyring_entry(home: &Home, key: PublicKey) -> Result<keyring::Entry, KeyError> {
    keystore::entry(home, &format!("reader-{key}"))
}

pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, PairError> {
    let parsed = keystore::read(path)?.map(|bytes| serde_json::from_slice(&bytes)).transpose();
    Ok(parsed.map_err(|cause| KeyError::Damaged { path: path.into(), cause: cause.to_string() })?)
}

pub(super) fn save(path: &Path, record: &impl Serialize) -> Result<(), PairError> {
    let text = serde_json::to_vec_pretty(record).expect("a record serialises");
    home::write_private(path, &text).map_err(unusable(path))
}

fn unusable(path: &Path) -> impl FnOnce(io::Error) -> PairError {
    move |cause| KeyError::Io { path: path.into(), cause }.into()
}
