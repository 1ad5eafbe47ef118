//! Where the operator's key is kept: the system keyring, or a file under a passphrase.
//!
//! A record in the home folder names the place and the key's public half. While it exists, a keyring
//! that is locked, away or emptied is an error and not a first run. Only the operator replaces a key.
//! Every call here can block.

mod connection;
pub(crate) mod sealed;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io};

use countersign_core::{Digest, PublicKey, SigningKey};
pub use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use crate::home::{self, Home};
use crate::signer::Signer;
use crate::system;

const SERVICE: &str = "countersign";

#[derive(Clone, Debug)]
pub struct Keystore {
    home: Home,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Keyring,
    File,
}

/// What can be had without the operator.
pub enum Stored {
    Nothing,
    Sealed,
    Open(Box<Signer>),
}

#[derive(Serialize, Deserialize)]
struct Record {
    name: String,
    place: Place,
    public_key: PublicKey,
}

impl Record {
    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a record serialises")
    }
}

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("the system keyring is not running; start it and try again")]
    NoKeyring,
    #[error("the system keyring is locked or refused access ({0}); unlock it and try again")]
    Keyring(keyring::Error),
    #[error("the operator key is no longer in {place}")]
    Lost { place: String },
    #[error("the key in {0} is not the operator key that was set up here")]
    OtherKey(String),
    #[error("an operator key is already set up here")]
    Exists,
    #[error("that is not the passphrase")]
    WrongPassphrase,
    #[error("a passphrase needs at least {} characters", sealed::MIN_PASSPHRASE_CHARS)]
    ShortPassphrase,
    #[error("{path} is damaged: {cause}")]
    Damaged { path: PathBuf, cause: String },
    #[error("cannot use {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
}

impl KeyError {
    /// The key's place could be read, and does not hold it.
    pub fn is_loss(&self) -> bool {
        matches!(self, Self::Lost { .. } | Self::OtherKey(_))
    }
}

impl From<keyring::Error> for KeyError {
    fn from(error: keyring::Error) -> Self {
        match error {
            keyring::Error::NoDefaultStore => Self::NoKeyring,
            other => Self::Keyring(other),
        }
    }
}

pub fn has_keyring() -> bool {
    connection::entry(SERVICE, "any").is_ok()
}

impl Keystore {
    pub fn new(home: Home) -> Self {
        Self { home }
    }

    /// `None` on a first run.
    pub fn place(&self) -> Result<Option<Place>, KeyError> {
        Ok(match self.record()? {
            Some(record) => Some(record.place),
            // A first run can be cut short between writing the key and recording it.
            None => read(&self.key_file())?.map(|_| Place::File),
        })
    }

    pub fn create_in_keyring(&self, name: &str) -> Result<Signer, KeyError> {
        self.prepare_first_run()?;
        let key = match self.keyring_key()? {
            Some(unrecorded) => unrecorded,
            None => {
                let key = system::new_key();
                self.entry()?.set_password(&key.expose_secret_text())?;
                key
            }
        };
        self.remember(name, Place::Keyring, key)
    }

    pub fn create_in_file(&self, name: &str, passphrase: SecretString) -> Result<Signer, KeyError> {
        self.prepare_first_run()?;
        let key = system::new_key();
        create(&self.key_file(), &sealed::seal(&key, passphrase)?)?;
        self.remember(name, Place::File, key)
    }

    pub fn stored(&self) -> Result<Stored, KeyError> {
        match self.place()? {
            None => Ok(Stored::Nothing),
            Some(Place::File) => match read(&self.key_file())? {
                Some(_) => Ok(Stored::Sealed),
                None => Err(self.lost(Place::File)),
            },
            Some(Place::Keyring) => match (self.record()?, self.keyring_key()?) {
                (Some(record), Some(key)) => Ok(Stored::Open(self.matching(record, key)?.into())),
                _ => Err(self.lost(Place::Keyring)),
            },
        }
    }

