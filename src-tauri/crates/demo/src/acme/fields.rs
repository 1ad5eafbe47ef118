//! The fields that can be changed one at a time, and where each is kept.

use countersign_core::Json;
use sqlx::{AssertSqlSafe, SqliteConnection};

use super::catalogue::CATEGORIES;
use super::numbers::{Count, Money};
use super::{Error, Result};

#[derive(Clone, Copy)]
enum Holds {
    Money,
    /// From zero up to this.
    Count(i64),
    Text,
}

/// Its name is also its column's.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    /// What has it. The table's name is the plural.
    pub owner: &'static str,
    holds: Holds,
}

const fn listing(name: &'static str) -> Field {
    Field { name, owner: "product", holds: Holds::Text }
}

pub const PRICE: Field = Field { name: "price", owner: "variant", holds: Holds::Money };
pub const STOCK: Field = Field { name: "stock", owner: "variant", holds: Holds::Count(i64::MAX) };
pub const DISCOUNT: Field =
    Field { name: "discount_pct", owner: "variant", holds: Holds::Count(100) };
pub const BUDGET: Field = Field { name: "budget", owner: "campaign", holds: Holds::Money };
pub const REFUNDED: Field = Field { name: "refunded", owner: "order", holds: Holds::Money };

/// With price and stock: keeping those out of a listing update is the gate's job.
pub const LISTING: [Field; 8] = [
    listing("title"),
    listing("description"),
    listing("brand"),
    listing("category"),
    listing("tax_category"),
    listing("compliance_notes"),
    PRICE,
    STOCK,
];

impl Field {
    pub fn named(name: &str) -> Result<Self> {
        Self::among(&[&LISTING[..], &[DISCOUNT, BUDGET, REFUNDED]].concat(), name)
    }

    pub fn among(fields: &[Self], name: &str) -> Result<Self> {
        fields.iter().copied().find(|field| field.name == name).ok_or_else(|| {
            let names: Vec<_> = fields.iter().map(|field| field.name).collect();
            Error::invalid(format!("there is no field {name:?}; use one of {}", names.join(", ")))
        })
    }

    /// The value as the store spells it, if this field can hold it.
    pub fn accept(self, value: &Json) -> Result<Json> {
        let invalid = |why: &str| Error::invalid(format!("{}: {why}", self.name));
        match self.holds {
            Holds::Money => Ok(Json::of(&Money::read(value).map_err(invalid)?)),
            Holds::Count(most) => match Count::read(value).map_err(invalid)?.0 {
                ..0 => Err(invalid("it cannot be below zero")),
                count if count > most => Err(invalid(&format!("it cannot be above {most}"))),
                count => Ok(Json::of(&count)),
            },
            Holds::Text => match value.as_str() {
                None => Err(invalid("expected text")),
                Some(text) if self.name == "category" && !CATEGORIES.contains(&text) => {
                    Err(invalid(&format!("use one of {}", CATEGORIES.join(", "))))
                }
                Some(_) => Ok(value.clone()),
            },
        }
    }

    pub async fn read(self, db: &mut SqliteConnection, id: &str) -> Result<Option<Json>> {
        let sql = AssertSqlSafe(format!("SELECT {} FROM {}s WHERE id = $1", self.name, self.owner));
        let Some(row) = sqlx::query(sql).bind(id).fetch_optional(db).await? else {
            return Ok(None);
        };
        Ok(Some(match self.holds {
            Holds::Money => Json::of(&sqlx::Row::try_get::<Money, _>(&row, 0)?),
            Holds::Count(_) => Json::of(&sqlx::Row::try_get::<i64, _>(&row, 0)?),
            Holds::Text => Json::String(sqlx::Row::try_get(&row, 0)?),
        }))
    }

    pub async fn write(self, db: &mut SqliteConnection, id: &str, value: &Json) -> Result<()> {
        let sql = format!("UPDATE {}s SET {} = $1 WHERE id = $2", self.owner, self.name);
        let (update, value) = (sqlx::query(AssertSqlSafe(sql)), self.accept(value)?);
        let update = match self.holds {
            Holds::Money => update.bind(value.decode::<Money>()?),
            Holds::Count(_) => update.bind(value.decode::<i64>()?),
            Holds::Text => update.bind(value.decode::<String>()?),
        };
        match update.bind(id).execute(db).await?.rows_affected() {
            0 => Err(Error::missing(self.owner, id)),
            _ => Ok(()),
        }
    }
}
