//! Policy: which actions cost the operator attention.

mod cap;
mod case;
mod copy;
mod decide;
mod differences;
mod expression;
mod grant;
mod in_force;
mod kinds;
mod load;
mod mistake;
mod own_files;
mod presets;
pub mod propose;
pub mod replay;
mod rule;
mod ruling;
mod span;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use case::{Cart, Case, Subject, UNSANDBOXED, Usage, Window, is_unsandboxed};
pub use copy::{CopiedAgent, PolicyCopy};
pub use differences::Differences;
pub use grant::Grant;
pub use in_force::{Needs, Policy};
pub use kinds::{BUILT_IN, BuiltIn, HTTP_METHODS};
pub use load::MAX_POLICY_BYTES;
pub use mistake::{Mistake, Mistakes};
pub use presets::{PRESETS, Preset};
pub use rule::RuleInfo;
pub use ruling::{Cause, Considered, Decision, Effect, Ruling};
pub use trial::Trial;
