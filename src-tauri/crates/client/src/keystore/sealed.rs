//! A key under a passphrase, in the age format, so that `age --decrypt` can read it too.

use std::path::Path;

use age::{DecryptError, scrypt};
use countersign_core::SigningKey;
use secrecy::{ExposeSecret, SecretString};

use super::KeyError;

pub const MIN_PASSPHRASE_CHARS: usize = 8;
/// Left alone, age sets both by timing the machine, and a busy one would write a weak file or
/// refuse a good one. These are the figures of its reference implementation.
const WORK_FACTOR: u8 = if cfg!(test) { 4 } else { 18 };
const MAX_WORK_FACTOR: u8 = 22;

pub fn seal(key: &SigningKey, passphrase: SecretString) -> Result<Vec<u8>, KeyError> {
    if passphrase.expose_secret().chars().count() < MIN_PASSPHRASE_CHARS {
        return Err(KeyError::ShortPassphrase);
    }
    let mut recipient = scrypt::Recipient::new(passphrase);
    recipient.set_work_factor(WORK_FACTOR);
    Ok(age::encrypt(&recipient, key.expose_secret_text().as_bytes())
        .expect("one passphrase can encrypt into memory"))
}

pub fn open(bytes: &[u8], passphrase: SecretString, path: &Path) -> Result<SigningKey, KeyError> {
    let damaged = |cause: String| KeyError::Damaged { path: path.into(), cause };
    let mut identity = scrypt::Identity::new(passphrase);
    identity.set_max_work_factor(MAX_WORK_FACTOR);
    let text = age::decrypt(&identity, bytes).map_err(|error| match error {
        DecryptError::DecryptionFailed => KeyError::WrongPassphrase,
        other => damaged(other.to_string()),
    })?;
    SigningKey::from_secret_text(&String::from_utf8_lossy(&text))
        .map_err(|error| damaged(error.to_string()))
}
