//! The desktop's operator has a new key. It inherits nothing that the old one signed.
//!
//! The gate finds this out from its own records, so no way of changing the key goes unlogged.

use countersign_client::signer::Signer;
use countersign_core::PublicKey;
use countersign_core::audit::Record;

use super::{Document, Settings};
use crate::store::{self, Actor, Tx};
use crate::{Gate, Result};

const VOID: &str = "the operator's key was replaced; ask again";

impl Gate {
    /// Puts the operator's key on record, before any agent is let in.
    pub async fn enrol(&self, signer: &Signer) -> Result<()> {
        let new = self.owner(signer)?.public_key;
        let document = Document::Settings;
        let last = store::settings::last(self.0.store.readers(), &document.to_string()).await?;
        let Some((yaml, _)) = last else {
            // The settings name the operator.
            return self.save_signed(document, self.text_of(document), signer).await;
        };
        let named =
            Settings::from_yaml(&yaml).ok().and_then(|it| Some(it.operators.first()?.public_key));
        match named.filter(|old| *old != new) {
            Some(old) if self.last_signed_by(document, old).await?.flatten().is_some() => {
                self.succeed(old, signer).await
            }
            _ => Ok(()),
        }
    }

    /// The new key signs what is in force without the old one, which grants nothing. What the old
    /// key signed goes into the files, from where it is offered like any other edit.
    async fn succeed(&self, old: PublicKey, signer: &Signer) -> Result<()> {
        let actor = Actor::Operator(signer.name.clone());
        let mut bare = Vec::new();
        for document in [Document::Settings, Document::Policy] {
            let Some(earlier) = self.last_signed_by(document, old).await? else { continue };
            if let Some(earlier) = earlier {
                self.write_file(document, earlier.clone(), earlier).await;
            }
            let text = self.text_of(document);
            bare.push((document, self.signature(document, &text, signer), text));
        }
        let detail = Some(format!("from {old} to {}", signer.key.public()));
        let job = async move |tx: &mut Tx| {
            tx.log(Record { detail, ..actor.did("replace_key") }).await?;
            tx.refuse_approved(VOID).await?;
            for (document, signature, text) in bare {
                let record = document.adoption(&actor, &text);
                tx.save_document(record, document.to_string(), text, signature).await?;
            }
            Ok(())
        };
        self.0.store.write(|tx| Box::pin(job(tx))).await
    }
}
