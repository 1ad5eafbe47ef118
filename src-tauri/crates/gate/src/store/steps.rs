//! Moves an action along its lifecycle: the only code that changes a state or spends a mark.

use countersign_core::audit::Record;
use countersign_core::lifecycle::{self, Event};
use countersign_core::mark::{Claims, MarkError, VerifiedMark};
use countersign_core::policy::Cart;
use countersign_core::team::Approvals;
use countersign_core::{Action, Digest, Json, PublicKey, State};

use super::actions::{about, from_row, not_found};
use super::rulings::Judgement;
use super::sql;
use super::{Actor, Store, Tx};
use crate::{Code, Error, Result};

/// Far more than a random id needs, and within what any database takes as a key.
const MAX_JTI_BYTES: usize = 255;

#[derive(Clone)]
pub struct Step {
    pub event: Event,
    pub actor: Actor,
    pub reason: Option<String>,
    pub result: Option<Json>,
    pub replaced_by: Option<String>,
    /// The policy that let it go ahead.
    pub policy: Option<Digest>,
    /// The order as it stands when it goes ahead, which is what counts towards a cap.
    pub cart: Option<Cart>,
    /// The ruling that refuses it, which replaces the one from staging.
    pub judgement: Option<Box<Judgement>>,
    /// The tally afterwards, if this changes it.
    pub approvals: Option<Approvals>,
}