    /// Makes a key in place of one that is lost, and never adopts one that somebody else put there.
    /// With no passphrase, it goes in the keyring.
    pub fn replace_lost(&self, passphrase: Option<SecretString>) -> Result<Signer, KeyError> {
        let name = match (self.stored(), self.record()?) {
            (Err(error), Some(record)) if error.is_loss() => record.name,
            (Err(error), _) => return Err(error),
            (Ok(_), _) => return Err(KeyError::Exists),
        };
        let key = system::new_key();
        let place = if passphrase.is_some() { Place::File } else { Place::Keyring };
        let record = Record { name, place, public_key: key.public() };
        let sealed = passphrase.map(|passphrase| sealed::seal(&key, passphrase)).transpose()?;
        if sealed.is_none() {
            self.entry()?.set_password(&key.expose_secret_text())?;
        }
        overwrite(&self.record_file(), &record.to_json())?;
        // After the record, so that a crash between the two only loses the key again.
        if let Some(sealed) = sealed {
            overwrite(&self.key_file(), &sealed)?;
        }
        Ok(Signer { name: record.name, key })
    }

    /// `name` is used only for a key that was never recorded.
    pub fn unlock(&self, name: &str, passphrase: SecretString) -> Result<Signer, KeyError> {
        let path = self.key_file();
        let bytes = read(&path)?.ok_or_else(|| self.lost(Place::File))?;
        let key = sealed::open(&bytes, passphrase, &path)?;
        match self.record()? {
            Some(record) => self.matching(record, key),
            None => self.remember(name, Place::File, key),
        }
    }

    fn prepare_first_run(&self) -> Result<(), KeyError> {
        self.home
            .create()
            .map_err(|cause| KeyError::Io { path: self.home.path().into(), cause })?;
        self.place()?.map_or(Ok(()), |_| Err(KeyError::Exists))
    }

    fn remember(&self, name: &str, place: Place, key: SigningKey) -> Result<Signer, KeyError> {
        let record = Record { name: name.to_owned(), place, public_key: key.public() };
        create(&self.record_file(), &record.to_json())?;
        Ok(Signer { name: record.name, key })
    }

    fn matching(&self, record: Record, key: SigningKey) -> Result<Signer, KeyError> {
        if key.public() != record.public_key {
            return Err(KeyError::OtherKey(self.describe(record.place)));
        }
        Ok(Signer { name: record.name, key })
    }

    fn record(&self) -> Result<Option<Record>, KeyError> {
        let path = self.record_file();
        let parsed = read(&path)?.map(|bytes| serde_json::from_slice(&bytes)).transpose();
        parsed.map_err(|cause| KeyError::Damaged { path, cause: cause.to_string() })
    }

    fn keyring_key(&self) -> Result<Option<SigningKey>, KeyError> {
        match self.entry()?.get_password() {
            Ok(text) => SigningKey::from_secret_text(&text)
                .map(Some)
                .map_err(|_| KeyError::OtherKey(self.describe(Place::Keyring))),
            Err(keyring::Error::NoEntry) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn entry(&self) -> Result<keyring::Entry, KeyError> {
        entry(&self.home, "operator")
    }

    fn lost(&self, place: Place) -> KeyError {
        KeyError::Lost { place: self.describe(place) }
    }

    fn describe(&self, place: Place) -> String {
        match place {
            Place::Keyring => "the system keyring".into(),
            Place::File => self.key_file().display().to_string(),
        }
    }

    fn record_file(&self) -> PathBuf {
        self.home.path().join("operator.json")
    }

    fn key_file(&self) -> PathBuf {
        self.home.path().join("operator.key.age")
    }
}

/// Each home folder has its own entries, however its path is spelled.
pub(crate) fn entry(home: &Home, label: &str) -> Result<keyring::Entry, KeyError> {
    let path = home.path();
    let real = path.canonicalize().map_err(|cause| KeyError::Io { path: path.into(), cause })?;
    let account = format!("{label}-{}", Digest::of(real.as_os_str().as_encoded_bytes()));
    Ok(connection::entry(SERVICE, &account)?)
}

pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, KeyError> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(KeyError::Io { path: path.into(), cause }),
    }
}

fn create(path: &Path, bytes: &[u8]) -> Result<(), KeyError> {
    home::create_private(path, bytes).map_err(|cause| KeyError::Io { path: path.into(), cause })
}

fn overwrite(path: &Path, bytes: &[u8]) -> Result<(), KeyError> {
    home::write_private(path, bytes).map_err(|cause| KeyError::Io { path: path.into(), cause })
}
