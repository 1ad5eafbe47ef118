//! The database, SQLite or PostgreSQL. Every write goes through one task, with its audit entry,
//! and is durable before anyone hears of it.

pub mod actions;
pub mod alerts;
mod approvals;
pub mod cache;
pub mod callbacks;
pub mod calls;
pub mod copies;
mod database;
mod feed;
pub mod figures;
pub mod flagged;
pub mod interrupts;
pub mod leases;
mod location;
pub mod log;
mod news;
pub mod pairing;
pub mod past;
mod plans;
mod postgres;
pub mod provenance;
mod purge;
mod query;
mod recipients;
pub mod repeats;
pub mod rulings;
mod search;
pub mod settings;
pub mod sql;
mod steps;
mod tx;
mod unsettled;
mod words;
mod writer;

pub use database::{Database, check_not_newer, lock_file, with_suffix};
pub use location::{Location, locate};
pub use log::Actor;
pub use query::{Group, Order, Query};
pub use steps::{Offer, Spent, Step, conflict};
pub use tx::Tx;
pub use writer::Store;
