//! A real `countersign serve` with a connector to a real `langgraph dev` server.

mod answers;
mod edge_cases;
mod outages;
mod policy;
mod scene;