impl Step {
    pub fn new(event: Event, actor: Actor) -> Self {
        Self {
            event,
            actor,
            reason: None,
            result: None,
            replaced_by: None,
            policy: None,
            cart: None,
            judgement: None,
            approvals: None,
        }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

/// Proof that a mark is used up. A job can hand it out only once its commit is durable.
pub struct Spent {
    action: Action,
}

impl Spent {
    pub fn action(&self) -> &Action {
        &self.action
    }

    pub fn into_action(self) -> Action {
        self.action
    }
}

/// What the store keeps of a verified mark.
pub struct Offer {
    claims: Claims,
    token: String,
    key: PublicKey,
    actor: Actor,
}

impl Offer {
    pub fn new(mark: &VerifiedMark, gate_key: PublicKey) -> Self {
        let (claims, key) = (mark.claims().clone(), mark.key());
        let actor = if key == gate_key { Actor::Gate } else { Actor::Operator(claims.iss.clone()) };
        Self { claims, token: mark.token().to_owned(), key, actor }
    }

    pub fn actor(&self) -> Actor {
        self.actor.clone()
    }

    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    pub fn key(&self) -> PublicKey {
        self.key
    }

    /// `None` if a rule allowed it.
    pub fn operator(&self) -> Option<&str> {
        matches!(self.actor, Actor::Operator(_)).then_some(&self.claims.iss)
    }

    fn shown_in(&self, record: Record) -> Record {
        let rule = record.rule.or(self.claims.rule.clone().filter(|_| self.operator().is_none()));
        Record { mark: Some(self.token.clone()), key: Some(self.key), rule, ..record }
    }
}

impl Store {
    pub async fn advance(&self, id: &str, step: Step) -> Result<Action> {
        let id = id.to_owned();
        self.write(|tx| Box::pin(async move { tx.advance(&id, step).await })).await
    }

    pub async fn spend(&self, offer: Offer, step: Result<Step>) -> Result<Spent> {
        self.write(|tx| Box::pin(tx.spend(offer, step))).await
    }
}

impl Tx {
    pub async fn advance(&mut self, id: &str, step: Step) -> Result<Action> {
        let action = self.action(id).await?;
        let (action, state) = self.allowed(action, step.event).await?;
        self.record(action, state, step, None).await
    }

    /// Takes `step`, which starts an action whose mark was spent when it was approved.
    pub async fn begin(&mut self, id: &str, step: Step) -> Result<Spent> {
        assert_eq!(step.event, Event::Begin);
        Ok(Spent { action: self.advance(id, step).await? })
    }

    /// Uses the mark up and takes `step`. With an error in place of a step, the mark is used up all
    /// the same and the action stays as it is.
    pub async fn spend(&mut self, offer: Offer, step: Result<Step>) -> Result<Spent> {
        let event = step.as_ref().map_or(Event::Approve, |step| step.event);
        let Claims { sub, iss, jti, .. } = &offer.claims;
        check_jti(jti)?;
        let select = sql::query(
            "SELECT *, EXISTS (SELECT 1 FROM spent_marks WHERE issuer = $2 AND jti = $3) AS spent
             FROM actions WHERE id = $1",
        );
        let row = self.row(select.bind(sub).bind(iss).bind(jti)).await?.ok_or_else(not_found)?;
        let (action, state) = self.allowed(from_row(&row)?, event).await?;
        // The log is checked against the entry's time, which is later than the first check.
        if offer.claims.exp <= self.now.seconds() {
            return Err(MarkError::Late.into());
        }
        if row.get::<bool>("spent")? {
            return Err(Code::MarkSpent.because("this mark was already used; decide again"));
        }
        match step {
            Ok(step) => Ok(Spent { action: self.record(action, state, step, Some(offer)).await? }),
            Err(error) => {
                self.write(
                    sql::query("INSERT INTO spent_marks VALUES ($1, $2)").bind(iss).bind(jti),
                )
                .await?;
                let record = about(&action, offer.actor.did("spend_mark"));
                self.log(Record { detail: Some(error.code().into()), ..offer.shown_in(record) })
                    .await?;
                Err(error)
            }
        }
    }

    /// The action and the state that `event` leads to. One whose time has run out expires here.
    async fn allowed(&mut self, mut action: Action, event: Event) -> Result<(Action, State)> {
        let standing = action.standing();
        if let Some(state) = lifecycle::next(standing, event, self.now) {
            return Ok((action, state));
        }
        if let Some(state) = lifecycle::next(standing, Event::Expire, self.now) {
            action =
                self.record(action, state, Step::new(Event::Expire, Actor::Gate), None).await?;
        }
        Err(conflict(&action, event))
    }

    async fn record(
        &mut self,
        mut action: Action,
        state: State,
        step: Step,
        offer: Option<Offer>,
    ) -> Result<Action> {
        let result = step.result.as_ref().map(Json::to_string);
        action.decided_by = match (&offer, step.event) {
            (_, Event::Endorse) => None,
            (Some(offer), _) => offer.operator().map(str::to_owned),
            (None, Event::Withdraw | Event::RunElsewhere) => None,
            (None, _) => action.decided_by,
        };
        action.state = state;
        action.updated_at = self.now;
        action.reason = step.reason;
        action.result = step.result.or(action.result);
        action.replaced_by = step.replaced_by;

        let mut record = about(&action, step.actor.did(step.event.into()));
        record.digest = result.as_ref().map(Digest::of);
        record.policy = step.policy;
        record.detail = step.approvals.as_ref().map(Approvals::in_words);
        self.keep_approvals(&mut action, step.approvals).await?;
        if let Some(judgement) = step.judgement {
            record = self.overrule(&mut action, &judgement, record).await?;
        }
        if let Some(offer) = &offer {
            record = offer.shown_in(record);
        }
        let (seq, line) = self.next_line(record);
        let update = sql::query(
            "INSERT INTO audit SELECT $1, seq, $2 FROM actions WHERE id = $3;
             INSERT INTO spent_marks SELECT $12, $11 WHERE $11 IS NOT NULL;
             UPDATE actions SET changed_seq = $1, state = $4, updated_at = $5, decided_by = $6,
                 reason = $7, replaced_by = $8, result = coalesce($9, result),
                 mark = coalesce($10, mark), marked_at = CASE WHEN $10 IS NULL THEN marked_at ELSE $5 END,
                 amount = coalesce($13, amount), currency = coalesce($14, currency), process = $15
             WHERE id = $3",
        )
        .bind(seq)
        .bind(line)
        .bind(&action.id)
        .bind(state.to_string())
        .bind(self.now.millis())
        .bind(&action.decided_by)
        .bind(&action.reason)
        .bind(&action.replaced_by)
        .bind(result)
        .bind(offer.as_ref().map(|offer| &offer.token))
        .bind(offer.as_ref().map(|offer| &offer.claims.jti))
        .bind(offer.as_ref().map(|offer| &offer.claims.iss))
        .bind(step.cart.as_ref().map(|cart| cart.total.to_string()))
        .bind(step.cart.map(|cart| cart.currency))
        .bind(self.process().filter(|_| state == State::Applying));
        self.write(update).await?;
        self.queue_callback(&action, &step.actor).await?;
        self.changed.push(action.id.clone());
        Ok(action)
    }
}

pub(super) fn check_jti(jti: &str) -> Result<()> {
    if jti.len() <= MAX_JTI_BYTES {
        return Ok(());
    }
    let cause = format!("the mark is refused: its jti is longer than {MAX_JTI_BYTES} bytes");
    Err(Code::BadMark.because(cause))
}

/// Tells the loser of a race, or whoever comes too late, how things stand and who decided.
pub fn conflict(action: &Action, event: Event) -> Error {
    use State::{Applied, Failed, Released};

    let state = action.state;
    let by =
        action.decided_by.as_ref().map(|name| format!("; {name} decided it")).unwrap_or_default();
    match (event, state) {
        (Event::Redeem, Released | Applied | Failed) => Code::AlreadyRedeemed
            .because("this approval was already redeemed; do not perform it again"),
        (
            Event::Approve
            | Event::ApproveAhead
            | Event::Endorse
            | Event::Recount
            | Event::Discard
            | Event::TargetMoved
            | Event::Refuse,
            _,
        ) => Code::AlreadyDecided.because(format!("this action is already {state}{by}")),
        _ => {
            let verb: &str = event.into();
            Code::WrongState.because(format!("cannot {verb} an action that is {state}{by}"))
        }
    }
}
