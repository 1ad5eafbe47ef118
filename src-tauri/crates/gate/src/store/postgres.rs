//! A PostgreSQL server: its address, how each kind of connection is set up, and the writers' turns.

use std::fmt::{self, Display};
use std::time::Duration;

use countersign_core::audit::Head;
use reqwest::Url;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Executor, PgConnection, PgPool, Row};

use super::log;
use super::sql::{self, Connection, in_time};
use crate::{Code, Result};

const READERS: u32 = 8;
const CONNECT_WITHIN: Duration = Duration::from_secs(10);
/// sqlx would pass over any other, and write its value to the log.
const PARAMETERS: [&str; 12] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "user",
];

/// The last command sees whatever the lock's last holder committed, which it would not under a
/// stricter isolation. The lock is named after the table, so each schema has its own.
const TAKE_TURN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SELECT pg_advisory_xact_lock('audit'::regclass::oid::bigint);
    SELECT (SELECT line FROM audit ORDER BY seq DESC LIMIT 1)";

/// Has no `Debug`, and is shown without its password.
#[derive(Clone)]
pub struct Server(PgConnectOptions);

impl Server {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let bad = |cause: &dyn Display| {
            Code::Settings.because(format!("the PostgreSQL URL cannot be read: {cause}"))
        };
        let advice = "write postgres://USER:PASSWORD@HOST/NAME, with any of / ? # @ in the \
                      password percent-encoded";
        let url = Url::parse(text).map_err(|error| bad(&format!("{error}; {advice}")))?;
        // Part of such a password would be taken for the host or the name, and shown.
        let is_cut = url.path().contains('@') || url.query().is_some_and(|it| it.contains('@'));
        if is_cut || url.fragment().is_some() || !url.has_authority() {
            return Err(bad(&advice));
        }
        if url.query_pairs().any(|(name, _)| !PARAMETERS.contains(&&*name)) {
            return Err(bad(&format!("its parameters can only be {}", PARAMETERS.join(", "))));
        }
        let mut options = PgConnectOptions::from_url(&url).map_err(|error| bad(&error))?;
        if options.get_application_name().is_none() {
            options = options.application_name("countersign");
        }
        let settings = [("jit", "off"), ("client_min_messages", "warning")];
        Ok(Self(options.options(settings).disable_statement_logging()))
    }

    pub(super) fn readers(&self) -> PgPool {
        // One plan for every value would walk the whole history to find a rare state.
        let settings =
            [("default_transaction_read_only", "on"), ("plan_cache_mode", "force_custom_plan")];
        PgPoolOptions::new()
            .max_connections(READERS)
            .acquire_timeout(CONNECT_WITHIN)
            .connect_lazy_with(self.0.clone().options(settings))
    }

    pub async fn has_a_log(&self) -> Result<bool> {
        let mut connection = Connection::Postgres(self.connect().await?);
        let select = sql::query("SELECT to_regclass('audit') IS NOT NULL");
        let found = select.fetch_one(&mut connection).await?;
        connection.close().await;
        Ok(found)
    }

    /// A connection that can write.
    pub async fn connect(&self) -> Result<PgConnection> {
        let options = self.0.clone().options([
            // Anything less can bring a spent mark back after a crash.
            ("synchronous_commit", "on"),
            // A process that freezes during its turn must not stop the others for good.
            ("idle_in_transaction_session_timeout", "30s"),
            // Plans are kept, and one made while a table was small would go on scanning it.
            ("enable_seqscan", "off"),
        ]);
        let cause = match tokio::time::timeout(CONNECT_WITHIN, options.connect()).await {
            Ok(Ok(connection)) => return Ok(connection),
            Ok(Err(sqlx::Error::Database(error))) => error.message().to_owned(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it did not answer in time".to_owned(),
        };
        Err(Code::Storage.because(format!("cannot connect to {self}: {cause}")))
    }
}

impl Display for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(options) = self;
        let name = options.get_database().unwrap_or(options.get_username());
        let socket = options.get_socket().map(|folder| folder.to_string_lossy());
        let host = socket.as_deref().unwrap_or(options.get_host());
        write!(out, "the PostgreSQL database {name} at {host}:{}", options.get_port())
    }
}

/// Begins a transaction once no other process has one, and gives the end of the audit chain.
pub(super) async fn take_turn(connection: &mut PgConnection) -> Result<Head> {
    let rows = in_time(connection.fetch_all(TAKE_TURN)).await?;
    log::head_in(rows.last().ok_or(sqlx::Error::RowNotFound)?.try_get(0)?)
}
