//! The operations that a list's columns can support, with their schemas.

use countersign_core::Json;
use countersign_core::backend::{Access, Operation};
use serde_json::{Value, json};

use super::changes::MAX_ITEMS;
use super::list::List;
use super::reads::{MAX_RECORDS, MAX_RESULTS};

pub fn of(list: &List) -> Vec<Operation> {
    let id = json!({ "type": ["string", "integer"], "description": "As a read gave it" });
    let number = |about: &str| json!({ "type": ["string", "number"], "description": about });
    let mut filters = json!({
        "text": { "type": "string", "description": "Words that must all be in the row" },
        "limit": { "type": "integer", "minimum": 1, "maximum": MAX_RESULTS },
        "offset": { "type": "integer", "minimum": 0 },
    });
    let mut writes = Vec::new();
    let mut write = |name, about, line, required: &[&str]| {
        let line = object(line, required);
        let items = json!({ "type": "array", "minItems": 1, "maxItems": MAX_ITEMS, "items": line });
        writes.push(operation(name, Access::Write, about, json!({ "items": items }), &["items"]));
    };
    if list.header.price.is_some() {
        filters["min_price"] = number("Inclusive");
        filters["max_price"] = number("Inclusive");
        let line = json!({ "id": id, "price": number("The new price, such as \"1234.50\"") });
        write("price_update", "Sets the prices of products in the list.", line, &["id", "price"]);
    }
    if list.header.stock.is_some() {
        filters["min_stock"] = number("Inclusive");
        filters["max_stock"] = number("Inclusive");
        let (add, stock) = (number("Units to add; negative to remove"), number("The new count"));
        let about = "Changes the stock of products in the list. Each line has `add` or `stock`.";
        write("inventory_action", about, json!({ "id": id, "add": add, "stock": stock }), &["id"]);
    }
    let fields: Vec<_> = list.listing_fields().into_iter().map(|(name, _)| name).collect();
    if !fields.is_empty() {
        let field = json!({ "type": "string", "enum": fields });
        let line = json!({ "id": id, "field": field, "value": { "type": "string" } });
        let about = "Changes the words about products. Read them with get_products first.";
        write("listing_update", about, line, &["id", "field", "value"]);
    }
    let ids = json!({ "type": "array", "minItems": 1, "maxItems": MAX_RECORDS, "items": id });
    let search = "Finds products, with their figures. With no filter, it pages through the list.";
    let get = "Gives every column of these products.";
    let mut all = vec![
        operation("search", Access::Read, search, filters, &[]),
        operation("get_products", Access::Read, get, json!({ "ids": ids }), &["ids"]),
    ];
    all.extend(writes);
    all
}

fn operation(
    name: &str,
    access: Access,
    about: &str,
    fields: Value,
    required: &[&str],
) -> Operation {
    let input_schema = Json::of(&object(fields, required));
    Operation { name: name.into(), access, description: about.into(), input_schema }
}

fn object(fields: Value, required: &[&str]) -> Value {
    json!({
        "type": "object", "properties": fields, "required": required, "additionalProperties": false,
    })
}
