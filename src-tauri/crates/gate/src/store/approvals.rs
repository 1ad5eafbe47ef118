//! The tally on an action that needs several operators, and the marks behind it.

use countersign_core::audit;
use countersign_core::team::Approvals;
use countersign_core::{Action, Json, Time};

use super::log::unreadable;
use super::sql;
use super::{Store, Tx};
use crate::Result;

impl Tx {
    /// Stores a new tally, if there is one.
    pub(super) async fn keep_approvals(
        &mut self,
        action: &mut Action,
        approvals: Option<Approvals>,
    ) -> Result<()> {
        let Some(approvals) = approvals else { return Ok(()) };
        let update = sql::query("UPDATE actions SET approvals = $1 WHERE id = $2");
        self.write(update.bind(Json::of(&approvals).to_string()).bind(&action.id)).await?;
        action.approvals = Some(approvals);
        Ok(())
    }

    /// The marks that were spent on an action, each with when the gate took it.
    pub async fn marks(&mut self, id: &str) -> Result<Vec<(String, Time)>> {
        let select =
            sql::query("SELECT line FROM actions JOIN audit ON action = actions.seq WHERE id = $1");
        let lines: Vec<String> = select.bind(id).fetch_all(self.connection().await?).await?;
        let mut marks = Vec::new();
        for line in lines {
            let (entry, _) = audit::read_line(&line).map_err(unreadable)?;
            marks.extend(entry.record.mark.map(|mark| (mark, entry.at)));
        }
        Ok(marks)
    }
}

impl Store {
    /// The ids of the waiting actions that have a tally.
    pub async fn being_tallied(&self) -> Result<Vec<String>> {
        let select =
            sql::query("SELECT id FROM actions WHERE state = 'staged' AND approvals IS NOT NULL");
        Ok(select.fetch_all(self.readers()).await?)
    }
}
