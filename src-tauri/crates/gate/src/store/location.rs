//! Which database `--database` names, and the connections that read it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use countersign_client::home::Home;
use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};

use super::postgres::Server;
use super::sql::Readers;
use crate::{Code, Result};

const READERS: u32 = 4;

#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    Postgres(Box<Server>),
}

/// No error quotes `url`, which may hold a password.
pub fn locate(home: &Home, url: Option<&str>) -> Result<Location> {
    let Some(url) = url else { return Ok(Location::File(home.database())) };
    if url.starts_with("postgres:") || url.starts_with("postgresql:") {
        return Ok(Location::Postgres(Box::new(Server::parse(url)?)));
    }
    let is_other = url.contains("://") || url.contains("password=") || url.contains("dbname=");
    if is_other && !url.starts_with("sqlite:") || url.contains(":memory:") {
        return Err(Code::Settings.because(
            "the database must be a SQLite file or on PostgreSQL: sqlite:PATH or \
             postgres://USER@HOST/NAME",
        ));
    }
    let options: SqliteConnectOptions = url.parse()?;
    Ok(Location::File(options.get_filename().to_owned()))
}

impl Location {
    pub fn readers(&self) -> Readers {
        match self {
            Self::File(path) => readers(path),
            Self::Postgres(server) => Readers::Postgres(server.readers()),
        }
    }
}

fn readers(path: &Path) -> Readers {
    let options = SqliteConnectOptions::new().filename(path).read_only(true);
    let pool = SqlitePoolOptions::new().max_connections(READERS).test_before_acquire(false);
    let pool = pool.after_connect(|connection, _| Box::pin(super::plans::keep(connection)));
    Readers::Sqlite(pool.connect_lazy_with(options.disable_statement_logging()))
}

impl Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(out),
            Self::Postgres(server) => server.fmt(out),
        }
    }
}
