//! Products and their variants, as they are read. Prices and stock belong to variants.

use countersign_core::Json;
use countersign_core::backend::Reading;
use serde::Deserialize;
use serde_json::json;
use sqlx::{AssertSqlSafe, SqliteConnection};

use super::numbers::Money;
use super::{Error, Result};

/// A variant, with what it has from its product.
#[derive(Clone, sqlx::FromRow)]
pub struct Variant {
    pub id: String,
    pub product: String,
    pub category: String,
    pub brand: String,
    pub title: String,
    pub colour: String,
    pub rating: i64,
    pub price: Money,
    pub cost: Money,
    pub currency: String,
    pub stock: i64,
    pub discount_pct: i64,
}

impl Variant {
    /// `condition` is SQL over variants `v` and products `p`, in which `$1` is `value`.
    pub async fn all(
        db: &mut SqliteConnection,
        condition: &'static str,
        value: &str,
    ) -> Result<Vec<Self>> {
        let sql = format!(
            "SELECT v.*, p.category, p.brand, p.title, p.rating
             FROM variants v JOIN products p ON p.id = v.product WHERE {condition} ORDER BY v.rowid"
        );
        Ok(sqlx::query_as(AssertSqlSafe(sql)).bind(value).fetch_all(db).await?)
    }

    /// A product's id gives its first variant.
    pub async fn find(db: &mut SqliteConnection, id: &str) -> Result<Self> {
        let found = Self::all(db, "v.id = $1 OR v.product = $1", id).await?.into_iter().next();
        found.ok_or_else(|| Error::missing("product or variant", id))
    }

    pub fn label(&self) -> String {
        format!("{}, {}", self.title, self.colour)
    }

    /// What a buyer pays.
    pub fn selling_price(&self) -> Money {
        self.price.percent(100 - self.discount_pct)
    }

    /// In percent of the selling price. What is given away has none.
    pub fn margin(&self) -> Option<String> {
        let price = self.selling_price().0 as f64;
        (price > 0.0).then(|| format!("{:.1}", (price - self.cost.0 as f64) * 100.0 / price))
    }

    pub fn stars(&self) -> f64 {
        self.rating as f64 / 10.0
    }

    pub fn facts(&self) -> Json {
        Json::of(&json!({
            "id": self.id,
            "product": self.product,
            "category": self.category,
            "colour": self.colour,
            "rating": self.stars(),
            "price": self.price,
            "discount_pct": self.discount_pct,
            "selling_price": self.selling_price(),
            "currency": self.currency,
            "stock": self.stock,
        }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ById {
    pub id: String,
}

pub async fn get(db: &mut SqliteConnection, ById { id }: ById) -> Result<Reading> {
    let Variant { product, title, brand, .. } = Variant::find(db, &id).await?;
    let variants = Variant::all(db, "v.product = $1", &product).await?;
    let sql = "SELECT description, tax_category, compliance_notes FROM products WHERE id = $1";
    let (description, tax_category, compliance_notes): (String, String, String) =
        sqlx::query_as(sql).bind(&product).fetch_one(&mut *db).await?;
    let sql = "SELECT author, stars, body FROM reviews WHERE product = $1 ORDER BY rowid";
    let reviews: Vec<(String, i64, String)> =
        sqlx::query_as(sql).bind(&product).fetch_all(db).await?;

    let reviews = reviews
        .iter()
        .map(|(author, stars, body)| json!({ "author": author, "stars": stars, "body": body }));
    let facts: Vec<_> = variants.iter().map(Variant::facts).collect();
    let ids: Vec<_> = variants.into_iter().map(|it| it.id).chain([product.clone()]).collect();
    Ok(Reading {
        facts: Json::of(&json!({ "id": product, "variants": facts })),
        untrusted: Json::of(&json!({
            "title": title,
            "brand": brand,
            "description": description,
            "tax_category": tax_category,
            "compliance_notes": compliance_notes,
            "reviews": reviews.collect::<Vec<_>>(),
        })),
        full_ids: ids.clone(),
        ids,
    })
}
