//! The desktop's two signed documents. The database holds them; their files are only mirrors.

use std::path::PathBuf;

use countersign_client::home;
use countersign_client::signer::Signer;
use countersign_core::audit::Record;
use countersign_core::{Digest, PublicKey};

use super::{OperatorSettings, Source};
use crate::store::{self, Actor};
use crate::{Code, Error, Gate, Result, blocking};

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Document {
    Settings,
    Policy,
}

impl Document {
    pub fn adoption(self, actor: &Actor, text: &str) -> Record {
        Record { digest: Some(Digest::of(text)), ..actor.did(&format!("adopt_{self}")) }
    }

    fn purpose(self) -> String {
        format!("countersign {self}")
    }
}

impl Gate {
    pub(crate) fn file_of(&self, document: Document) -> PathBuf {
        match document {
            Document::Settings => self.0.home.settings(),
            Document::Policy => self.settings().policy.clone().unwrap_or(self.0.home.policy()),
        }
    }

    /// As it is in force.
    pub(crate) fn text_of(&self, document: Document) -> String {
        match document {
            Document::Settings => self.settings().to_yaml(),
            Document::Policy => self.policy().text().to_owned(),
        }
    }

    pub(super) fn owner(&self, signer: &Signer) -> Result<&OperatorSettings> {
        match &self.0.source {
            Source::Signed(operator) if operator.public_key == signer.key.public() => Ok(operator),
            _ => Err(Code::Settings.because("this key cannot change the gate's settings")),
        }
    }

    pub(crate) async fn save_signed(
        &self,
        document: Document,
        text: String,
        signer: &Signer,
    ) -> Result<()> {
        let record = document.adoption(&Actor::Operator(self.owner(signer)?.name.clone()), &text);
        let signature = self.signature(document, &text, signer);
        let name = document.to_string();
        self.0.store.write(|tx| Box::pin(tx.save_document(record, name, text, signature))).await
    }

    /// `Some(None)` if there is one, but it was altered or the operator has a new key.
    pub(crate) async fn last_signed(&self, document: Document) -> Result<Option<Option<String>>> {
        let Source::Signed(OperatorSettings { public_key, .. }) = &self.0.source else {
            return Ok(None);
        };
        self.last_signed_by(document, *public_key).await
    }

    pub(super) async fn last_signed_by(
        &self,
        document: Document,
        key: PublicKey,
    ) -> Result<Option<Option<String>>> {
        let last = store::settings::last(self.0.store.readers(), &document.to_string()).await?;
        Ok(last.map(|(text, signature)| {
            key.verifies(&document.purpose(), &self.bound(&text), &signature).then_some(text)
        }))
    }

    pub(super) fn signature(&self, document: Document, text: &str, signer: &Signer) -> String {
        signer.key.sign(&document.purpose(), &self.bound(text))
    }

    /// Brings the file up to date with a document that has replaced `earlier`. The document is in
    /// force whether or not that can be done now.
    pub(crate) async fn tidy_file(&self, document: Document, earlier: String) {
        self.write_file(document, self.text_of(document), earlier).await
    }

    /// Keeps a copy of the file unless it holds `earlier`.
    pub(super) async fn write_file(&self, document: Document, text: String, earlier: String) {
        let path = self.file_of(document);
        let tidied = blocking(move || {
            // What was typed into the file may be nowhere else.
            if let Ok(typed) = std::fs::read(&path)
                && ![&earlier, &text].iter().any(|known| known.as_bytes() == typed)
            {
                let copy = path.with_added_extension("bak");
                home::write_private(&copy, &typed).map_err(Error::own_file(&copy))?;
            }
            home::write_private(&path, text.as_bytes()).map_err(Error::own_file(&path))
        });
        if let Err(error) = tidied.await {
            tracing::warn!("{error}");
        }
    }

    fn bound(&self, text: &str) -> Vec<u8> {
        format!("{}\n{text}", self.info().id).into_bytes()
    }
}
