//! A real Linux desktop for one test: its own X server, session bus, window manager, notification
//! daemon and home folder. Dropping it ends them all. If the test failed, their logs and a
//! screenshot stay in `target/debug/failures/`.

mod app;
mod first_run;
mod footprint;
mod gates;
mod inbox;
mod input;
mod keyring;
mod notifications;
mod process;
mod rules;
mod settings;
mod tour;
mod window;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{env, io, thread};

use countersign_client::home::Home;
use tempfile::TempDir;

pub use self::app::{App, Tray};
pub use self::first_run::Pasted;
pub use self::footprint::Footprint;
pub use self::inbox::{card, row};
pub use self::keyring::Keyring;
pub use self::notifications::Notification;
pub use self::process::Process;
pub use self::tour::Tour;
pub use self::window::{Theme, Window, hook};
pub use crate::ports::free_address;
use crate::{build_folder, wait_for, wait_until};

/// No service folders, so the bus starts nothing by itself: a keyring is there only if asked for.
const BUS_CONFIG: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:runtime=yes</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"#;

pub struct Desktop {
    // Declared first, so that they end before their folder is removed.
    daemons: Vec<Process>,
    display: String,
    variables: Vec<(&'static str, String)>,
    root: TempDir,
}

impl Desktop {
    pub async fn start() -> Rc<Self> {
        Self::start_with(Vec::new()).await
    }

    /// `variables` are in the environment of everything that runs on it.
    pub async fn start_with(variables: Vec<(&'static str, String)>) -> Rc<Self> {
        let root = TempDir::with_prefix("desktop-").unwrap();
        for folder in ["home/countersign", "home/project", "run", "logs"] {
            Home::at(root.path().join(folder)).create().unwrap();
        }
        let mut desktop = Self { daemons: Vec::new(), display: String::new(), variables, root };
        // Or the gate would take its usual port, which the user's own app may want.
        fs::write(desktop.home().gate_url(), format!("http://{}", free_address())).unwrap();
        desktop.start_display().await;
        desktop.start_bus().await;
        desktop.start_window_manager().await;
        desktop.start_notifications().await;
        Rc::new(desktop)
    }

    /// Countersign's own data folder.
    pub fn home(&self) -> Home {
        Home::at(self.path("home/countersign"))
    }

    /// An empty folder for the agent to work in.
    pub fn workspace(&self) -> PathBuf {
        self.path("home/project")
    }

    /// A command that sees this desktop and nothing of the real one.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.variables.iter().cloned())
            .env("PATH", env::var_os("PATH").unwrap_or_default())
            .env("LANG", "C.UTF-8")
            .env("HOME", self.path("home"))
            .env("COUNTERSIGN_HOME", self.home().path())
            .env("XDG_RUNTIME_DIR", self.path("run"))
            .env("DISPLAY", &self.display)
            .env(
                "DBUS_SESSION_BUS_ADDRESS",
                format!("unix:path={}", self.path("run/bus").display()),
            )
            .current_dir(self.path("home"))
            .stdin(Stdio::null());
        command
    }

    /// Starts `command`, adding what it prints to the log called `name`.
    pub fn spawn(&self, name: &str, command: &mut Command) -> Process {
        let log = File::options().create(true).append(true).open(self.log_path(name)).unwrap();
        Process::start(command.stdout(log.try_clone().unwrap()).stderr(log))
    }

    pub fn log(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.log_path(name)).unwrap()).into_owned()
    }

    /// What `program` prints, if it succeeds.
    fn ask(&self, program: &str, args: &[&str]) -> Option<String> {
        let output = self.command(program).args(args).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn run(&self, program: &str, args: &[&str]) -> String {
        self.ask(program, args).unwrap_or_else(|| panic!("{program} {args:?} failed"))
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    fn log_path(&self, name: &str) -> PathBuf {
        self.path(&format!("logs/{name}.log"))
    }

    fn start_daemon(&mut self, program: &str, args: &[&str]) {
        let daemon = self.spawn(program, self.command(program).args(args));
        self.daemons.push(daemon);
    }

    async fn start_display(&mut self) {
        self.start_daemon("Xvfb", &["-displayfd", "1", "-noreset", "-screen", "0", "1920x1200x24"]);
        let announced = async || self.log("Xvfb").lines().find_map(|line| line.parse().ok());
        let number: u32 = wait_for("the X server", announced).await;
        self.display = format!(":{number}");
    }

    async fn start_bus(&mut self) {
        fs::write(self.path("home/bus.conf"), BUS_CONFIG).unwrap();
        self.start_daemon("dbus-daemon", &["--nofork", "--config-file=bus.conf"]);
        wait_until("the session bus", async || self.bus_has("org.freedesktop.DBus")).await;
    }

    async fn start_window_manager(&mut self) {
        self.start_daemon("openbox", &["--sm-disable", "--startup", "touch openbox-ready"]);
        wait_until("the window manager", async || self.path("home/openbox-ready").exists()).await;
    }

    fn call_bus(&self, service: &str, call: &[&str]) -> Option<String> {
        let service = format!("--dest={service}");
        self.ask("dbus-send", &[&["--session", "--print-reply=literal", &service], call].concat())
    }

    fn bus_has(&self, name: &str) -> bool {
        let call = ["/", "org.freedesktop.DBus.GetNameOwner", &format!("string:{name}")];
        self.call_bus("org.freedesktop.DBus", &call).is_some()
    }

    /// Saves the whole screen as a PNG, notifications included.
    pub fn screenshot(&self, path: &Path) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let status = self.command("import").args(["-window", "root"]).arg(path).status()?;
        if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
    }

    fn keep_evidence(&self) -> io::Result<PathBuf> {
        let test = thread::current().name().unwrap_or("unnamed").replace("::", "-");
        let folder = build_folder().join("failures").join(test);
        fs::create_dir_all(&folder)?;
        for log in fs::read_dir(self.path("logs"))? {
            let log = log?;
            fs::copy(log.path(), folder.join(log.file_name()))?;
        }
        Ok(folder)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if thread::panicking() {
            match self.keep_evidence() {
                Ok(folder) => eprintln!("The screen and the logs are in {}", folder.display()),
                Err(error) => eprintln!("Cannot keep the logs: {error}"),
            }
        }
        // The X server and the bus go last, as the others depend on them.
        self.daemons.reverse();
    }
}
