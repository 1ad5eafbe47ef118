//! The desktop's signed settings and policy. The last row of each is in force.

use countersign_core::audit::Record;
use countersign_core::lifecycle::Event;

use super::sql::{self, Readers};
use super::{Actor, Step, Tx};
use crate::{Code, Result};

impl Tx {
    pub async fn save_document(
        &mut self,
        record: Record,
        document: String,
        yaml: String,
        signature: String,
    ) -> Result<()> {
        self.log(record).await?;
        let insert = sql::query("INSERT INTO settings VALUES ($1, $2, $3, $4)");
        let insert = insert.bind(self.head.seq.cast_signed()).bind(yaml).bind(signature);
        self.write(insert.bind(document)).await
    }

    /// Voids every approval that is not yet redeemed.
    pub async fn refuse_approved(&mut self, reason: &str) -> Result<()> {
        let select = sql::query("SELECT id FROM actions WHERE state = 'approved' ORDER BY seq");
        let approved: Vec<String> = select.fetch_all(self.connection().await?).await?;
        for id in approved {
            match self.advance(&id, Step::new(Event::Refuse, Actor::Gate).because(reason)).await {
                Err(error) if error.code == Code::Storage => return Err(error),
                // One that was overdue has expired instead.
                _ => {}
            }
        }
        Ok(())
    }
}

/// The YAML and its signature.
pub async fn last(readers: &Readers, document: &str) -> Result<Option<(String, String)>> {
    let select = sql::query(
        "SELECT yaml, signature FROM settings WHERE document = $1 ORDER BY seq DESC LIMIT 1",
    );
    Ok(select.bind(document).fetch_optional(readers).await?)
}
