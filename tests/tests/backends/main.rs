//! Business systems behind a real `countersign serve`.
#![cfg(target_os = "linux")]

mod changes;
mod checking;
mod csv;
mod faults;
mod guardrails;
mod orders;
mod portal;
mod provenance;
mod serving;
mod tools;
mod words;
