//! A few products, the orders and the posts as tables, for someone who watches the store change.

use countersign_core::text::one_line;
use serde::Serialize;
use ts_rs::TS;

use super::orders::Order;
use super::posts::Post;
use super::products::Variant;
use super::{Result, Store};

#[derive(Clone, Serialize, TS)]
#[ts(export)]
pub struct Shelf {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<ShelfRow>,
}

#[derive(Clone, Serialize, TS)]
#[ts(export)]
pub struct ShelfRow {
    pub id: String,
    pub label: String,
    pub new: bool,
    /// One for each column.
    pub values: Vec<ShelfValue>,
}

#[derive(Clone, Serialize, TS)]
#[ts(export)]
pub struct ShelfValue {
    pub now: String,
    pub was: Option<String>,
}

fn row(id: &str, label: &str, values: &[String]) -> ShelfRow {
    let values = values.iter().map(|now| ShelfValue { now: one_line(now), was: None }).collect();
    ShelfRow { id: id.into(), label: one_line(label), new: false, values }
}

fn shelf(name: &str, columns: &[&str], rows: Vec<ShelfRow>) -> Shelf {
    Shelf { name: name.into(), columns: columns.iter().map(|&it| it.into()).collect(), rows }
}

impl Store {
    /// Marks what differs from `earlier`, which is an earlier answer or empty.
    pub async fn shelves(&self, variants: &[&str], earlier: &[Shelf]) -> Result<Vec<Shelf>> {
        let db = &mut *self.0.db.lock().await;
        let mut products = Vec::new();
        for id in variants {
            let variant = Variant::find(db, id).await?;
            let values = [variant.selling_price().to_string(), variant.stock.to_string()];
            products.push(row(id, &variant.label(), &values));
        }
        let order =
            |it: &Order| row(&it.id, &it.id, &[it.total, it.refunded].map(|it| it.to_string()));
        let orders = Order::all(db).await?.iter().map(order).collect();
        let posts =
            (1..).zip(Post::all(db).await?).map(|(number, Post { channel, title, body })| {
                row(&format!("post-{number}"), &title.unwrap_or(body), &[channel])
            });

        let mut shelves = vec![
            shelf("products", &["price", "stock"], products),
            shelf("orders", &["total", "refunded"], orders),
            shelf("posts", &["channel"], posts.collect()),
        ];
        for (shelf, earlier) in shelves.iter_mut().zip(earlier) {
            shelf.rows.iter_mut().for_each(|row| row.compare(earlier));
        }
        Ok(shelves)
    }
}

impl ShelfRow {
    fn compare(&mut self, earlier: &Shelf) {
        let Some(old) = earlier.rows.iter().find(|old| old.id == self.id) else {
            self.new = true;
            return;
        };
        for (value, old) in self.values.iter_mut().zip(&old.values) {
            value.was = (old.now != value.now).then(|| old.now.clone());
        }
    }
}
