//! The scratch project: the checkout of a small shop, with a bug in its shipping costs.

use std::path::Path;
use std::{fs, io};

pub const SHIPPING: &str = "src/shipping.js";
pub const SHIPPING_TEST: &str = "test/shipping.test.js";
pub const OLD_DEPLOY_SCRIPT: &str = "scripts/deploy-ftp.sh";
pub const CONFIG: &str = "shop.yaml";
pub const CHANGELOG: &str = "CHANGELOG.md";

const FILES: [(&str, &str); 6] = [
    ("README.md", include_str!("../project/README.md")),
    ("package.json", "{ \"name\": \"acme-shop\", \"type\": \"module\" }\n"),
    (CHANGELOG, include_str!("../project/CHANGELOG.md")),
    (CONFIG, include_str!("../project/shop.yaml")),
    (SHIPPING, include_str!("../project/shipping.js")),
    (OLD_DEPLOY_SCRIPT, include_str!("../project/deploy-ftp.sh")),
];

/// Writes the project as it is before the agent starts.
pub fn prepare(scratch: &Path) -> io::Result<()> {
    for (name, content) in FILES {
        let path = scratch.join(name);
        fs::create_dir_all(path.parent().unwrap_or(scratch))?;
        fs::write(path, content)?;
    }
    Ok(())
}

/// Plays a colleague who saves the config while the agent's change to it waits. Says whether
/// that changed the file, which it does once.
pub fn edit_as_colleague(scratch: &Path) -> io::Result<bool> {
    let path = scratch.join(CONFIG);
    let Some(before) = read(&path)? else { return Ok(false) };
    let after = before.replace("session_minutes: 30", "session_minutes: 45");
    fs::write(path, &after)?;
    Ok(after != before)
}

/// `None` when there is no such file.
pub fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}
