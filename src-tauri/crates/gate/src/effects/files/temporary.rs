//! Writes a file's next version beside it, durably and with the permissions it is to have.

use std::io::Write;

use cap_std::fs::OpenOptions;
use countersign_client::access::keep_access;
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
        original.iter().try_for_each(|original| keep_access(&file, original))?;
        #[cfg(unix)]
        if let Some(mode) = version.mode {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))?;
        }
        file.sync_all()
    };
    write().map_err(|error| place.unwritable(error))
}
