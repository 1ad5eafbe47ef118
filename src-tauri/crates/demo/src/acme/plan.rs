//! What a write would do. `/describe` shows a plan; `/apply` makes it again and carries it out.

use countersign_backends::Refusal;
use countersign_core::backend::{Description, Item};
use countersign_core::{Digest, Json};
use sqlx::SqliteConnection;

use super::fields::Field;
use super::numbers::Money;
use super::{Result, cart, merchant, orders, posts};

pub struct Plan {
    pub summary: String,
    pub items: Vec<Item>,
    pub facts: Json,
    /// Money that leaves, and its currency.
    pub spent: Option<(Money, String)>,
    pub effect: Effect,
}

pub enum Effect {
    /// Each item's field takes its `after`.
    Fields,
    Campaign,
    Order(cart::Order),
    Refund(orders::Payment),
    Post(posts::Post),
}

impl Plan {
    pub async fn make(db: &mut SqliteConnection, operation: &str, input: &Json) -> Result<Self> {
        match operation {
            "price_update" => merchant::price_update(db, input.decode()?).await,
            "inventory_action" => merchant::inventory_action(db, input.decode()?).await,
            "listing_update" => merchant::listing_update(db, input.decode()?).await,
            "promotion" => merchant::promotion(db, input.decode()?).await,
            "campaign" => merchant::campaign(db, input.decode()?).await,
            "checkout" => cart::checkout(db, input.decode()?).await,
            "refund" => orders::refund(db, input.decode()?).await,
            "publish_post" => posts::publish(input.decode()?),
            "send_message" => posts::send(input.decode()?),
            _ => Err(Refusal::unknown_operation(operation).into()),
        }
    }

    /// Covers what the touched fields hold now, and for an order its cart and quote.
    pub fn version(&self) -> Json {
        let touched = self.items.iter().map(|item| (&item.target, &item.field, &item.before));
        let quoted = match &self.effect {
            Effect::Order(order) => order.fingerprint.as_str(),
            _ => "",
        };
        let state = Json::of(&(touched.collect::<Vec<_>>(), quoted));
        Json::of(&Digest::of(state.to_string()))
    }

    pub fn into_description(self) -> Description {
        let version = self.version();
        Description { summary: self.summary, items: self.items, version, facts: self.facts }
    }

    pub async fn carry_out(&self, db: &mut SqliteConnection) -> Result<()> {
        match &self.effect {
            Effect::Fields => self.write_fields(db).await,
            Effect::Campaign => {
                let sql = "INSERT INTO campaigns VALUES ($1, 0) ON CONFLICT DO NOTHING";
                sqlx::query(sql).bind(&self.items[0].target).execute(&mut *db).await?;
                self.write_fields(db).await
            }
            Effect::Order(order) => order.place(db).await,
            Effect::Refund(payment) => payment.pay(db).await,
            Effect::Post(post) => post.save(db).await,
        }
    }

    async fn write_fields(&self, db: &mut SqliteConnection) -> Result<()> {
        for item in &self.items {
            Field::named(&item.field)?.write(db, &item.target, &item.after).await?;
        }
        Ok(())
    }
}
