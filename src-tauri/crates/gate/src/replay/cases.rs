//! Stored actions as policy would have read them when they were staged.

use std::num::NonZero;
use std::sync::Arc;
use std::thread;

use countersign_core::policy::Case;
use countersign_core::{Blobs, Proposal, untrusted};
use countersign_preview::{Request, case};
use futures_util::{Stream, TryStreamExt};

use crate::policy::{restraint, runtime_decides};
use crate::store::past::{Page, Past};
use crate::{Result, blocking};

/// One reader cannot feed more.
const MAX_WORKERS: usize = 8;

/// `None` if its payload cannot be read.
pub fn read(past: &Past, contents: &Blobs, line_counts: bool) -> Option<Case> {
    let proposal: Proposal = serde_json::from_str(&past.canonical).ok()?;
    let request = Request::parse(&proposal.kind, &proposal.args).ok()?;
    let mut case = Case {
        subject: case::derive(&request, &proposal, contents, line_counts),
        agent: String::new(),
        session: None,
        findings: Vec::new(),
        runtime_decides: false,
        restraint: None,
        now: past.at,
    };
    set_circumstances(&mut case, past);
    Some(case)
}

/// Sets all that can differ between actions with the same hash.
pub fn set_circumstances(case: &mut Case, past: &Past) {
    case.agent.clone_from(&past.agent);
    case.session.clone_from(&past.session);
    case.runtime_decides = runtime_decides(case.subject.performer, past.cause);
    case.restraint = restraint(&past.agent, past.is_revision, &past.flags, past.cause);
    case.findings = untrusted::names(&past.findings);
    case.now = past.at;
}

/// Works on several pages at once, off the async threads. The results keep their order.
pub fn side_by_side<T: Send + 'static>(
    pages: impl Stream<Item = Result<Page>>,
    work: impl Fn(Page) -> T + Send + Sync + 'static,
) -> impl Stream<Item = Result<T>> {
    let work = Arc::new(work);
    let workers = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
    let start = move |page| {
        let work = work.clone();
        blocking(move || Ok(work(page)))
    };
    // One more, so that no core idles while the next page is read.
    pages.map_ok(start).try_buffered(workers + 1)
}
