//! The real app in a real window, with a notification daemon, a keyring and agents outside it.
#![cfg(target_os = "linux")]

mod accessibility;
mod approval;
mod backend_settings;
mod batch;
mod card;
mod changes;
mod connections;
mod demo;
mod demo_store;
mod editing;
mod effects;
mod file_views;
mod first_run;
mod flagged_text;
mod forms;
mod grants;
mod history;
mod hooks;
mod inbox;
mod keyboard;
mod keys;
mod langgraph;
mod mcp;
mod notifications;
mod previews;
mod queue;
mod resident;
mod rules;
mod rules_tour;
mod scene;
mod services;
mod settings;
mod shop;
mod untrusted;
