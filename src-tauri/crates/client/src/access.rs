//! Gives a file the owner, group and attributes of the one that it is about to replace.

use std::fs::File;
use std::io;

/// The caller sets the mode afterwards, as a change of owner clears some of its bits.
#[cfg(unix)]
pub fn keep_access(file: &File, original: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    const ACL: &str = "system.posix_acl_access";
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
    Ok(())
}

/// The new file inherits its folder's access rules.
#[cfg(not(unix))]
pub fn keep_access(_: &File, _: &File) -> io::Result<()> {
    Ok(())
}
