//! Keeps SQLite from planning a statement again each time that it runs.
//!
//! By default a plan may depend on the bound values, and sqlx clears those after every use. Each
//! query with a join would be compiled anew, which takes longer than running it.

use std::ffi::c_int;

use libsqlite3_sys::{SQLITE_DBCONFIG_ENABLE_QPSG, sqlite3_db_config};
use sqlx::SqliteConnection;

/// Turns on the query planner stability guarantee, which has no pragma.
#[allow(unsafe_code)]
pub async fn keep(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut handle = connection.lock_handle().await?;
    let (database, on, mut is_on): (_, c_int, c_int) = (handle.as_raw_handle().as_ptr(), 1, 0);
    // SAFETY: the lock keeps the connection open and unused, and the option takes these two types.
    unsafe { sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_QPSG, on, &raw mut is_on) };
    debug_assert_eq!(is_on, on);
    Ok(())
}
