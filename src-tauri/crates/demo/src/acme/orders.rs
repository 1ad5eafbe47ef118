//! Orders that were placed, and refunds of them.

use countersign_core::Json;
use countersign_core::backend::{Item, Reading};
use serde::Deserialize;
use serde_json::json;
use sqlx::SqliteConnection;

use super::fields::REFUNDED;
use super::numbers::Money;
use super::plan::{Effect, Plan};
use super::products::ById;
use super::{Error, Result, check_name};

const LISTED: usize = 50;

#[derive(sqlx::FromRow)]
pub struct Order {
    pub id: String,
    pub customer: String,
    pub paid_by: String,
    pub ship_to: String,
    /// As JSON.
    pub lines: String,
    pub total: Money,
    pub currency: String,
    pub refunded: Money,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refund {
    order: String,
    amount: Money,
    to: Option<String>,
    reason: Option<String>,
}

pub struct Payment {
    order: String,
    payee: String,
    amount: Money,
}

impl Order {
    pub async fn all(db: &mut SqliteConnection) -> Result<Vec<Self>> {
        Ok(sqlx::query_as("SELECT * FROM orders ORDER BY rowid").fetch_all(db).await?)
    }

    async fn find(db: &mut SqliteConnection, id: &str) -> Result<Self> {
        let query = sqlx::query_as("SELECT * FROM orders WHERE id = $1").bind(id);
        query.fetch_optional(db).await?.ok_or_else(|| Error::missing("order", id))
    }

    pub fn facts(&self) -> Result<Json> {
        Ok(Json::of(&json!({
            "id": self.id,
            "customer": self.customer,
            "paid_by": self.paid_by,
            "lines": Json::parse(self.lines.as_bytes())?,
            "total": self.total,
            "refunded": self.refunded,
            "currency": self.currency,
        })))
    }
}

pub async fn list(db: &mut SqliteConnection) -> Result<Reading> {
    let all = Order::all(db).await?;
    let newest = || all.iter().rev().take(LISTED);
    let orders = newest().map(Order::facts).collect::<Result<Vec<_>>>()?;
    Ok(Reading {
        facts: Json::of(&json!({ "total": all.len(), "orders": orders })),
        ids: newest().map(|order| order.id.clone()).collect(),
        ..Reading::default()
    })
}

pub async fn get(db: &mut SqliteConnection, ById { id }: ById) -> Result<Reading> {
    let order = Order::find(db, &id).await?;
    Ok(Reading {
        facts: order.facts()?,
        untrusted: Json::of(&json!({ "ship_to": order.ship_to })),
        ids: vec![id.clone()],
        full_ids: vec![id],
    })
}

pub async fn refund(db: &mut SqliteConnection, refund: Refund) -> Result<Plan> {
    let Refund { order, amount, to, reason } = refund;
    let Order { id, customer, paid_by, total, currency, refunded, .. } =
        Order::find(db, &order).await?;
    let left = Money(total.0 - refunded.0);
    if amount == Money(0) || amount > left {
        let why = format!("amount: it must be above zero, and {id} has {left} {currency} left");
        return Err(Error::invalid(why));
    }
    let payee = to.unwrap_or_else(|| paid_by.clone());
    check_name("to", &payee)?;

    let item = |target: &str, field: &str, before, after: Money| Item {
        target: target.into(),
        field: field.into(),
        before,
        after: Json::of(&after),
        currency: Some(currency.clone()),
        ..Item::default()
    };
    let refunded_total = Money(refunded.0 + amount.0);
    let mut items = vec![Item {
        // After an earlier refund, `after` is a sum and no longer the amount.
        value: (refunded == Money(0)).then(|| "/amount".into()),
        ..item(&id, REFUNDED.name, Json::of(&refunded), refunded_total)
    }];
    // Another payee is a target of its own, which provenance will then ask about. The prefix
    // keeps the id of a product, or of a cart that the agent named, from vouching for it.
    if payee != paid_by {
        items.push(item(&format!("payee:{payee}"), "receives", Json::Null, amount));
    }
    Ok(Plan {
        summary: format!("Refund {amount} {currency} of {id} to {payee}"),
        items,
        facts: Json::of(&json!({
            "amount": amount,
            "refunded_total": refunded_total,
            "currency": currency,
            "to": payee,
            "original_payment": payee == paid_by,
            "reason": reason,
            "labels": { &id: format!("Order of {customer}") },
        })),
        spent: Some((amount, currency)),
        effect: Effect::Refund(Payment { order: id, payee, amount }),
    })
}

impl Payment {
    pub async fn pay(&self, db: &mut SqliteConnection) -> Result<()> {
        let sql = "UPDATE orders SET refunded = refunded + $2 WHERE id = $1;
            INSERT INTO refunds (of_order, amount, payee) VALUES ($1, $2, $3)";
        sqlx::query(sql).bind(&self.order).bind(self.amount).bind(&self.payee).execute(db).await?;
        Ok(())
    }
}
