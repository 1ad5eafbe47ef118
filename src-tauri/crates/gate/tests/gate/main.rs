//! The gate in process, against real files and a real database.
#![cfg(unix)]

mod against_git;
mod confinement;
mod conformance;
mod disclosure;
mod edits;
mod files;
mod fixture;
mod flagged_text;
mod git;
mod history;
mod marks;
mod orders;
mod outcomes;
mod patches;
mod policy;
mod rechecks;
mod redeeming;
mod replay;
mod revisions;
mod settings;
mod storage;
