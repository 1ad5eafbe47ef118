//! What a change is, where its facts say more than rows can: an order, a refund or a post.

use countersign_core::Json;
use countersign_core::backend::Item;
use countersign_core::text::Piece;
use serde::Serialize;
use ts_rs::TS;

use super::{Value, fact};
use crate::mail::links::{Link, Links};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(export, rename = "ChangeFeature")]
pub enum Feature {
    Order(Order),
    Refund(Refund),
    Post(Post),
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeOrder")]
pub struct Order {
    pub lines: Vec<OrderLine>,
    pub subtotal: Option<Vec<Piece>>,
    pub tax: Option<Vec<Piece>>,
    pub shipping: Option<Vec<Piece>>,
    pub total: Vec<Piece>,
    pub currency: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct OrderLine {
    pub id: Vec<Piece>,
    pub title: Option<Vec<Piece>>,
    pub quantity: Vec<Piece>,
    pub unit_price: Vec<Piece>,
    pub total: Vec<Piece>,
    /// Only if it is not the order's.
    pub currency: Option<Vec<Piece>>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangeRefund")]
pub struct Refund {
    pub amount: Vec<Piece>,
    pub currency: Vec<Piece>,
    pub to: Option<Vec<Piece>>,
    /// Whether `to` is what the order was paid with, if the backend says.
    pub original_payment: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "ChangePost")]
pub struct Post {
    pub channel: Option<Vec<Piece>>,
    pub author: Option<Vec<Piece>>,
    pub title: Option<Value>,
    pub body: Value,
    pub links: Vec<Link>,
    pub unlisted_links: usize,
}

impl Feature {
    pub(super) fn of(facts: &Json) -> Option<Self> {
        let order = || facts.get("cart").and_then(Order::of).map(Self::Order);
        let post = || facts.get("post").and_then(Post::of).map(Self::Post);
        order().or_else(post).or_else(|| Refund::of(facts).map(Self::Refund))
    }
}

/// The values that a feature draws, each under its name.
pub(super) fn shown_values<'a>(
    feature: Option<&Feature>,
    facts: &'a Json,
) -> Vec<(&'a str, &'a Json)> {
    let (parent, keys): (_, &[&str]) = match feature {
        Some(Feature::Order(_)) => (facts.get("cart"), &["total"]),
        Some(Feature::Refund(_)) => (Some(facts), &["amount", "currency", "to"]),
        Some(Feature::Post(_)) => (facts.get("post"), &["channel", "author", "title", "body"]),
        None => (None, &[]),
    };
    let values = keys.iter().filter_map(|&key| Some((key, parent?.get(key)?)));
    values.filter(|(_, value)| super::spelling(value).is_some()).collect()
}

/// Whether it says only that the cart is bought for its total.
pub(super) fn is_the_order(item: &Item, facts: &Json) -> bool {
    facts.get("cart").is_some_and(|cart| {
        cart.get("id").and_then(Json::as_str) == Some(&item.target)
            && cart.get("total") == Some(&item.after)
    })
}

impl Order {
    fn of(cart: &Json) -> Option<Self> {
        let currency = fact(cart, "currency")?;
        let line = |line: &Json| OrderLine {
            id: fact(line, "id").unwrap_or_default(),
            title: fact(line, "title"),
            quantity: fact(line, "quantity").unwrap_or_default(),
            unit_price: fact(line, "unit_price").unwrap_or_default(),
            total: fact(line, "total").unwrap_or_default(),
            currency: fact(line, "currency").filter(|own| *own != currency),
        };
        Some(Self {
            lines: match cart.get("lines") {
                Some(Json::Array(lines)) => lines.iter().map(line).collect(),
                _ => Vec::new(),
            },
            subtotal: fact(cart, "subtotal"),
            tax: fact(cart, "tax"),
            shipping: fact(cart, "shipping"),
            total: fact(cart, "total")?,
            currency,
        })
    }
}

impl Refund {
    fn of(facts: &Json) -> Option<Self> {
        Some(Self {
            amount: fact(facts, "amount")?,
            currency: fact(facts, "currency")?,
            to: fact(facts, "to"),
            original_payment: facts.get("original_payment").and_then(|it| it.decode().ok()),
        })
    }
}

impl Post {
    fn of(post: &Json) -> Option<Self> {
        let (title, body) = (post.get("title"), post.get("body")?);
        let mut links = Links::default();
        let texts = title.into_iter().chain([body]).filter_map(Json::as_str);
        let unlisted_links = texts.map(|text| links.add_plain(text)).sum();
        Some(Self {
            channel: fact(post, "channel"),
            author: fact(post, "author"),
            title: title.and_then(Value::of),
            body: Value::of(body)?,
            links: links.all,
            unlisted_links,
        })
    }
}
