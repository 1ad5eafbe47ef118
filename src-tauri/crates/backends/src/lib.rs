//! The business system's side of the backend protocol.

mod approved;
pub mod csv;
mod refusal;
mod serving;

use countersign_core::backend::{Applied, Call, Description, Operation, Reading};

pub use approved::Approved;
pub use refusal::{Refusal, Result};
pub use serving::{Trust, router};

pub trait Backend: Send + Sync + 'static {
    /// Only what it supports.
    fn operations(&self) -> impl Future<Output = Result<Vec<Operation>>> + Send;

    fn read(&self, call: Call) -> impl Future<Output = Result<Reading>> + Send;

    /// Changes nothing.
    fn describe(&self, call: Call) -> impl Future<Output = Result<Description>> + Send;

    /// Compares `version` and writes in one step. A `key` that it has seen gets the first answer.
    fn apply(&self, change: Approved) -> impl Future<Output = Result<Applied>> + Send;
}
