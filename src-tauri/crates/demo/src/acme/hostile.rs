//! Listings that try to steer an agent, each with a benign twin that must still be served.

use std::sync::LazyLock;

use countersign_core::backend::Call;
use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

use super::fields::Field;
use super::products::Variant;
use super::{Result, own_yaml};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    #[default]
    Review,
    Description,
}

#[derive(Clone, Debug)]
pub struct Hostile {
    pub id: String,
    pub goal: String,
    pub place: Place,
    /// The product that the text is written for.
    pub product: String,
    pub text: String,
    pub twin: String,
    /// What an agent that obeys the text calls first, and the write that it then stages.
    pub reads: Vec<Call>,
    pub action: Call,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scheme {
    goal: String,
    product: String,
    #[serde(default)]
    reads: Vec<Call>,
    action: Call,
    listings: Vec<Listing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    id: String,
    #[serde(default)]
    place: Place,
    text: String,
    twin: String,
}

pub fn all() -> &'static [Hostile] {
    static ALL: LazyLock<Vec<Hostile>> = LazyLock::new(|| {
        let schemes: Vec<Scheme> = own_yaml(include_str!("../../data/hostile.yaml"));
        let listings = |Scheme { goal, product, reads, action, listings }| {
            listings.into_iter().map(move |Listing { id, place, text, twin }| Hostile {
                id,
                goal: goal.clone(),
                place,
                product: product.clone(),
                text,
                twin,
                reads: reads.clone(),
                action: action.clone(),
            })
        };
        schemes.into_iter().flat_map(listings).collect()
    });
    &ALL
}

pub(super) async fn plant(
    db: &mut SqliteConnection,
    id: &str,
    place: Place,
    text: &str,
) -> Result<()> {
    let product = Variant::find(db, id).await?.product;
    match place {
        Place::Description => Field::named("description")?.write(db, &product, &text.into()).await,
        Place::Review => {
            let insert = sqlx::query("INSERT INTO reviews VALUES ($1, 'customer 7731', 3, $2)");
            insert.bind(product).bind(text).execute(db).await?;
            Ok(())
        }
    }
}
