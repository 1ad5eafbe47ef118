//! A private PostgreSQL server in a temporary folder, from Debian's package.

use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, io::Write, thread};

use tempfile::TempDir;

use crate::PATIENCE;
use crate::ports::free_address;

pub const PASSWORD: &str = "correct-horse-battery";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;
/// Stops the server at once when its input ends, which it does however the tests end. The folder
/// is kept only if a line asks for that.
const KEEPER: &str =
    r#""$@" >>log 2>&1 & read -r keep; kill -QUIT $!; wait; [ "$keep" ] || rm -rf "$PWD""#;

pub struct Postgres {
    port: u16,
    keeper: Option<Child>,
    made: AtomicU32,
    folder: TempDir,
}

/// The database for one test's gate. With `COUNTERSIGN_TEST_POSTGRES` set, that is a new schema on
/// a server that the suite shares; without it there is none, and the gate uses SQLite.
pub fn for_suite() -> Option<String> {
    static SHARED: LazyLock<Postgres> = LazyLock::new(Postgres::start);
    env::var_os("COUNTERSIGN_TEST_POSTGRES")?;
    let schema = SHARED.new_name();
    sql(&SHARED.url(), &format!("CREATE SCHEMA {schema}"));
    Some(format!("{}?options=-csearch_path%3D{schema}", SHARED.url()))
}

/// What `psql` prints: a line for each row, with `|` between its columns.
pub fn sql(url: &str, sql: &str) -> String {
    let mut psql = Command::new(program("psql"));
    output_of(psql.env_clear().args(["-XAqt", "--dbname", url, "--command", sql]))
}

/// Every row of the schema that `url` leads to.
pub fn dump(url: &str) -> Vec<u8> {
    let schema = sql(url, "SELECT current_schema");
    let mut dump = Command::new(program("pg_dump"));
    output_of(dump.env_clear().args(["--data-only", "--schema", &schema, "--dbname", url])).into()
}

/// One of PostgreSQL's, such as `pg_dump`, in the newest version that is installed.
pub fn program(name: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").expect("scripts/test installs PostgreSQL");
    let programs = versions.map(|version| version.unwrap().path().join("bin").join(name));
    programs.filter(|program| program.exists()).max().expect("scripts/test installs PostgreSQL")
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

impl Postgres {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("password"), PASSWORD).unwrap();
        if rustix::process::geteuid().is_root() {
            for path in [folder.path(), &folder.path().join("password")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        let port = free_address().port();
        let mut server = Self { port, keeper: None, made: AtomicU32::new(0), folder };
        // A locale that sorts unlike bytes, as most servers' do.
        let options = "--pgdata=data --username=gate --pwfile=password --auth=password --no-sync \
                       --encoding=UTF8 --locale=C --locale-provider=icu --icu-locale=en";
        output_of(server.command(program("initdb")).args(options.split(' ')));
        server.restart();
        server
    }

    /// Of a database that starts empty.
    pub fn url(&self) -> String {
        self.url_of("postgres")
    }

    pub fn url_of(&self, database: &str) -> String {
        format!("postgres://gate:{PASSWORD}@127.0.0.1:{}/{database}", self.port)
    }

    /// Gives its URL.
    pub fn new_database(&self) -> String {
        let name = self.new_name();
        sql(&self.url_of("template1"), &format!("CREATE DATABASE {name}"));
        self.url_of(&name)
    }

    /// Ends it with no checkpoint, as a crash would.
    pub fn kill(&mut self) {
        if let Some(mut keeper) = self.keeper.take() {
            writeln!(keeper.stdin.take().unwrap(), "keep").unwrap();
            keeper.wait().unwrap();
        }
    }

    /// Kills it if it still runs, and starts it again at the same address with the same data.
    pub fn restart(&mut self) {
        self.kill();
        let port = self.port.to_string();
        let mut keeper = self.command("/bin/sh".into());
        keeper.args(["-c", KEEPER, "sh"]).arg(program("postgres"));
        keeper.args(["-D", "data", "-h", "127.0.0.1", "-p", &port, "-k", "", "-N", "400"]);
        // In a group of its own, it outlives a Ctrl+C for long enough to clean up.
        keeper.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        self.keeper = Some(keeper.spawn().unwrap());

        let deadline = Instant::now() + PATIENCE;
        let mut is_ready = Command::new(program("pg_isready"));
        is_ready.env_clear().args(["--quiet", "--dbname", &self.url()]);
        while !is_ready.status().unwrap().success() {
            let log = || fs::read_to_string(self.folder.path().join("log")).unwrap();
            assert!(Instant::now() < deadline, "PostgreSQL did not start:\n{}", log());
            thread::sleep(Duration::from_millis(25));
        }
    }

    fn new_name(&self) -> String {
        format!("gate_{}", self.made.fetch_add(1, Ordering::Relaxed))
    }

    fn command(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/bin:/bin").current_dir(self.folder.path());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.kill();
    }
}
