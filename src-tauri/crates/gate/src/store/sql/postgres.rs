//! What PostgreSQL needs done to a statement: one command at a time, no hints and no NUL.

use std::io;
use std::time::Duration;

use sqlx::postgres::PgArguments;
use sqlx::{AssertSqlSafe, PgConnection, Postgres};

use super::value::Value;
use super::{Statement, numbered};

/// A connection to a host that has vanished would otherwise be waited on for many minutes.
const PATIENCE: Duration = Duration::from_secs(60);

type Query = sqlx::query::Query<'static, Postgres, PgArguments>;

pub async fn in_time<T>(work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, "it did not answer in time");
    tokio::time::timeout(PATIENCE, work).await.map_err(late)?
}

pub fn query(text: &str, values: Vec<Value>) -> Query {
    let query = sqlx::query(AssertSqlSafe(without_hints(text)));
    values.into_iter().fold(query, |query, value| match value {
        Value::Text(text) => query.bind(text.map(escaped)),
        Value::Integer(number) => query.bind(number),
        Value::Flag(flag) => query.bind(flag),
        Value::Bytes(bytes) => query.bind(bytes),
        Value::Texts(list) => {
            query.bind(list.map(|list| Vec::from_iter(list.into_iter().map(escaped))))
        }
        Value::Integers(list) => query.bind(list),
    })
}

/// Runs each of the statement's commands but the last, which it gives back.
pub async fn all_but_last(
    Statement { text, values }: Statement,
    connection: &mut PgConnection,
) -> sqlx::Result<Query> {
    let Some((earlier, last)) = text.rsplit_once(';') else { return Ok(query(&text, values)) };
    for command in earlier.split(';') {
        query(command, used_in(command, &values)).execute(&mut *connection).await?;
    }
    Ok(query(last, used_in(last, &values)))
}

/// With NULL for each of the others, so that a large payload is sent only once.
fn used_in(command: &str, values: &[Value]) -> Vec<Value> {
    let mut used: Vec<_> = values.iter().map(Value::emptied).collect();
    for (number, _) in command.split('$').skip(1).filter_map(numbered) {
        used[number - 1] = values[number - 1].clone();
    }
    used
}

fn without_hints(text: &str) -> String {
    let mut parts = text.split(" INDEXED BY ");
    let start = parts.next().unwrap_or_default();
    let rest =
        parts.map(|part| part.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_'));
    [start].into_iter().chain(rest).collect::<String>().replace(" NOT INDEXED", "")
}

/// PostgreSQL's text cannot hold U+0000. This spelling of it keeps equality, prefixes and order.
fn escaped(text: String) -> String {
    if !text.bytes().any(|byte| byte <= 1) {
        return text;
    }
    text.replace('\x01', "\x01\x02").replace('\0', "\x01\x01")
}

pub fn unescaped(text: String) -> String {
    if !text.contains('\x01') {
        return text;
    }
    text.replace("\x01\x01", "\0").replace("\x01\x02", "\x01")
}
