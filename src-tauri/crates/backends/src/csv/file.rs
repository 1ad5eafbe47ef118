//! Reads a list's file, and replaces it whole and durably or not at all.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use countersign_client::platform::{keep_access, lock_folder};
use countersign_client::{bounded, home};

const MAX_BYTES: usize = 64 << 20;

static REWRITING: Mutex<()> = Mutex::new(());

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    bounded::bytes(bounded::open(path)?, MAX_BYTES)
}

/// Keeps other changes out, those of other gates on this machine too, until it is dropped.
pub struct Rewrite {
    /// With links resolved, so that a link stays one.
    path: PathBuf,
    /// Windows cannot open a folder, to lock or to flush it.
    folder: Option<File>,
    pub bytes: Vec<u8>,
    _turn: MutexGuard<'static, ()>,
}

impl Rewrite {
    pub fn begin(path: &Path) -> io::Result<Self> {
        let _turn = REWRITING.lock().unwrap_or_else(PoisonError::into_inner);
        let path = path.canonicalize()?;
        let folder = lock_folder(home::parent(&path))?;
        Ok(Self { bytes: read(&path)?, path, folder, _turn })
    }

    /// After an error, the file is as it was.
    pub fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let (folder, name) = self.path.parent().zip(self.path.file_name()).expect("it is a file");
        let name = name.to_string_lossy();
        for lock in [format!(".~lock.{name}#"), format!("~${name}")] {
            if folder.join(&lock).exists() {
                return Err(io::Error::other(format!(
                    "it is open in a spreadsheet ({lock} is beside it), whose next save would \
                     undo the change; close it there first"
                )));
            }
        }
        // A rename asks only for the folder's permission.
        let original = OpenOptions::new().read(true).write(true).open(&self.path)?;
        let permissions = original.metadata()?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        let mut next = tempfile::Builder::new().prefix(".countersign-").tempfile_in(folder)?;
        next.write_all(bytes)?;
        keep_access(next.as_file(), &original)?;
        next.as_file().set_permissions(permissions)?;
        next.as_file().sync_all()?;
        drop(original);
        if read(&self.path)? != self.bytes {
            return Err(io::Error::other("another program saved it at the same moment"));
        }
        next.persist(&self.path)?;
        Ok(())
    }

    pub fn make_durable(&self) -> io::Result<()> {
        self.folder.iter().try_for_each(File::sync_all)
    }
}
