//! A handle on the folder that holds a file, reached without following any link.
//!
//! A resolved path has no links in it, so one met here was swapped in afterwards. Everything is
//! then done relative to the handle, where no later swap can redirect it.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use countersign_client::bounded;
use countersign_client::platform::mode;
use countersign_core::Blobs;
use countersign_core::canonical::FileState;

use super::MAX_TARGET_BYTES;
use crate::effects::platform::{open_without_links, sync_folder};
use crate::{Code, Error, Result};

type Content = Arc<[u8]>;

pub struct Place<'a> {
    path: &'a str,
    /// The deepest folder that exists, and its path.
    pub folder: Dir,
    folder_path: PathBuf,
    /// The folders still to make below it.
    missing: Vec<&'a OsStr>,
    pub name: &'a OsStr,
}

pub fn unreachable(path: &str, error: &io::Error) -> Error {
    let code = match error.kind() {
        ErrorKind::InvalidFilename => Code::BadTarget,
        _ => Code::TargetUnreachable,
    };
    code.because(format!("cannot reach {path}: {error}"))
}

impl<'a> Place<'a> {
    pub fn open(path: &'a str) -> Result<Self> {
        let mut root = PathBuf::new();
        let mut names = Vec::new();
        for component in Path::new(path).components() {
            match component {
                Component::Prefix(_) | Component::RootDir => root.push(component),
                Component::Normal(name) => names.push(name),
                _ => return Err(Code::BadTarget.because(format!("{path} is not a resolved path"))),
            }
        }
        let name = names.pop().ok_or_else(|| Code::BadTarget.because("the root is no file"))?;
        if let Some(parent) = Path::new(path).parent().filter(|parent| parent.is_absolute())
            && let Some(folder) = open_without_links(parent)
        {
            return Ok(Self {
                path,
                folder,
                folder_path: parent.into(),
                missing: Vec::new(),
                name,
            });
        }
        let folder = Dir::open_ambient_dir(&root, ambient_authority());
        let folder = folder.map_err(|error| unreachable(path, &error))?;
        names.reverse();
        let mut place = Self { path, folder, folder_path: root, missing: names, name };
        while place.descend()? {}
        Ok(place)
    }

    /// Enters the next folder, unless there is none to enter.
    fn descend(&mut self) -> Result<bool> {
        let Some(&name) = self.missing.last() else { return Ok(false) };
        match self.folder.open_dir_nofollow(name) {
            Ok(folder) => {
                self.folder = folder;
                self.folder_path.push(name);
                self.missing.pop();
                Ok(true)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(_) if self.folder.symlink_metadata(name).is_ok_and(|found| !found.is_dir()) => {
                let obstacle = self.folder_path.join(name);
                Err(Code::BadTarget.because(format!("{} is not a folder", obstacle.display())))
            }
            Err(error) => Err(unreachable(self.path, &error)),
        }
    }

    /// Outermost first.
    pub fn missing_folders(&self) -> Vec<String> {
        let mut path = self.folder_path.clone();
        let deeper = |name| {
            path.push(name);
            path.to_string_lossy().into_owned()
        };
        self.missing.iter().rev().map(deeper).collect()
    }

    pub fn has_folder(&self) -> bool {
        self.missing.is_empty()
    }

    /// Makes the missing folders, durably, and adds each one to `made`.
    pub fn make_folders(&mut self, made: &mut Vec<String>) -> Result<()> {
        while let Some(&name) = self.missing.last() {
            match self.folder.create_dir(name) {
                Ok(()) => made.push(self.folder_path.join(name).to_string_lossy().into_owned()),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(self.unwritable(error)),
            }
            self.sync().map_err(|error| self.unwritable(error))?;
            self.descend()?;
        }
        Ok(())
    }

    /// Opens the file for reading. `None` if there is none.
    pub fn file(&self) -> Result<Option<std::fs::File>> {
        let not_a_file = || Code::BadTarget.because(format!("{} is not a regular file", self.path));
        if !self.has_folder() {
            return Ok(None);
        }
        // Looked at before it is opened, because opening a device or a pipe already does something.
        match self.folder.symlink_metadata(self.name) {
            Ok(found) if found.is_file() => {}
            Ok(_) => return Err(not_a_file()),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(unreachable(self.path, &error)),
        }
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file = self.folder.open_with(self.name, &options);
        Ok(Some(file.map_err(|error| unreachable(self.path, &error))?.into_std()))
    }

    /// The file's state, with its bytes put in `contents`.
    pub fn read(&self, max_bytes: u64, contents: &mut Blobs) -> Result<Option<FileState>> {
        let Some((bytes, mode)) = self.bytes(max_bytes)? else { return Ok(None) };
        Ok(Some(FileState { size: bytes.len() as u64, sha256: contents.insert(bytes), mode }))
    }

    /// The file's content and permission bits.
    pub fn bytes(&self, max_bytes: u64) -> Result<Option<(Content, u32)>> {
        let Some(file) = self.file()? else { return Ok(None) };
        let too_large = || {
            let (path, limit) = (self.path, MAX_TARGET_BYTES >> 20);
            Code::BadTarget.because(format!("{path} takes the action's files past {limit} MiB"))
        };
        let metadata = file.metadata().map_err(|error| unreachable(self.path, &error))?;
        if metadata.len() > max_bytes {
            return Err(too_large());
        }
        let read = bounded::shared(file.take(max_bytes + 1), metadata.len() as usize);
        let bytes = read.map_err(|error| unreachable(self.path, &error))?;
        if bytes.len() as u64 > max_bytes {
            return Err(too_large());
        }
        Ok(Some((bytes, mode(&metadata))))
    }

    /// Makes the folder's entries durable.
    pub fn sync(&self) -> io::Result<()> {
        sync_folder(&self.folder)
    }

    pub fn unwritable(&self, error: io::Error) -> Error {
        Code::TargetUnreachable.because(format!("cannot change {}: {error}", self.path))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_anywhere_above_the_file_is_not_followed() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("real/deep")).unwrap();
        symlink("real", top.join("link")).unwrap();
        let open = |name: &str| {
            let path = top.join(name).to_str().unwrap().to_owned();
            Place::open(&path).map(|place| place.has_folder()).map_err(|error| error.code)
        };
        assert_eq!([open("real/deep/file"), open("real/new/file")], [Ok(true), Ok(false)]);
        assert_eq!([open("link/file"), open("link/deep/file")], [Err(Code::BadTarget); 2]);
    }
}
