//! What sync reads from a gate, and the voiding of a mark.

use std::collections::HashMap;

use countersign_core::feed::{Row, Voided};
use countersign_core::{Digest, Time};
use futures_util::TryStreamExt;

use super::actions::{about, from_row};
use super::sql;
use super::{Actor, Store, Tx};
use crate::Result;

const MAX_ROWS: i64 = 1000;
const MAX_BYTES: usize = 4 * 1024 * 1024;
const TARGET_BYTES: usize = 67;

impl Store {
    pub async fn last_seq(&self) -> Result<u64> {
        let select = sql::query("SELECT coalesce(max(seq), 0) FROM audit");
        let seq: i64 = select.fetch_one(self.readers()).await?;
        Ok(seq.cast_unsigned())
    }

    pub async fn lines_between(&self, first: u64, last: u64) -> Result<Vec<String>> {
        let select = sql::query("SELECT line FROM audit WHERE seq BETWEEN $1 AND $2 ORDER BY seq");
        let select = select.bind(first.cast_signed()).bind(last.cast_signed());
        Ok(select.fetch_all(self.readers()).await?)
    }

    /// A batch of the actions last changed after the entry `after`, and the entry up to which that
    /// is all of them: `reach`, unless the batch filled up.
    pub async fn rows(&self, after: u64, reach: u64) -> Result<(Vec<Row>, u64)> {
        // The stretch is fixed first. An action that changes meanwhile leaves it, and comes later.
        let after = after.cast_signed();
        let select = sql::query(
            "SELECT changed_seq FROM actions WHERE changed_seq > $1 ORDER BY changed_seq
             LIMIT 1 OFFSET $2",
        );
        let full: Option<i64> =
            select.bind(after).bind(MAX_ROWS - 1).fetch_optional(self.readers()).await?;
        let reach = full.map_or(reach, |full| reach.min(full.cast_unsigned()));

        let select = sql::query(
            "SELECT action, target FROM claims WHERE action IN (
                SELECT seq FROM actions WHERE changed_seq > $1 AND changed_seq <= $2)",
        );
        let select = select.bind(after).bind(reach.cast_signed());
        let claims: Vec<(i64, String)> = select.fetch_all(self.readers()).await?;
        let mut targets = HashMap::<_, Vec<_>>::new();
        for (seq, target) in claims {
            targets.entry(seq).or_default().push(Digest::of(target));
        }

        let select = sql::query(
            "SELECT * FROM actions WHERE changed_seq > $1 AND changed_seq <= $2 ORDER BY changed_seq",
        );
        let select = select.bind(after).bind(reach.cast_signed());
        let (mut found, mut rows, mut bytes) =
            (select.fetch::<sql::Row>(self.readers()), Vec::new(), 0);
        while let Some(row) = found.try_next().await? {
            let seq: i64 = row.get("seq")?;
            let changed_seq = row.get::<i64>("changed_seq")?.cast_unsigned();
            let (action, targets) = (from_row(&row)?, targets.remove(&seq).unwrap_or_default());
            let result: Option<String> = row.get("result")?;
            let texts = [&result, &action.note, &action.reason, &action.folder];
            bytes += texts.into_iter().flatten().map(String::len).sum::<usize>();
            bytes += targets.len() * TARGET_BYTES;
            rows.push(Row { seq: seq.cast_unsigned(), changed_seq, targets, action });
            if bytes >= MAX_BYTES {
                return Ok((rows, changed_seq));
            }
        }
        Ok((rows, reach))
    }

    /// When the last of the purged actions ended.
    pub async fn purged_through(&self) -> Result<Option<Time>> {
        let select = sql::query("SELECT max(updated_at) FROM actions WHERE purged");
        let millis: Option<i64> = select.fetch_one(self.readers()).await?;
        Ok(millis.map(Time::from_millis))
    }
}

impl Tx {
    pub async fn void(&mut self, id: String, operator: String, jti: String) -> Result<Voided> {
        super::steps::check_jti(&jti)?;
        let action = self.action(&id).await?;
        // The second row tells a voided mark from one that was taken, if the call is repeated.
        let tombstone = format!("void {jti}");
        let select =
            sql::query("SELECT jti FROM spent_marks WHERE issuer = $1 AND jti IN ($2, $3)");
        let select = select.bind(&operator).bind(&jti).bind(&tombstone);
        let known: Vec<String> = select.fetch_all(self.connection().await?).await?;
        if known.is_empty() {
            let insert = sql::query("INSERT INTO spent_marks VALUES ($1, $2), ($1, $3)");
            self.write(insert.bind(&operator).bind(&jti).bind(&tombstone)).await?;
            self.log(about(&action, Actor::Operator(operator).did("void_mark"))).await?;
        }
        let select = sql::query("SELECT changed_seq FROM actions WHERE id = $1");
        let changed_seq: i64 = select.bind(&id).fetch_one(self.connection().await?).await?;
        Ok(Voided { spent: known == [jti], changed_seq: changed_seq.cast_unsigned() })
    }
}
