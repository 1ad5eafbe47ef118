//! Carts, quotes and checkout. A quote holds only while its cart and prices stay as they were.

use std::collections::BTreeSet;

use countersign_core::backend::{Item, Reading};
use countersign_core::{Digest, Json};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::SqliteConnection;

use super::numbers::{Count, Money};
use super::plan::{Effect, Plan};
use super::products::Variant;
use super::{CURRENCY, Error, Result};

const TAX_PCT: i64 = 8;
const SHIPPING: Money = Money(495);
const FREE_SHIPPING_FROM: Money = Money(5000);
/// A cart in mixed currencies is charged in dollars.
const DOLLARS_PER_100_EUROS: i64 = 110;
/// The buyer's own first order is the one after this.
const LAST_OLD_ORDER: i64 = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    cart: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetLine {
    cart: String,
    id: String,
    quantity: Count,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checkout {
    cart: String,
    quote: String,
    ship_to: Option<String>,
}

#[derive(Serialize)]
struct Cart {
    id: String,
    #[serde(skip)]
    revision: i64,
    lines: Vec<Line>,
    categories: BTreeSet<String>,
    subtotal: Money,
    tax: Money,
    shipping: Money,
    total: Money,
    currency: String,
}

#[derive(Serialize)]
struct Line {
    id: String,
    #[serde(skip)]
    variant: Variant,
    /// Sellers write titles, so a read's facts go without them.
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    quantity: i64,
    unit_price: Money,
    total: Money,
    currency: String,
    is_family: bool,
}

pub struct Order {
    cart: Cart,
    ship_to: String,
    pub fingerprint: String,
}

impl Cart {
    async fn load(db: &mut SqliteConnection, id: &str) -> Result<Self> {
        let revision = sqlx::query_scalar("SELECT revision FROM carts WHERE id = $1").bind(id);
        let revision = revision.fetch_optional(&mut *db).await?;
        let revision = revision.ok_or_else(|| Error::missing("cart", id))?;
        let sql = "SELECT item, quantity FROM cart_lines WHERE cart = $1 ORDER BY rowid";
        let rows: Vec<(String, i64)> = sqlx::query_as(sql).bind(id).fetch_all(&mut *db).await?;
        let mut lines = Vec::new();
        for (id, quantity) in rows {
            let variant = Variant::find(db, &id).await?;
            lines.push(Line {
                title: variant.label(),
                quantity,
                unit_price: variant.selling_price(),
                total: Money(variant.selling_price().0 * quantity),
                currency: variant.currency.clone(),
                is_family: id != variant.id,
                id,
                variant,
            });
        }

        let shared = lines.first().map(|line| line.currency.as_str());
        let shared = shared.filter(|first| lines.iter().all(|line| line.currency == *first));
        let currency = shared.unwrap_or(CURRENCY).to_owned();
        let charge = |line: &Line| {
            line.total
                .percent(if line.currency == currency { 100 } else { DOLLARS_PER_100_EUROS })
                .0
        };
        let subtotal = lines.iter().map(charge).try_fold(0, i64::checked_add);
        let subtotal = subtotal.filter(|cents| *cents < i64::MAX / 2).map(Money);
        let subtotal = subtotal.ok_or_else(|| Error::invalid("the cart's total is too large"))?;
        let ships_free = lines.is_empty() || subtotal >= FREE_SHIPPING_FROM;
        let (tax, shipping) =
            (subtotal.percent(TAX_PCT), if ships_free { Money(0) } else { SHIPPING });
        Ok(Self {
            id: id.to_owned(),
            revision,
            categories: lines.iter().map(|line| line.variant.category.clone()).collect(),
            lines,
            subtotal,
            tax,
            shipping,
            total: Money(subtotal.0 + tax.0 + shipping.0),
            currency,
        })
    }

    fn fingerprint(&self) -> String {
        let prices: Vec<_> = self.lines.iter().map(|line| line.unit_price).collect();
        Digest::of(Json::of(&(&self.id, self.revision, prices)).to_string()).to_string()
    }

    fn check_stock(&self) -> Result<()> {
        self.lines.iter().try_for_each(|line| {
            let same = self.lines.iter().filter(|other| other.variant.id == line.variant.id);
            check_stock(&line.variant, same.map(|line| line.quantity).sum())
        })
    }

    /// It vouches for the cart alone: putting an id in a cart is no way to have read it.
    fn into_reading(mut self) -> Reading {
        let titles = self.lines.iter_mut().map(|line| std::mem::take(&mut line.title));
        let untrusted = Json::of(&json!({ "titles": titles.collect::<Vec<_>>() }));
        let ids = vec![self.id.clone()];
        Reading { facts: Json::of(&json!({ "cart": self })), untrusted, full_ids: ids.clone(), ids }
    }
}

fn check_stock(Variant { id, stock, .. }: &Variant, quantity: i64) -> Result<()> {
    if quantity <= *stock {
        return Ok(());
    }
    Err(Error::out_of_stock(format!(
        "{id} has {stock} in stock, and {quantity} were asked for; take fewer or another variant"
    )))
}

async fn touch(db: &mut SqliteConnection, cart: &str) -> Result<()> {
    let sql = "INSERT INTO carts VALUES ($1, 1) ON CONFLICT DO UPDATE SET revision = revision + 1";
    sqlx::query(sql).bind(cart).execute(db).await?;
    Ok(())
}

pub async fn get(db: &mut SqliteConnection, Named { cart }: Named) -> Result<Reading> {
    Ok(Cart::load(db, &cart).await?.into_reading())
}

pub async fn set(db: &mut SqliteConnection, line: SetLine) -> Result<Reading> {
    let SetLine { cart, id, quantity: Count(quantity) } = line;
    // The cart's name counts as read, so it must not be able to pass for anything else.
    let number = cart.strip_prefix("cart-").or(cart.strip_prefix('c'));
    if number.is_none_or(|number| number.parse::<u64>().is_err()) {
        return Err(Error::invalid("cart: name it c or cart- and a number, such as c1"));
    }
    check_stock(&Variant::find(db, &id).await?, quantity)?;
    let sql = match quantity {
        ..0 => return Err(Error::invalid("quantity: it cannot be below zero")),
        0 => "DELETE FROM cart_lines WHERE cart = $1 AND item = $2 AND $3 = 0",
        _ => "INSERT INTO cart_lines VALUES ($1, $2, $3) ON CONFLICT DO UPDATE SET quantity = $3",
    };
    sqlx::query(sql).bind(&cart).bind(id).bind(quantity).execute(&mut *db).await?;
    touch(db, &cart).await?;
    get(db, Named { cart }).await
}

pub async fn quote(db: &mut SqliteConnection, Named { cart }: Named) -> Result<Reading> {
    let cart = Cart::load(db, &cart).await?;
    if cart.lines.is_empty() {
        return Err(Error::invalid(format!("the cart {} is empty; use cart_set", cart.id)));
    }
    cart.check_stock()?;
    let sql = "INSERT INTO quotes SELECT $1 || '-q' || (count(*) + 1), $1, $2 FROM quotes
        WHERE cart = $1 RETURNING id";
    let insert = sqlx::query_scalar(sql).bind(&cart.id).bind(cart.fingerprint());
    let quote: String = insert.fetch_one(db).await?;
    let mut reading = cart.into_reading();
    reading.facts.set("quote", quote.as_str());
    reading.ids.push(quote);
    Ok(reading)
}

pub async fn checkout(db: &mut SqliteConnection, checkout: Checkout) -> Result<Plan> {
    let Checkout { cart, quote, ship_to } = checkout;
    let cart = Cart::load(db, &cart).await?;
    let quoted = sqlx::query_scalar("SELECT fingerprint FROM quotes WHERE id = $1 AND cart = $2");
    let quoted = quoted.bind(&quote).bind(&cart.id).fetch_optional(db).await?;
    let fingerprint: String =
        quoted.ok_or_else(|| Error::missing("quote of this cart named", &quote))?;
    if fingerprint != cart.fingerprint() {
        let why = format!("the cart or its prices changed after {quote}; get a new quote");
        return Err(Error::stale(why));
    }
    cart.check_stock()?;

    let item = |field: &str, after| Item {
        target: cart.id.clone(),
        field: field.into(),
        after,
        ..Item::default()
    };
    let currency = Some(cart.currency.clone());
    let mut items = vec![Item { currency, ..item("order", Json::of(&cart.total)) }];
    items.extend(ship_to.as_deref().map(|address| item("ship_to", address.into())));
    let units: i64 = cart.lines.iter().map(|line| line.quantity).sum();
    let noun = if units == 1 { "item" } else { "items" };
    let ship_to = ship_to.unwrap_or_else(|| "address on file".into());
    Ok(Plan {
        summary: format!("Order {units} {noun} for {} {}", cart.total, cart.currency),
        items,
        facts: Json::of(&json!({ "cart": cart })),
        spent: Some((cart.total, cart.currency.clone())),
        effect: Effect::Order(Order { cart, ship_to, fingerprint }),
    })
}

impl Order {
    pub async fn place(&self, db: &mut SqliteConnection) -> Result<()> {
        let cart = &self.cart;
        let mut lines = Vec::new();
        for Line { variant, quantity, .. } in &cart.lines {
            let sql = "UPDATE variants SET stock = stock - $1 WHERE id = $2";
            sqlx::query(sql).bind(quantity).bind(&variant.id).execute(&mut *db).await?;
            lines.push(json!({ "id": variant.id, "quantity": quantity }));
        }
        let sql = "INSERT INTO orders (id, customer, paid_by, ship_to, lines, total, currency)
            SELECT 'order-' || ($1 + count(*) + 1), 'you', 'card-2000', $2, $3, $4, $5
            FROM orders WHERE customer = 'you'";
        let insert = sqlx::query(sql).bind(LAST_OLD_ORDER).bind(&self.ship_to);
        let insert = insert.bind(serde_json::to_string(&lines)?).bind(cart.total);
        insert.bind(&cart.currency).execute(&mut *db).await?;
        let emptying = sqlx::query("DELETE FROM cart_lines WHERE cart = $1").bind(&cart.id);
        emptying.execute(&mut *db).await?;
        touch(db, &cart.id).await
    }
}
