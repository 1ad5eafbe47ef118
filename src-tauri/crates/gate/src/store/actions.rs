//! Storing a new action, and reading one back with its payload.

use std::error::Error as StdError;
use std::str::FromStr;

use countersign_core::audit::Record;
use countersign_core::policy::{Decision, Ruling};
use countersign_core::untrusted::Passage;
use countersign_core::{Action, Blobs, Canonical, Digest, Headline, Json, State, Time};

use super::rulings::Judgement;
use super::sql::{self, Readers, Row, undecodable};
use super::{Actor, Tx};
use crate::cluster::Site;
use crate::{Code, Error, Result};

const BY_ID: &str = "SELECT * FROM actions WHERE id = $1";

pub struct NewAction {
    pub action: Action,
    pub canonical: Canonical,
    pub before: Blobs,
    pub fingerprint: Digest,
    /// What it touches, for overlaps.
    pub targets: Vec<String>,
    pub flagged: Vec<Passage>,
    pub site: Option<Site>,
}

/// An action with what the executor needs besides.
pub struct Stored {
    pub action: Action,
    /// Unhashed, since that is slow for a large one: make it a [`Canonical`] off the async threads.
    pub canonical: String,
    /// The mark that decided it, and when the gate took it.
    pub mark: Option<(String, Time)>,
    pub site: Option<Site>,
}

impl Tx {
    /// Stores it as `staged`, to wait no longer than its ruling lets it.
    pub async fn insert(
        &mut self,
        new: NewAction,
        judgement: &Judgement,
        actor: &Actor,
    ) -> Result<Action> {
        let NewAction { mut action, canonical, before, fingerprint, targets, flagged, site } = new;
        let Judgement { decision: Decision { ruling, ttl, .. }, cart, .. } = judgement;
        action.ruling = Some(ruling.clone());
        if let Some(ttl) = ttl {
            action.expires_at = action.expires_at.min(action.created_at.plus(*ttl));
        }
        let (considered, record) = judgement.shown_in(Record {
            digest: action.note.as_ref().map(Digest::of),
            detail: action.replaces.as_ref().map(|id| format!("replaces {id}")),
            ..about(&action, actor.did("stage"))
        });
        let (seq, line) = self.next_line(record);
        let insert = sql::query(
            "INSERT INTO audit VALUES ($1, $1, $2);
             INSERT INTO payloads VALUES ($1, $3);
             INSERT INTO considered VALUES ($1, $1, $21);
             INSERT INTO claims SELECT DISTINCT $1, value FROM json_each($4);
             INSERT INTO actions (seq, changed_seq, id, kind, state, hash, performer, agent, session,
                 verb, subject, flags, created_at, updated_at, expires_at, fingerprint, replaces, note,
                 edited_by, effect, rule, cause, because, amount, currency, folder, findings, site)
             VALUES ($1, $1, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $15, $16, $17, $18, $19,
                 $20, $22, $23, $24, $25, $26, $27, $28, $29, $30)",
        )
        .bind(seq)
        .bind(line)
        .bind(canonical.into_text())
        .bind(targets)
        .bind(&action.id)
        .bind(&action.kind)
        .bind(action.state.to_string())
        .bind(action.hash.to_string())
        .bind(action.performer.to_string())
        .bind(&action.agent)
        .bind(&action.session)
        .bind(action.headline.verb.to_string())
        .bind(&action.headline.subject)
        .bind(Json::of(&action.flags).to_string())
        .bind(action.created_at.millis())
        .bind(action.expires_at.millis())
        .bind(fingerprint.to_string())
        .bind(&action.replaces)
        .bind(&action.note)
        .bind(&action.edited_by)
        .bind(considered)
        .bind(ruling.effect.to_string())
        .bind(&ruling.rule)
        .bind(ruling.cause.to_string())
        .bind(&ruling.reason)
        .bind(cart.as_ref().map(|cart| cart.total.to_string()))
        .bind(cart.as_ref().map(|cart| &cart.currency))
        .bind(&action.folder).bind(Json::of(&action.findings).to_string())
        .bind(site.map(|site| Json::of(&site).to_string()));
        self.write(insert).await?;
        self.keep_passages(seq, &flagged).await?;
        self.keep_approvals(&mut action, judgement.approvals.clone()).await?;

        for (digest, bytes) in before.iter() {
            let insert = sql::query(
                "INSERT INTO blob_uses VALUES ($1, $2);
                 INSERT INTO blobs VALUES ($2, $3) ON CONFLICT DO NOTHING",
            );
            let insert = insert.bind(seq).bind(digest.to_string()).bind(&bytes[..]);
            self.write(insert).await?;
        }
        Ok(action)
    }

