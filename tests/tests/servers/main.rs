//! Gates on servers: pairing, sync, teams, PostgreSQL and what administrators use.

mod alerts;
mod backups;
mod cluster;
mod https;
mod members;
mod monitoring;
mod pairing;
mod postgresql;
mod review;
mod sync;
mod teams;
mod watched;
