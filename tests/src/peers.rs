//! The real programs that `scripts/test` installs into `tests/peers`, and the scripts beside them.

use std::path::{Path, PathBuf};

pub fn node_bin(name: &str) -> PathBuf {
    script(&format!("node_modules/.bin/{name}"))
}

pub fn python_bin(name: &str) -> PathBuf {
    script(&format!(".venv/bin/{name}"))
}

pub fn script(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(name);
    assert!(path.exists(), "{} is missing: run `scripts/test`", path.display());
    path
}
