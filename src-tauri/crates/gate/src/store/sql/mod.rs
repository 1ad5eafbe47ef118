//! One kind of statement and one kind of row for SQLite and PostgreSQL.
//!
//! SQL is written once, in what the two have in common. Several statements may be joined by `;`
//! and share their `$n`, and SQLite's `INDEXED BY` is left out for PostgreSQL. A list is bound as
//! one value and read with `SELECT value FROM json_each($n)`.

mod postgres;
mod row;
mod value;

use std::borrow::Cow;

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt, TryFutureExt, TryStreamExt};
use sqlx::sqlite::SqliteArguments;
use sqlx::{AssertSqlSafe, PgConnection, PgPool, Sqlite, SqliteConnection, SqlitePool};

pub(super) use postgres::in_time;
pub use row::{FromRow, Row, undecodable};
use value::{Bind, Value};

#[derive(Clone)]
pub enum Readers {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

pub enum Connection {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

/// Where a statement runs.
pub enum Db<'a> {
    Readers(&'a Readers),
    Connection(&'a mut Connection),
}

pub struct Statement {
    text: Cow<'static, str>,
    values: Vec<Value>,
}

type Answer<'a, T> = BoxFuture<'a, sqlx::Result<T>>;

/// Nothing that comes from outside may be in `text`: bind it.
pub fn query(text: impl Into<Cow<'static, str>>) -> Statement {
    Statement { text: text.into(), values: Vec::new() }
}

impl Readers {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Connection {
    pub async fn close(self) {
        let _ = match self {
            Self::Sqlite(connection) => sqlx::Connection::close(connection).await,
            Self::Postgres(connection) => in_time(sqlx::Connection::close(connection)).await,
        };
    }
}

impl<'a> From<&'a Readers> for Db<'a> {
    fn from(readers: &'a Readers) -> Self {
        Self::Readers(readers)
    }
}

impl<'a> From<&'a mut Connection> for Db<'a> {
    fn from(connection: &'a mut Connection) -> Self {
        Self::Connection(connection)
    }
}

impl<'a> From<&'a mut Db<'_>> for Db<'a> {
    fn from(db: &'a mut Db<'_>) -> Self {
        match db {
            Db::Readers(readers) => Self::Readers(readers),
            Db::Connection(connection) => Self::Connection(connection),
        }
    }
}

/// Calls one of sqlx's ways to run a query, and maps what each database gives.
macro_rules! run {
    ($statement:ident.$method:ident($db:ident), $of_sqlite:expr, $of_postgres:expr) => {
        match $db.into() {
            Db::Readers(Readers::Sqlite(pool)) => {
                $statement.for_sqlite().$method(pool).map_ok($of_sqlite).boxed()
            }
            Db::Connection(Connection::Sqlite(connection)) => {
                $statement.for_sqlite().$method(connection).map_ok($of_sqlite).boxed()
            }
            Db::Readers(Readers::Postgres(pool)) => {
                let query = postgres::query(&$statement.text, $statement.values);
                in_time(query.$method(pool)).map_ok($of_postgres).boxed()
            }
            Db::Connection(Connection::Postgres(connection)) => in_time(async move {
                let last = postgres::all_but_last($statement, connection).await?;
                last.$method(connection).await.map($of_postgres)
            })
            .boxed(),
        }
    };
}

impl Statement {
    pub fn bind(mut self, value: impl Bind) -> Self {
        self.values.push(Bind::value(Some(value)));
        self
    }

    pub fn push(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.text.to_mut().push_str(text.as_ref());
        self
    }

    pub fn push_bind(&mut self, value: impl Bind) -> &mut Self {
        self.values.push(Bind::value(Some(value)));
        self.push(format!("${}", self.values.len()))
    }

    pub(super) fn between(self, start: &str, end: &str) -> Self {
        Self { text: format!("{start}{}{end}", self.text).into(), ..self }
    }

    /// Both as one, in which the `$n` of `next` go on from this one's.
    pub(super) fn then(mut self, next: Self) -> Self {
        let (known, mut parts) = (self.values.len(), next.text.split('$'));
        self.push(";").push(parts.next().unwrap_or_default());
        for part in parts {
            match numbered(part) {
                Some((number, rest)) => self.push(format!("${}", known + number)).push(rest),
                None => self.push("$").push(part),
            };
        }
        self.values.extend(next.values);
        self
    }

