//! The outbox of outcomes. A row is written with the step that settles its action.

use countersign_core::{Action, State, Time};

use super::sql::{self, FromRow, Readers, Row};
use super::{Actor, Store, Tx};
use crate::Result;

pub struct Due {
    seq: i64,
    pub action: String,
    pub attempts: u32,
}

impl FromRow for Due {
    fn from_row(row: Row) -> sqlx::Result<Self> {
        Ok(Self {
            seq: row.get("seq")?,
            action: row.get("action")?,
            attempts: row.get("attempts")?,
        })
    }
}

impl Tx {
    /// An agent is not told of its own doing. A later outcome replaces one that is not yet posted.
    pub(super) async fn queue_callback(&mut self, action: &Action, actor: &Actor) -> Result<()> {
        let is_settled = !action.state.is_pending() && action.state != State::Superseded;
        let is_wanted = self.settings.borrow().callback_of(&action.agent).is_some();
        if !is_settled || !is_wanted || matches!(actor, Actor::Agent(_)) {
            return Ok(());
        }
        let insert = sql::query(
            "INSERT INTO callbacks VALUES ($1, $2, $3, 0, 0)
             ON CONFLICT (action) DO UPDATE SET seq = $1, attempts = 0, due_at = 0",
        );
        self.write(insert.bind(self.head.seq.cast_signed()).bind(&action.id).bind(&action.agent))
            .await
    }
}

pub async fn due(readers: &Readers, agent: &str, now: Time, most: u32) -> Result<Vec<Due>> {
    let select = sql::query(
        "SELECT * FROM callbacks WHERE agent = $1 AND due_at <= $2 ORDER BY due_at, seq LIMIT $3",
    );
    Ok(select.bind(agent).bind(now.millis()).bind(most).fetch_all(readers).await?)
}

impl Store {
    /// Without a time for the next attempt, it leaves the outbox.
    pub async fn after_attempt(&self, due: &Due, next: Option<Time>) -> Result<()> {
        let statement = match next {
            Some(_) => "UPDATE callbacks SET attempts = attempts + 1, due_at = $2 WHERE seq = $1",
            None => "DELETE FROM callbacks WHERE seq = $1",
        };
        let statement = sql::query(statement).bind(due.seq).bind(next.map(Time::millis));
        self.write(|tx| Box::pin(tx.write(statement))).await
    }

    /// For an agent that is revoked, whose name may be given to another.
    pub async fn drop_callbacks(&self, agent: &str) -> Result<()> {
        let delete = sql::query("DELETE FROM callbacks WHERE agent = $1").bind(agent.to_owned());
        self.write(|tx| Box::pin(tx.write(delete))).await
    }
}
