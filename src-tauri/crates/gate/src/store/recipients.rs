//! Who has had mail from this gate. Only digests are kept, so purging leaves no address behind.

use countersign_core::{Digest, Json};

use super::{Store, Tx};
use crate::Result;

fn digest(address: &str) -> String {
    Digest::of(address.to_lowercase()).to_string()
}

impl Store {
    pub async fn never_mailed(&self, addresses: impl Iterator<Item = &str>) -> Result<Vec<String>> {
        let mut unknown = Vec::new();
        for address in addresses {
            let select =
                sqlx::query("SELECT 1 FROM recipients WHERE digest = $1").bind(digest(address));
            if select.fetch_optional(self.readers()).await?.is_none() {
                unknown.push(address.to_owned());
            }
        }
        Ok(unknown)
    }

    pub async fn remember_mailed(&self, addresses: impl Iterator<Item = &str>) -> Result<()> {
        let digests = Json::of(&addresses.map(digest).collect::<Vec<_>>()).to_string();
        let job = async move |tx: &mut Tx| {
            let insert =
                sqlx::query("INSERT OR IGNORE INTO recipients SELECT value FROM json_each($1)");
            insert.bind(digests).execute(tx.connection().await?).await?;
            Ok(())
        };
        self.write(|tx| Box::pin(job(tx))).await
    }
}
