//! The `countersign` command, as agents and administrators run it.
#![cfg(target_os = "linux")]

mod acme;
mod audit;
mod connect;
mod demo;
mod doctor;
mod evals;
mod help;
mod manual;
mod policy;
mod run;
mod serve;
mod sqlite_faults;
mod stage;
