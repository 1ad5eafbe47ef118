//! Who the operators are: those that the settings file lists, and those that paired.

use countersign_core::PublicKey;

use super::{OperatorSettings, Settings};

#[derive(Clone, Debug, PartialEq)]
pub struct PairedOperator {
    pub name: String,
    pub signing_key: PublicKey,
    /// Its tokens can only read, and its marks are nobody's.
    pub reading_key: Option<PublicKey>,
}

impl PairedOperator {
    /// One key under two names would count twice in a quorum.
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self.name == other.name || self.keys().any(|key| other.keys().any(|it| it == key))
    }

    fn keys(&self) -> impl Iterator<Item = PublicKey> {
        self.reading_key.into_iter().chain([self.signing_key])
    }
}

impl Settings {
    /// Adds them to `operators`, in place of those that were added before. The file has its way
    /// with a name or a key that is in both.
    pub(crate) fn with_paired(mut self, mut paired: Vec<PairedOperator>) -> Self {
        let listed = self.listed_operators();
        paired.retain(|it| !listed.iter().any(|listed| listed.clashes_with(it)));
        let signers = listed.iter().chain(&paired);
        self.operators = signers
            .map(|it| OperatorSettings { name: it.name.clone(), public_key: it.signing_key })
            .collect();
        Self { paired, ..self }
    }

    /// Those of the file alone.
    pub(crate) fn listed_operators(&self) -> Vec<PairedOperator> {
        let listed = self.operators.iter().filter(|it| !self.is_paired(&it.name)).cloned();
        listed
            .map(|it| PairedOperator {
                name: it.name,
                signing_key: it.public_key,
                reading_key: None,
            })
            .collect()
    }

    pub(crate) fn is_paired(&self, name: &str) -> bool {
        self.paired.iter().any(|it| it.name == name)
    }

    pub(crate) fn reading_key(&self, name: &str) -> Option<PublicKey> {
        self.paired.iter().find(|it| it.name == name)?.reading_key
    }
}
