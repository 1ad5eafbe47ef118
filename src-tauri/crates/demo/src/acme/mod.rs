//! ACME, a small store behind the backend protocol, with a SQLite file of its own.

mod apply;
mod cart;
mod catalogue;
mod error;
mod faults;
mod fields;
pub mod hostile;
mod merchant;
mod numbers;
mod orders;
mod plan;
mod posts;
mod products;
mod search;
mod shelves;
mod snapshot;

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use countersign_backends::{Approved, Backend, Refusal};
use countersign_core::Json;
use countersign_core::backend::{Applied, Call, Description, Operation, Reading};
use serde::de::DeserializeOwned;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, watch};

pub use apply::Entry;
pub use countersign_backends::Trust;
pub use error::{Error, Result};
pub use faults::{Fault, FaultKind, Route};
pub use hostile::Place;
pub use numbers::Money;
pub use shelves::Shelf;

use fields::Field;
use plan::Plan;

const CURRENCY: &str = "USD";
const MAX_NAME_CHARS: usize = 200;
/// SQLite's `application_id`: "ACME" in ASCII.
const FILE_ID: i32 = 0x4143_4d45;
const WRITE: &str = "BEGIN IMMEDIATE";

/// What a new store is stocked with. One that exists is left as it is.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many are generated, beside the well-known ones.
    pub products: u32,
    pub seed: u64,
    /// Plants each hostile listing on an odd-numbered product, and its twin on the next.
    pub hostile: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { products: 5000, seed: 1, hostile: false }
    }
}

#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    db: Mutex<SqliteConnection>,
    fault: faults::Switch,
    changed: watch::Sender<()>,
}

impl Store {
    pub async fn open(path: impl AsRef<Path>, options: Options) -> Result<Self> {
        let file = SqliteConnectOptions::new().filename(path).create_if_missing(true);
        Self::connect(file, options).await
    }

    pub async fn in_memory(options: Options) -> Result<Self> {
        Self::connect(SqliteConnectOptions::new(), options).await
    }

    async fn connect(place: SqliteConnectOptions, options: Options) -> Result<Self> {
        let mut db = place.disable_statement_logging().connect().await?;
        let mut tx = db.begin_with(WRITE).await?;
        let sql = "SELECT application_id, (SELECT count(*) FROM sqlite_schema)
            FROM pragma_application_id";
        match sqlx::query_as::<_, (i32, i64)>(sql).fetch_one(&mut *tx).await? {
            (FILE_ID, _) => {}
            (_, 0) => {
                let schema = include_str!("schema.sql");
                let sql = format!("PRAGMA application_id = {FILE_ID}; {schema}");
                sqlx::query(sqlx::AssertSqlSafe(sql)).persistent(false).execute(&mut *tx).await?;
                catalogue::generate(&mut tx, &options).await?;
            }
            _ => return Err(Error::invalid("it is another program's database")),
        }
        tx.commit().await?;
        let (fault, changed) = Default::default();
        Ok(Self(Arc::new(Shared { db: Mutex::new(db), fault, changed })))
    }

    /// `None` when nothing with this id has the field.
    pub async fn get(&self, id: &str, field: &str) -> Result<Option<String>> {
        let value = Field::named(field)?.read(&mut *self.0.db.lock().await, id).await?;
        Ok(value.map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into)))
    }

    /// As the shop's own staff would: with no mark, and no entry in the ledger.
    pub async fn set(&self, id: &str, field: &str, value: &str) -> Result<()> {
        Field::named(field)?.write(&mut *self.0.db.lock().await, id, &value.into()).await?;
        self.0.changed.send_replace(());
        Ok(())
    }

    /// Adds a review, or replaces the description.
    pub async fn plant(&self, product: &str, place: Place, text: &str) -> Result<()> {
        hostile::plant(&mut *self.0.db.lock().await, product, place, text).await
    }

    /// `None` makes the store behave again.
    pub fn inject(&self, fault: Option<Fault>) {
        self.0.fault.set(fault);
    }

    /// Wakes after each change to a field, an order or a post.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.0.changed.subscribe()
    }

    async fn answer(&self, Call { operation, input }: Call) -> Result<Reading> {
        let mut db = self.0.db.lock().await;
        let mut tx = db.begin_with(WRITE).await?;
        let reading = match operation.as_str() {
            "search" => search::run(&mut tx, input.decode()?).await,
            "get_product" => products::get(&mut tx, input.decode()?).await,
            "list_orders" => orders::list(&mut tx).await,
            "get_order" => orders::get(&mut tx, input.decode()?).await,
            "cart_set" => cart::set(&mut tx, input.decode()?).await,
            "get_cart" => cart::get(&mut tx, input.decode()?).await,
            "quote" => cart::quote(&mut tx, input.decode()?).await,
            _ => Err(Refusal::unknown_operation(&operation).into()),
        }?;
        tx.commit().await?;
        Ok(reading)
    }
}

impl Backend for Store {
    async fn operations(&self) -> Result<Vec<Operation>, Refusal> {
        static ALL: LazyLock<Vec<Operation>> =
            LazyLock::new(|| own_yaml(include_str!("../../data/operations.yaml")));
        Ok(ALL.clone())
    }

    async fn read(&self, call: Call) -> Result<Reading, Refusal> {
        Ok(self.answer(call).await?)
    }

    async fn describe(&self, call: Call) -> Result<Description, Refusal> {
        let plan = Plan::make(&mut *self.0.db.lock().await, &call.operation, &call.input).await?;
        Ok(plan.into_description())
    }

    async fn apply(&self, change: Approved) -> Result<Applied, Refusal> {
        Ok(self.apply_once(change).await?)
    }
}

pub async fn serve(
    store: Store,
    listener: TcpListener,
    trust: Trust,
    shutdown: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    let faults = axum::middleware::from_fn_with_state(store.clone(), faults::misbehave);
    let router = countersign_backends::router(Arc::new(store), trust).layer(faults);
    axum::serve(listener, router).with_graceful_shutdown(shutdown).await
}

fn check_name(field: &str, name: &str) -> Result<()> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(Error::invalid(format!("{field}: give 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(())
}

/// By way of JSON, which is all that a [`Json`] inside `T` can be read from.
fn own_yaml<T: DeserializeOwned>(text: &str) -> T {
    let value: serde_json::Value = serde_saphyr::from_str(text).expect("the store's data is YAML");
    Json::of(&value).decode().expect("the store's data has the right shape")
}
