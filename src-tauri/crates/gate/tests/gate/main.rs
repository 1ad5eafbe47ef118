//! The gate in process, against real files and a real database.
#![cfg(unix)]

mod confinement;
mod files;
mod fixture;
mod history;
mod orders;
mod revisions;
mod settings;
mod storage;
