//! Named secrets in the system keyring, such as a mail password. Every call here can block.

use secrecy::{ExposeSecret, SecretString};

use crate::home::Home;
use crate::keystore::{KeyError, entry};

/// The prefix keeps any name in the settings from reaching the operator's key.
fn named(home: &Home, name: &str) -> Result<keyring::Entry, KeyError> {
    entry(home, &format!("secret-{name}"))
}

pub fn get(home: &Home, name: &str) -> Result<Option<SecretString>, KeyError> {
    match named(home, name)?.get_password() {
        Err(keyring::Error::NoEntry) => Ok(None),
        found => Ok(Some(found?.into())),
    }
}

pub fn set(home: &Home, name: &str, secret: &SecretString) -> Result<(), KeyError> {
    Ok(named(home, name)?.set_password(secret.expose_secret())?)
}

pub fn delete(home: &Home, name: &str) -> Result<(), KeyError> {
    match named(home, name)?.delete_credential() {
        Err(keyring::Error::NoEntry) => Ok(()),
        // The app and `connect --undo` may both find it, and only one can delete it.
        Err(_) if matches!(get(home, name), Ok(None)) => Ok(()),
        deleted => Ok(deleted?),
    }
}