    pub async fn action(&mut self, id: &str) -> Result<Action> {
        Ok(from_row(&self.row(sql::query(BY_ID).bind(id)).await?.ok_or_else(not_found)?)?)
    }
}

/// Names the action, as it now stands, in an audit record.
pub fn about(action: &Action, record: Record) -> Record {
    Record {
        action: Some(action.id.clone()),
        kind: Some(action.kind.clone()),
        hash: Some(action.hash),
        state: Some(action.state),
        ..record
    }
}

pub fn not_found() -> Error {
    Code::NotFound.because("there is no such action")
}

pub async fn find(readers: &Readers, id: &str) -> Result<Action> {
    let select = sql::query(BY_ID).bind(id);
    Ok(from_row(&select.fetch_optional(readers).await?.ok_or_else(not_found)?)?)
}

pub async fn stored(readers: &Readers, id: &str) -> Result<Stored> {
    let select =
        sql::query("SELECT * FROM actions LEFT JOIN payloads ON action = seq WHERE id = $1");
    let row: Row = select.bind(id).fetch_optional(readers).await?.ok_or_else(not_found)?;
    let marked_at = row.get::<Option<i64>>("marked_at")?.map(Time::from_millis);
    let purged = || Code::Purged.because("this action has ended, and its payload was purged");
    Ok(Stored {
        action: from_row(&row)?,
        canonical: row.get::<Option<String>>("canonical")?.ok_or_else(purged)?,
        mark: row.get::<Option<String>>("mark")?.zip(marked_at),
        site: site(&row)?,
    })
}

pub async fn whereabouts(readers: &Readers, id: &str) -> Result<(State, Option<Site>)> {
    let select = sql::query("SELECT state, site FROM actions WHERE id = $1");
    let row: Row = select.bind(id).fetch_optional(readers).await?.ok_or_else(not_found)?;
    Ok((parsed(&row, "state")?, site(&row)?))
}

fn site(row: &Row) -> sqlx::Result<Option<Site>> {
    let text = row.get::<Option<String>>("site")?;
    text.map(|text| serde_json::from_str(&text)).transpose().map_err(undecodable)
}

/// What the action's targets held when it was staged.
pub async fn before(readers: &Readers, id: &str) -> Result<Blobs> {
    let select = sql::query(
        "SELECT bytes FROM actions JOIN blob_uses ON action = seq JOIN blobs USING (digest)
         WHERE id = $1",
    );
    let contents: Vec<Vec<u8>> = select.bind(id).fetch_all(readers).await?;
    crate::blocking(move || {
        let mut blobs = Blobs::default();
        for bytes in contents {
            blobs.insert(bytes);
        }
        Ok(blobs)
    })
    .await
}

pub(super) fn from_row(row: &Row) -> sqlx::Result<Action> {
    let time = |column: &str| row.get(column).map(Time::from_millis);
    let result = row.get::<Option<String>>("result")?;
    let approvals = row.get::<Option<String>>("approvals")?;
    Ok(Action {
        id: row.get("id")?,
        kind: row.get("kind")?,
        state: parsed(row, "state")?,
        hash: parsed(row, "hash")?,
        performer: parsed(row, "performer")?,
        agent: row.get("agent")?,
        session: row.get("session")?,
        folder: row.get("folder")?,
        note: row.get("note")?,
        headline: Headline { verb: parsed(row, "verb")?, subject: row.get("subject")? },
        flags: serde_json::from_str(&row.get::<String>("flags")?).map_err(undecodable)?,
        findings: serde_json::from_str(&row.get::<String>("findings")?).map_err(undecodable)?,
        ruling: ruling(row)?,
        approvals: approvals
            .as_deref()
            .map(serde_json::from_str)
            .transpose()
            .map_err(undecodable)?,
        created_at: time("created_at")?,
        updated_at: time("updated_at")?,
        expires_at: time("expires_at")?,
        decided_by: row.get("decided_by")?,
        reason: row.get("reason")?,
        result: result.map(|text| Json::parse(text.as_bytes())).transpose().map_err(undecodable)?,
        replaces: row.get("replaces")?,
        replaced_by: row.get("replaced_by")?,
        edited_by: row.get("edited_by")?,
        args: None,
        purged: row.get("purged")?,
    })
}

fn ruling(row: &Row) -> sqlx::Result<Option<Ruling>> {
    let Some(reason) = row.get("because")? else { return Ok(None) };
    let (effect, cause) = (parsed(row, "effect")?, parsed(row, "cause")?);
    Ok(Some(Ruling { effect, rule: row.get("rule")?, cause, reason }))
}

fn parsed<T>(row: &Row, column: &str) -> sqlx::Result<T>
where
    T: FromStr<Err: StdError + Send + Sync + 'static>,
{
    row.get::<String>(column)?.parse().map_err(undecodable)
}
