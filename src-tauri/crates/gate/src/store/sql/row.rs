//! Reads a row of either database: by column, as one value, or as a tuple.

use std::error::Error as StdError;

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{ColumnIndex, Row as _, ValueRef};

use super::postgres;

pub enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

pub trait FromRow: Sized + Send + 'static {
    fn from_row(row: Row) -> sqlx::Result<Self>;
}

/// What one column can be read as.
pub trait Cell: Sized + Send + 'static {
    fn read(row: &Row, at: usize) -> sqlx::Result<Self>;
}

impl Row {
    /// By the column's name or number.
    pub fn get<T: Cell>(
        &self,
        column: impl ColumnIndex<SqliteRow> + ColumnIndex<PgRow>,
    ) -> sqlx::Result<T> {
        let at = match self {
            Self::Sqlite(row) => column.index(row)?,
            Self::Postgres(row) => column.index(row)?,
        };
        T::read(self, at)
    }
}

pub fn undecodable(error: impl StdError + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Decode(Box::new(error))
}

macro_rules! cell {
    ($($type:ty: |$row:ident, $at:ident| $of_postgres:expr;)+) => {$(
        impl Cell for $type {
            fn read(row: &Row, $at: usize) -> sqlx::Result<Self> {
                match row {
                    Row::Sqlite(row) => row.try_get($at),
                    Row::Postgres($row) => $of_postgres,
                }
            }
        }
    )+};
}

cell! {
    String: |row, at| row.try_get(at).map(postgres::unescaped);
    bool: |row, at| row.try_get(at);
    Vec<u8>: |row, at| row.try_get(at);
    i64: |row, at| integer(row, at);
    u64: |row, at| integer(row, at)?.try_into().map_err(undecodable);
    u32: |row, at| integer(row, at)?.try_into().map_err(undecodable);
}

/// Columns are BIGINT, but literals and some functions give INTEGER.
fn integer(row: &PgRow, at: usize) -> sqlx::Result<i64> {
    row.try_get(at).or_else(|error| row.try_get::<i32, _>(at).map(i64::from).map_err(|_| error))
}

impl<T: Cell> Cell for Option<T> {
    fn read(row: &Row, at: usize) -> sqlx::Result<Self> {
        let is_null = match row {
            Row::Sqlite(row) => row.try_get_raw(at)?.is_null(),
            Row::Postgres(row) => row.try_get_raw(at)?.is_null(),
        };
        if is_null { Ok(None) } else { T::read(row, at).map(Some) }
    }
}

impl FromRow for Row {
    fn from_row(row: Row) -> sqlx::Result<Self> {
        Ok(row)
    }
}

impl<T: Cell> FromRow for T {
    fn from_row(row: Row) -> sqlx::Result<Self> {
        row.get(0)
    }
}

macro_rules! tuple {
    ($($cell:ident $at:literal),+) => {
        impl<$($cell: Cell),+> FromRow for ($($cell,)+) {
            fn from_row(row: Row) -> sqlx::Result<Self> {
                Ok(($(row.get::<$cell>($at)?,)+))
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
