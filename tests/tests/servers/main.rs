//! Gates on servers: pairing, sync, teams, PostgreSQL and what administrators use.

mod alerts;
mod cluster;
mod monitoring;
mod postgresql;
mod sync;
mod teams;
mod watched;
