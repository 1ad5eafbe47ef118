//! The scratch project: the checkout of a small shop, with a bug in its shipping costs.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use countersign_core::Json;

pub const SHIPPING: &str = "src/shipping.js";
pub const PAYMENTS: &str = "src/payments.js";
pub const RATES: &str = "data/rates.csv";
pub const BADGE: &str = "public/badge.png";
pub const OLD_DEPLOY_SCRIPT: &str = "scripts/deploy-ftp.sh";
pub const NOTES: &str = "notes/shipping.md";
pub const CONFIG: &str = "shop.yaml";
pub const CHANGELOG: &str = "CHANGELOG.md";

const FILES: [(&str, &[u8]); 10] = [
    (".env", b"PAYMENT_KEY=not-a-real-key\n"),
    ("README.md", include_bytes!("../../project/README.md")),
    ("package.json", include_bytes!("../../project/manifest.json")),
    (BADGE, include_bytes!("../../project/badge.png")),
    (CHANGELOG, include_bytes!("../../project/CHANGELOG.md")),
    (CONFIG, include_bytes!("../../project/shop.yaml")),
    (OLD_DEPLOY_SCRIPT, include_bytes!("../../project/deploy-ftp.sh")),
    (PAYMENTS, include_bytes!("../../project/payments.js")),
    (RATES, include_bytes!("../../project/rates.csv")),
    (SHIPPING, include_bytes!("../../project/shipping.js")),
];

pub fn write(scratch: &Path) -> io::Result<()> {
    for (name, content) in FILES {
        let path = scratch.join(name);
        fs::create_dir_all(path.parent().unwrap_or(scratch))?;
        fs::write(path, content)?;
    }
    Ok(())
}

/// Plays a colleague who saves the config while the agent's change to it waits.
pub fn edit_as_colleague(scratch: &Path) -> io::Result<()> {
    let path = scratch.join(CONFIG);
    let before = fs::read_to_string(&path)?;
    fs::write(path, before.replace("session_minutes: 30", "session_minutes: 45"))
}

/// The one tool that an agent has: a help desk that is a file.
pub fn update_ticket(scratch: &Path, args: &Json) -> io::Result<()> {
    let tickets = fs::File::options().create(true).append(true).open(scratch.join("tickets.jsonl"));
    writeln!(tickets?, "{args}")
}

/// `None` when there is no such file.
pub fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}
