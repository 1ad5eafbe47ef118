//! Unified and git diffs: read, applied as `git apply` applies them, and written.
//!
//! The diff libraries refuse a hunk whose counts are wrong and inflate binary data without a
//! limit, so the format is read here.

mod apply;
mod binary;
mod hunk;
mod names;
mod parse;
mod place;
mod reader;
mod write;

use countersign_core::text;
pub use write::write;

/// For the files that one patch names, counting both names of a rename.
const MAX_FILES: usize = 1000;
/// For the content of all those files together, once patched.
const MAX_RESULT_BYTES: usize = 64 << 20;

pub struct Patch {
    /// Relative to the root, each once, in the order of their first mention.
    pub paths: Vec<String>,
    /// A series of mails has several. A plain diff is one.
    commits: Vec<Vec<Part<usize>>>,
}

/// What one header and its hunks say. A file is a name at first, and then an index into `paths`.
struct Part<File> {
    file: File,
    operation: Operation<File>,
    /// `None` leaves the executable bits alone.
    executable: Option<bool>,
    body: Body,
}

enum Operation<File> {
    Change,
    /// `diff -u` does not say whether a file that only gains lines exists already.
    ChangeOrCreate,
    Create,
    Delete,
    RenameFrom(File),
    CopyFrom(File),
}

enum Body {
    Text(Vec<hunk::Hunk>),
    Binary(binary::Binary),
}

/// The error is a sentence for the agent, to which callers add where it arose.
type Result<T> = std::result::Result<T, String>;

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bstr::ByteSlice::lines_with_terminator(bytes)
}

fn without_ending(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// A line or a name as an error message cites it.
fn cite(bytes: &[u8]) -> String {
    format!("{:?}", text::clip(&String::from_utf8_lossy(bytes), 120))
}

fn too_large() -> String {
    format!("the patched files would take more than {} MiB", MAX_RESULT_BYTES >> 20)
}
