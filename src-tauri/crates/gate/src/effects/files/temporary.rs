//! Writes a file's next version beside it, durably and with the permissions it is to have.

use std::io::Write;

use countersign_client::platform::{keep_access, permissions};
use countersign_preview::plan::Version;

use super::place::Place;
use crate::Result;
use crate::effects::platform::new_file;

/// Named after the action, so that recovery can find what a crash left.
pub fn name(action: &str, index: usize) -> String {
    format!(".countersign-{action}-{index}.tmp")
}

pub fn write(place: &Place, name: &str, version: &Version) -> Result<()> {
    let original = place.file()?;
    let write = || {
        // Private until it has its own permissions. A new file takes the umask's.
        let options = new_file(version.mode.map_or(0o666, |_| 0o600));
        let mut file = place.folder.open_with(name, &options)?.into_std();
        file.write_all(&version.bytes)?;
        original.iter().try_for_each(|original| keep_access(&file, original))?;
        if let Some(permissions) = version.mode.and_then(permissions) {
            file.set_permissions(permissions)?;
        }
        file.sync_all()
    };
    write().map_err(|error| place.unwritable(error))
}
