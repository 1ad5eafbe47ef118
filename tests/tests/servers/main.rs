//! Gates on servers: pairing, sync, teams, PostgreSQL and what administrators use.

mod alerts;
mod monitoring;
mod postgresql;
mod sync;
mod teams;
mod watched;
