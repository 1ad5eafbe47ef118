//! A price or stock list in a CSV file, as a backend. The file is the only state: each call reads
//! it anew, and a change rewrites only the approved cells.

mod changes;
mod edit;
mod encoding;
mod file;
mod formula;
mod header;
mod list;
mod number;
mod operations;
mod reads;
mod record;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use countersign_core::backend::{Applied, AppliedState, Call, Description, Operation, Reading};
use countersign_core::text::without_errno;
use serde::{Deserialize, Serialize};

use self::changes::Plan;
use self::file::Rewrite;
use self::list::List;
pub use self::number::DecimalMark;
use crate::{Approved, Backend, Refusal, Result};

pub const EXTENSIONS: [&str; 3] = ["csv", "tsv", "txt"];

#[derive(Clone, Debug)]
pub struct CsvList {
    pub path: PathBuf,
    pub layout: Layout,
}

/// What the file does not make plain. Columns are named by their headings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stock: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<String>,
    /// Of the prices that name none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decimal: Option<DecimalMark>,
}

/// Whether its name ends as a list's does.
pub fn is_list(path: &Path) -> bool {
    let ends_in = |end| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    EXTENSIONS.into_iter().any(ends_in)
}

impl Layout {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn check(&self) -> std::result::Result<(), &'static str> {
        match self.currency.as_deref().is_none_or(list::is_code) {
            true => Ok(()),
            false => Err("currency must be a code of three capitals, such as EUR"),
        }
    }
}

impl CsvList {
    async fn look<T: Send + 'static>(
        &self,
        job: impl FnOnce(&List) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(|this| {
            let bytes =
                file::read(&this.path).map_err(|it| Refusal::invalid(this.cannot("read", &it)))?;
            list::with(&bytes, &this.layout, job)
        })
        .await
    }

    async fn blocking<T: Send + 'static>(
        &self,
        job: impl FnOnce(Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let this = self.clone();
        let done = tokio::task::spawn_blocking(move || job(this)).await;
        done.map_err(|fault| Refusal::internal(fault.to_string()))?
    }

    fn rewrite(&self, change: &Approved) -> Result<Applied> {
        let answer = |state, message| Ok(Applied { state, results: None, message });
        let failed = |error| answer(AppliedState::Failed, Some(self.cannot("changed", &error)));
        let rewrite = match Rewrite::begin(&self.path) {
            Ok(rewrite) => rewrite,
            Err(error) => return failed(error),
        };
        let next = list::with(&rewrite.bytes, &self.layout, |list| {
            // The cells are the record of what was done, so a repeat needs no table of keys.
            if changes::is_done(list, &change.items) {
                return Ok(None);
            }
            let plan = Plan::new(list, &change.call)?;
            let now = plan.describe(list);
            if (&now.version, &now.items) != (&change.version, &change.items) {
                return Err(Refusal::stale(
                    "a cell that it changes is no longer as it was reviewed",
                ));
            }
            list.spliced(plan.splices()).map(Some)
        });
        let next = next.map_err(|refusal| Refusal::stale(refusal.message))?;
        if let Some(Err(error)) = next.map(|bytes| rewrite.replace(&bytes)) {
            return failed(error);
        }
        rewrite.make_durable().map_err(|it| Refusal::internal(self.cannot("flushed", &it)))?;
        answer(AppliedState::Applied, None)
    }

    fn cannot(&self, be: &str, error: &io::Error) -> String {
        format!("{} cannot be {be}: {}", self.path.display(), without_errno(&error.to_string()))
    }
}

impl Backend for CsvList {
    async fn operations(&self) -> Result<Vec<Operation>> {
        self.look(|list| Ok(operations::of(list))).await
    }

    async fn read(&self, Call { operation, input }: Call) -> Result<Reading> {
        self.look(move |list| match operation.as_str() {
            "search" => reads::search(list, &input.decode()?),
            "get_products" => reads::get(list, &input.decode()?),
            other => Err(Refusal::unknown_operation(other)),
        })
        .await
    }

    async fn describe(&self, call: Call) -> Result<Description> {
        self.look(move |list| Ok(Plan::new(list, &call)?.describe(list))).await
    }

    async fn apply(&self, change: Approved) -> Result<Applied> {
        self.blocking(move |this| this.rewrite(&change)).await
    }
}
