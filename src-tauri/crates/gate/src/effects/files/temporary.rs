//! Writes a file's next version beside it, durably and with the permissions it is to have.

use std::fs::File;
use std::io::{self, Write};

use cap_std::fs::OpenOptions;
use countersign_preview::plan::Version;

use super::place::Place;
use crate::Result;

/// Named after the action, so that recovery can find what a crash left.
pub fn name(action: &str, index: usize) -> String {
    format!(".countersign-{action}-{index}.tmp")
}

pub fn write(place: &Place, name: &str, version: &Version) -> Result<()> {
    let original = place.file()?;
    let write = || {
        let mut options = OpenOptions::new();
        // Private until it has its own permissions. A new file takes the umask's.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::mode(&mut options, version.mode.map_or(0o666, |_| 0o600));
        let mut file =
            place.folder.open_with(name, options.write(true).create_new(true))?.into_std();
        file.write_all(&version.bytes)?;
        keep_access(&file, original.as_ref(), version.mode)?;
        file.sync_all()
    };
    write().map_err(|error| place.unwritable(error))
}

#[cfg(unix)]
fn keep_access(file: &File, original: Option<&File>, mode: Option<u32>) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use xattr::FileExt;

    const ACL: &str = "system.posix_acl_access";
    if let Some(original) = original {
        // Only root can give a file away. Losing the group, though, would change who can read it.
        let (was, is) = (original.metadata()?, file.metadata()?);
        if (was.uid(), was.gid()) != (is.uid(), is.gid()) {
            fchown(file, Some(was.uid()), Some(was.gid()))
                .or_else(|_| fchown(file, None, Some(was.gid())))?;
        }
        // The folder may have handed down an ACL that the original does not have.
        let _ = file.remove_xattr(ACL);
        for name in original.list_xattr().into_iter().flatten() {
            // A capability is granted to particular bytes, and the kernel drops it on any write.
            let Some(value) = original.get_xattr(&name)?.filter(|_| name != "security.capability")
            else {
                continue;
            };
            match file.set_xattr(&name, &value) {
                Err(error) if name == ACL => return Err(error),
                _ => {}
            }
        }
    }
    mode.map_or(Ok(()), |mode| file.set_permissions(std::fs::Permissions::from_mode(mode)))
}

/// The new file inherits its folder's access rules.
#[cfg(not(unix))]
fn keep_access(_: &File, _: Option<&File>, _: Option<u32>) -> io::Result<()> {
    Ok(())
}
