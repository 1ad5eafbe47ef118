//! Who has had mail from this gate. Only digests are kept, so purging leaves no address behind.

use countersign_core::Digest;

use super::sql;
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
                sql::query("SELECT 1 FROM recipients WHERE digest = $1").bind(digest(address));
            if !select.exists(self.readers()).await? {
                unknown.push(address.to_owned());
            }
        }
        Ok(unknown)
    }

    pub async fn remember_mailed(&self, addresses: impl Iterator<Item = &str>) -> Result<()> {
        let digests = Vec::from_iter(addresses.map(digest));
        let job = async move |tx: &mut Tx| {
            let insert = sql::query(
                "INSERT INTO recipients SELECT value FROM json_each($1) WHERE true ON CONFLICT DO NOTHING",
            );
            insert.bind(digests).execute(tx.connection().await?).await?;
            Ok(())
        };
        self.write(|tx| Box::pin(job(tx))).await
    }
}
