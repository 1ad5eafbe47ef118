//! Open invitations, and the operators that used theirs.

use countersign_core::audit::Record;
use countersign_core::{Digest, PublicKey, Time};
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use super::sql::{self, Connection, Db};
use super::{Actor, Location, Tx};
use crate::settings::PairedOperator;
use crate::{Code, Result};

type Keys = (String, String, Option<String>);

/// A connection for these two tables, whether or not a gate has the database open.
pub async fn beside(location: &Location) -> Result<Connection> {
    Ok(match location {
        Location::File(path) => {
            let options = SqliteConnectOptions::new().filename(path).disable_statement_logging();
            Connection::Sqlite(options.connect().await?)
        }
        Location::Postgres(server) => Connection::Postgres(server.connect().await?),
    })
}

/// Takes the place of any earlier invitation for that name.
pub async fn invite(
    db: &mut Connection,
    digest: Digest,
    operator: &str,
    expires: Time,
) -> Result<()> {
    withdraw(&mut *db, operator).await?;
    let insert = sql::query("INSERT INTO invitations VALUES ($1, $2, $3)");
    let insert = insert.bind(digest.to_string()).bind(operator);
    insert.bind(expires.millis()).execute(db).await?;
    Ok(())
}

/// Whether there was an invitation.
pub async fn withdraw(db: impl Into<Db<'_>>, operator: &str) -> Result<bool> {
    let delete = sql::query("DELETE FROM invitations WHERE operator = $1");
    Ok(delete.bind(operator).execute(db).await? > 0)
}

/// Whether there was such an operator.
pub async fn revoke(db: impl Into<Db<'_>>, name: &str, now: Time) -> Result<bool> {
    let update =
        sql::query("UPDATE operators SET revoked_at = $2 WHERE name = $1 AND revoked_at IS NULL");
    Ok(update.bind(name).bind(now.millis()).execute(db).await? > 0)
}

/// Who is invited, and until when.
pub async fn invited(db: impl Into<Db<'_>>, now: Time) -> Result<Vec<(String, Time)>> {
    let select = sql::query(
        "SELECT operator, expires_at FROM invitations WHERE expires_at > $1 ORDER BY operator",
    );
    let rows: Vec<(String, i64)> = select.bind(now.millis()).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(name, expires)| (name, Time::from_millis(expires))).collect())
}

pub async fn operators(db: impl Into<Db<'_>>) -> Result<Vec<PairedOperator>> {
    let select = sql::query(
        "SELECT name, signing_key, reading_key FROM operators WHERE revoked_at IS NULL ORDER BY name",
    );
    let rows: Vec<Keys> = select.fetch_all(db).await?;
    rows.into_iter().map(operator).collect()
}

pub async fn has_unlogged_revocations(db: impl Into<Db<'_>>) -> Result<bool> {
    let select = sql::query("SELECT name FROM operators WHERE revoked_at IS NOT NULL LIMIT 1");
    Ok(select.exists(db).await?)
}

fn operator((name, signing, reading): Keys) -> Result<PairedOperator> {
    let damaged = |_| Code::Tampered.because(format!("a key of the operator {name} is damaged"));
    let signing_key = signing.parse().map_err(damaged)?;
    let reading_key = reading.map(|key| key.parse()).transpose().map_err(damaged)?;
    Ok(PairedOperator { name, signing_key, reading_key })
}

impl Tx {
    /// Uses up the invitation and gives its operator's name. The same keys may come again, from a
    /// client that lost the answer.
    pub async fn enrol(
        &mut self,
        invitation: Digest,
        signing_key: PublicKey,
        reading_key: Option<PublicKey>,
    ) -> Result<String> {
        let refused = |cause: &str| Err(Code::InvitationRefused.because(cause));
        self.log_revocations().await?;
        let digest = invitation.to_string();
        let select = sql::query("SELECT name, signing_key, reading_key, invitation FROM operators");
        let rows: Vec<(String, String, Option<String>, String)> =
            select.fetch_all(self.connection().await?).await?;
        let mut taken = self.settings.borrow().listed_operators();
        for (name, signing, reading, used) in rows {
            let known = operator((name, signing, reading))?;
            if used == digest {
                return match (known.signing_key, known.reading_key) == (signing_key, reading_key) {
                    true => Ok(known.name),
                    false => refused(
                        "this invitation has been used; if not by you, tell the gate's administrator",
                    ),
                };
            }
            taken.push(known);
        }

        let select = sql::query("SELECT operator, expires_at FROM invitations WHERE digest = $1");
        let open: Option<(String, i64)> =
            select.bind(digest.clone()).fetch_optional(self.connection().await?).await?;
        let unknown = "this invitation was used, withdrawn or replaced; ask for a new one";
        let Some((name, expires)) = open else { return refused(unknown) };
        if expires <= self.now.millis() {
            return refused("this invitation has expired; ask for a new one");
        }
        let new = PairedOperator { name, signing_key, reading_key };
        if reading_key == Some(signing_key) || taken.iter().any(|it| it.clashes_with(&new)) {
            return refused("the invitation's name, or one of the keys, is in use on this gate");
        }

        let delete = sql::query("DELETE FROM invitations WHERE digest = $1").bind(digest.clone());
        if delete.execute(self.connection().await?).await? == 0 {
            return refused(unknown);
        }
        let detail = reading_key.map(|key| format!("reading key {key}"));
        let paired = Actor::Operator(new.name.clone()).did("pair");
        self.log(Record { key: Some(signing_key), digest: Some(invitation), detail, ..paired })
            .await?;
        let insert = sql::query("INSERT INTO operators VALUES ($1, $2, $3, $4, NULL)");
        let insert = insert.bind(new.name.clone()).bind(signing_key.to_string());
        self.write(insert.bind(reading_key.map(String::from)).bind(digest)).await?;
        Ok(new.name)
    }

    pub async fn log_revocations(&mut self) -> Result<()> {
        let delete = sql::query(
            "DELETE FROM operators WHERE revoked_at IS NOT NULL RETURNING name, signing_key",
        );
        let revoked: Vec<(String, String)> = delete.fetch_all(self.connection().await?).await?;
        for (name, key) in revoked {
            let record = Actor::Gate.did("revoke_operator");
            self.log(Record { key: key.parse().ok(), detail: Some(name), ..record }).await?;
        }
        Ok(())
    }
}
