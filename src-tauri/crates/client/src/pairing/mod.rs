//! Pairs an operator with a `serve` gate: pins the gate, makes two keys, and has them enrolled.
//!
//! The keys are saved before the gate hears of them, and the gate takes the same keys twice, so a
//! pairing whose answer is lost can simply be tried again.

mod invitation;
mod paired;
pub mod wire;

use std::fs;
use std::path::PathBuf;

use countersign_core::Digest;
use countersign_core::api::Problem;
pub use invitation::Invitation;
pub use paired::Paired;
use reqwest::Method;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use self::wire::{Enrolled, Enrolment};
use crate::connection::{ANSWER_TIMEOUT, Connection};
use crate::home::Home;
use crate::keystore::{KeyError, sealed};
use crate::{Error, system};

#[derive(Debug, thiserror::Error)]
pub enum PairError {
    #[error("this is not an invitation: {0}")]
    BadInvitation(&'static str),
    #[error(
        "this invitation gives another key for the paired gate {0}. If its administrator confirms \
         the change, forget that gate first"
    )]
    OtherKey(String),
    #[error(
        "the keyring holds no key that reads {0}; ask its administrator to revoke you and invite you again"
    )]
    NoReadingKey(String),
    #[error(
        "an earlier try with this invitation may have reached the gate; use the passphrase that \
         you chose then"
    )]
    OtherPassphrase,
    #[error(transparent)]
    Key(#[from] KeyError),
    #[error(transparent)]
    Gate(#[from] Error),
}

impl PairError {
    pub fn code(&self) -> &str {
        match self {
            Self::BadInvitation(_) => "bad_invitation",
            Self::OtherKey(_) => "gate_key_changed",
            Self::NoReadingKey(_) => "no_reading_key",
            Self::OtherPassphrase | Self::Key(KeyError::WrongPassphrase) => "wrong_passphrase",
            Self::Key(KeyError::ShortPassphrase) => "short_passphrase",
            Self::Key(KeyError::NoKeyring) => "no_keyring",
            Self::Key(_) => "key",
            Self::Gate(error) => error.code(),
        }
    }
}

impl From<PairError> for Problem {
    fn from(error: PairError) -> Self {
        Self { code: error.code().to_owned(), message: error.to_string() }
    }
}

/// Keys that the gate may or may not have enrolled.
#[derive(Clone, Serialize, Deserialize)]
struct Attempt {
    invitation: Digest,
    paired: Paired,
}

/// Without a keyring only the signing key is made. An earlier pairing with the same gate is
/// replaced, once this one has succeeded.
pub async fn pair(
    home: &Home,
    invitation: &Invitation,
    passphrase: SecretString,
    with_keyring: bool,
) -> Result<Paired, PairError> {
    invitation.check()?;
    let gate = paired::pin(&invitation.gate_id, invitation.gate_key);
    let connection = Connection::pinned(&invitation.url, invitation.authority.as_deref(), gate)?;
    connection.prove().await?;

    let (at, invited) = (home.clone(), invitation.clone());
    let attempt = blocking(move || Attempt::begin(&at, &invited, passphrase, with_keyring)).await?;
    let Paired { signing_key, reading_key, .. } = attempt.paired;
    let enrolment = Enrolment { secret: invitation.secret.clone(), signing_key, reading_key };
    let request = connection.request(Method::POST, &["pair"]).timeout(ANSWER_TIMEOUT);
    let answer = connection.json(request.json(&enrolment)).await;

    let home = home.clone();
    blocking(move || match answer {
        Ok(Enrolled { operator }) => attempt.finish(&home, operator),
        Err(error) => {
            if error.code() == "invitation_refused" {
                attempt.abandon(&home);
            }
            Err(error.into())
        }
    })
    .await
}

impl Attempt {
    fn begin(
        home: &Home,
        invitation: &Invitation,
        passphrase: SecretString,
        with_keyring: bool,
    ) -> Result<Self, PairError> {
        let (known, others): (Vec<_>, Vec<_>) =
            Paired::all(home)?.into_iter().partition(|it| it.id == invitation.gate_id);
        if let Some(known) = known.iter().find(|it| it.public_key != invitation.gate_key) {
            return Err(PairError::OtherKey(known.name.clone()));
        }
        let (key, reading) = (system::new_key(), with_keyring.then(system::new_key));
        let paired = Paired {
            name: free_name(&invitation.name, &others),
            url: invitation.url.clone(),
            id: invitation.gate_id.clone(),
            public_key: invitation.gate_key,
            authority: invitation.authority.clone(),
            operator: invitation.operator.clone(),
            signing_key: key.public(),
            reading_key: reading.as_ref().map(|key| key.public()),
        };
        let mut attempt = Self { invitation: Digest::of(&invitation.secret), paired };

        if let Some(Self { paired: earlier, .. }) = paired::load(&attempt.file(home))? {
            earlier.open_key(home, passphrase).map_err(|error| match error {
                PairError::Key(KeyError::WrongPassphrase) => PairError::OtherPassphrase,
                other => other,
            })?;
            attempt.paired.signing_key = earlier.signing_key;
            attempt.paired.reading_key = earlier.reading_key;
            return Ok(attempt);
        }
        attempt.paired.keep_keys(home, &sealed::seal(&key, passphrase)?, reading.as_ref())?;
        paired::save(&attempt.file(home), &attempt).map(|()| attempt)
    }

    fn finish(self, home: &Home, operator: String) -> Result<Paired, PairError> {
        let paired = Paired { operator, ..self.paired.clone() };
        let replaced = self.present(home);
        paired.save(home)?;
        let _ = fs::remove_file(self.file(home));
        if let Some(replaced) = replaced.filter(|it| it.signing_key != paired.signing_key) {
            replaced.remove_keys(home);
        }
        Ok(paired)
    }

    fn abandon(&self, home: &Home) {
        let _ = fs::remove_file(self.file(home));
        if self.present(home).is_none_or(|it| it.signing_key != self.paired.signing_key) {
            self.paired.remove_keys(home);
        }
        // Only if nothing else is in it.
        let _ = fs::remove_dir(self.paired.folder(home));
    }

    /// The pairing with this gate that is in use.
    fn present(&self, home: &Home) -> Option<Paired> {
        Paired::all(home).ok()?.into_iter().find(|it| it.id == self.paired.id)
    }

    fn file(&self, home: &Home) -> PathBuf {
        self.paired.folder(home).join(format!("attempt-{}.json", self.invitation))
    }
}

/// One gate must not pass for another in the inbox.
fn free_name(wanted: &str, others: &[Paired]) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(|name| others.iter().all(|it| it.name != *name)).expect("the numbers do not end")
}

/// For the keyring, and for stretching a passphrase.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
