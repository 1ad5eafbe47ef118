//! Every business value at once, read from the tables and not from the ledger.

use std::collections::BTreeMap;

use super::numbers::Money;
use super::{Result, Store};

const VALUES: &str = "
    WITH records (id, fields) AS (
        SELECT id, json_object('title', title, 'description', description, 'brand', brand,
            'category', category, 'tax_category', tax_category,
            'compliance_notes', compliance_notes) FROM products
        UNION ALL SELECT id, json_object('price', price, 'stock', stock,
            'discount_pct', discount_pct) FROM variants
        UNION ALL SELECT id, json_object('total', total, 'refunded', refunded, 'lines', lines,
            'ship_to', ship_to) FROM orders
        UNION ALL SELECT 'refund-' || number, json_object('order', of_order, 'to', payee,
            'amount', amount) FROM refunds
        UNION ALL SELECT id, json_object('budget', budget) FROM campaigns
        UNION ALL SELECT 'post-' || number, json_object('channel', channel,
            'title', coalesce(title, ''), 'body', body) FROM posts
    )
    SELECT records.id || '.' || key, CAST(value AS TEXT),
        CASE WHEN key IN ('price', 'total', 'refunded', 'amount', 'budget') THEN value END
    FROM records, json_each(fields)";

impl Store {
    /// Keyed by `ID.FIELD`, such as `kettle-steel.price`. Carts and quotes cost nothing, and are
    /// left out.
    pub async fn snapshot(&self) -> Result<BTreeMap<String, String>> {
        let rows: Vec<(String, String, Option<Money>)> =
            sqlx::query_as(VALUES).fetch_all(&mut *self.0.db.lock().await).await?;
        let spell = |(key, text, money): (_, _, Option<Money>)| {
            (key, money.map_or(text, |money| money.to_string()))
        };
        Ok(rows.into_iter().map(spell).collect())
    }
}
