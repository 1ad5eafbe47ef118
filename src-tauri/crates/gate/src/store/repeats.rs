//! Whether a request is new, a repeat, or one too many.

use std::time::Duration;

use countersign_core::{Digest, Time};

use super::Tx;
use super::sql::{self, Readers, Row, Statement};
use crate::{Code, Result};

/// How long after it was handled a request's twin is flagged.
const LATELY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub struct Arrival {
    pub agent: String,
    pub max_waiting: u32,
    pub fingerprint: Digest,
    pub identity: Identity,
}

/// What makes two requests the same one.
#[derive(Clone)]
pub enum Identity {
    /// The agent's key, with the digest of the whole request.
    Key(String, Digest),
    /// A tool call's own id, with its fingerprint. It also joins a twin that waits, because a model
    /// that tries again makes a new call.
    Call(String),
    Fingerprint,
    /// Two identical calls of a runtime are two calls.
    Nothing,
}

pub enum Admission {
    Repeat {
        id: String,
    },
    New {
        handled: Option<Handled>,
        /// Whether the agent ever has. Most have not, which spares a look at what it was.
        has_read_flagged: bool,
    },
}

/// What lately became of the request's twins.
#[derive(PartialEq)]
pub enum Handled {
    /// Each was applied as it was asked.
    Applied,
    /// One was edited or partly applied, or its outcome is unknown.
    Otherwise,
}

pub async fn admit(readers: &Readers, arrival: &Arrival, now: Time) -> Result<Admission> {
    admission(arrival, &precedents(arrival, now).fetch_one(readers).await?)
}

fn precedents(arrival: &Arrival, now: Time) -> Statement {
    let (key, fingerprint) = match &arrival.identity {
        Identity::Key(key, _) => (Some(key), None),
        Identity::Call(key) => (Some(key), Some(arrival.fingerprint.to_string())),
        Identity::Fingerprint => (None, Some(arrival.fingerprint.to_string())),
        Identity::Nothing => (None, None),
    };
    // A refresh leaves a twin with the same fingerprint, which speaks for itself; an edit does not.
    sql::query(
        "SELECT keyed.action, keyed.request,
            (SELECT id FROM actions INDEXED BY actions_by_fingerprint
             WHERE fingerprint = $3 AND agent = $1
                AND (state = 'applying' OR state = 'staged' AND expires_at > $4) LIMIT 1) AS twin,
            (SELECT min(CASE state WHEN 'applied' THEN 1 ELSE 0 END) = 1
                FROM actions AS old INDEXED BY actions_by_fingerprint
                WHERE fingerprint = $3 AND agent = $1 AND (state = 'unknown' OR updated_at > $5
                    AND (state IN ('applied', 'partial')
                        OR (SELECT fingerprint FROM actions WHERE id = old.replaced_by) <> $3)))
                AS all_applied,
            coalesce((SELECT staged FROM waiting WHERE agent = $1), 0) AS waiting,
            EXISTS (SELECT 1 FROM flagged_reads WHERE agent = $1) AS has_read_flagged
         FROM (SELECT 1) AS one LEFT JOIN idempotency_keys AS keyed ON agent = $1 AND key = $2",
    )
    .bind(&arrival.agent)
    .bind(key)
    .bind(fingerprint)
    .bind(now.millis())
    .bind(now.minus(LATELY).millis())
}

fn admission(arrival: &Arrival, found: &Row) -> Result<Admission> {
    let (keyed, waiting): (Option<String>, u32) = (found.get("action")?, found.get("waiting")?);
    let (first_request, all_applied): (Option<String>, Option<bool>) =
        (found.get("request")?, found.get("all_applied")?);
    let is_another =
        matches!(&arrival.identity, Identity::Key(_, it) if first_request != Some(it.to_string()));
    match keyed.or(found.get("twin")?) {
        Some(_) if is_another => Err(Code::IdempotencyConflict
            .because("this Idempotency-Key was already used for a different request")),
        Some(id) => Ok(Admission::Repeat { id }),
        None if waiting >= arrival.max_waiting => Err(Code::TooManyWaiting.because(format!(
            "the agent {} has {waiting} actions waiting, which is its limit; wait for decisions \
             or withdraw some",
            arrival.agent
        ))),
        None => Ok(Admission::New {
            handled: all_applied.map(|all| if all { Handled::Applied } else { Handled::Otherwise }),
            has_read_flagged: found.get("has_read_flagged")?,
        }),
    }
}

impl Tx {
    pub async fn admit(&mut self, arrival: &Arrival) -> Result<Admission> {
        let found = self.row(precedents(arrival, self.now)).await?;
        admission(arrival, &found.ok_or(sqlx::Error::RowNotFound)?)
    }

    pub async fn remember(&mut self, arrival: &Arrival, action: &str) -> Result<()> {
        let (key, request) = match &arrival.identity {
            Identity::Key(key, request) => (key, request),
            Identity::Call(key) => (key, &arrival.fingerprint),
            Identity::Fingerprint | Identity::Nothing => return Ok(()),
        };
        let insert = sql::query("INSERT INTO idempotency_keys VALUES ($1, $2, $3, $4)");
        self.write(insert.bind(&arrival.agent).bind(key).bind(request.to_string()).bind(action))
            .await?;
        Ok(())
    }
}