    /// Gives how many rows it changed.
    pub fn execute<'a>(self, db: impl Into<Db<'a>>) -> Answer<'a, u64> {
        run!(self.execute(db), |done| done.rows_affected(), |done| done.rows_affected())
    }

    pub fn fetch_all<'a, T: FromRow>(self, db: impl Into<Db<'a>>) -> Answer<'a, Vec<T>> {
        let read: Answer<'a, sqlx::Result<Vec<T>>> = run!(
            self.fetch_all(db),
            |rows| rows.into_iter().map(Row::Sqlite).map(T::from_row).collect(),
            |rows| rows.into_iter().map(Row::Postgres).map(T::from_row).collect()
        );
        read.map(|read| read?).boxed()
    }

    pub fn fetch_optional<'a, T: FromRow>(self, db: impl Into<Db<'a>>) -> Answer<'a, Option<T>> {
        let row: Answer<'a, Option<Row>> =
            run!(self.fetch_optional(db), |row| row.map(Row::Sqlite), |row| row.map(Row::Postgres));
        row.map(|row| row?.map(T::from_row).transpose()).boxed()
    }

    pub fn fetch_one<'a, T: FromRow>(self, db: impl Into<Db<'a>>) -> Answer<'a, T> {
        self.fetch_optional(db).map(|row| row?.ok_or(sqlx::Error::RowNotFound)).boxed()
    }

    /// Whether it gives any row.
    pub fn exists<'a>(self, db: impl Into<Db<'a>>) -> Answer<'a, bool> {
        self.fetch_optional::<Row>(db).map_ok(|row| row.is_some()).boxed()
    }

    pub fn fetch<T: FromRow>(self, readers: &Readers) -> BoxStream<'_, sqlx::Result<T>> {
        match readers {
            Readers::Sqlite(pool) => {
                let rows = self.for_sqlite().fetch(pool).map_ok(Row::Sqlite);
                rows.map(|row| T::from_row(row?)).boxed()
            }
            Readers::Postgres(pool) => {
                let rows = postgres::query(&self.text, self.values).fetch(pool);
                let rows = stream::try_unfold(rows, |mut rows| async move {
                    let row = in_time(rows.try_next()).await;
                    row.map(|row| row.map(|row| (row, rows)))
                });
                rows.map(|row| T::from_row(Row::Postgres(row?))).boxed()
            }
        }
    }

    /// For a caller that stops once the rows' `canonical` come to `bytes`. SQLite then stops too,
    /// but PostgreSQL would send the rest, so it is told the limit.
    pub fn fetch_payloads<'a>(
        self,
        readers: &'a Readers,
        order: &str,
        bytes: usize,
    ) -> BoxStream<'a, sqlx::Result<Row>> {
        if !readers.is_postgres() {
            return self.fetch(readers);
        }
        let start = format!(
            "SELECT * FROM (SELECT *, sum(octet_length(canonical)) OVER (ORDER BY {order}
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier FROM ("
        );
        let end =
            format!(") AS page) AS sized WHERE coalesce(earlier, 0) < {bytes} ORDER BY {order}");
        self.between(&start, &end).fetch(readers)
    }

    fn for_sqlite(self) -> sqlx::query::Query<'static, Sqlite, SqliteArguments> {
        let query = sqlx::query(AssertSqlSafe(self.text.into_owned()));
        self.values.into_iter().fold(query, |query, value| match value {
            Value::Text(text) => query.bind(text),
            Value::Integer(number) => query.bind(number),
            Value::Flag(flag) => query.bind(flag),
            Value::Bytes(bytes) => query.bind(bytes),
            Value::Texts(list) => query.bind(list.map(json_list)),
            Value::Integers(list) => query.bind(list.map(json_list)),
        })
    }
}

/// The number at the start of what follows a `$`, and the rest.
fn numbered(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

fn json_list(list: Vec<impl serde::Serialize>) -> String {
    serde_json::to_string(&list).expect("numbers and strings serialise")
}
