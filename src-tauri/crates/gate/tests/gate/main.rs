//! The gate in process, against real files and a real database.
#![cfg(unix)]

mod confinement;
mod files;
mod fixture;
mod orders;
mod storage;
