//! The desktop's signed settings.

use countersign_core::audit::Record;
use sqlx::SqlitePool;

use super::Tx;
use crate::Result;

impl Tx {
    pub async fn save_settings(
        &mut self,
        record: Record,
        yaml: &str,
        signature: &str,
    ) -> Result<()> {
        self.log(record).await?;
        let insert = sqlx::query("INSERT INTO settings VALUES ($1, $2, $3)");
        let insert = insert.bind(self.head.seq.cast_signed()).bind(yaml).bind(signature);
        self.write(insert).await?;
        Ok(())
    }
}

/// The YAML and its signature.
pub async fn last(readers: &SqlitePool) -> Result<Option<(String, String)>> {
    let select = sqlx::query_as("SELECT yaml, signature FROM settings ORDER BY seq DESC LIMIT 1");
    Ok(select.fetch_optional(readers).await?)
}
