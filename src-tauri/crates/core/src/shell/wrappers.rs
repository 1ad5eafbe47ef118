//! The programs that start another, and where among their arguments it is named.

use super::arguments::{Options, is_among, past_globals};
use super::word::Word;

#[derive(Clone, Copy, Default)]
pub struct Wrapper {
    /// Its options that take a value.
    valued: &'static str,
    /// How many operands come before the command.
    operands: usize,
    /// Options that the command follows, if any.
    after: &'static str,
    /// Options whose value is a script.
    pub scripts: &'static str,
    /// Options with which it starts nothing.
    pub inert: &'static str,
    /// Options whose value is the folder to run in.
    pub folders: &'static str,
    /// A shell reads the command's words, joined by spaces.
    pub joins: bool,
    /// Without a command it starts a shell.
    pub logs_in: bool,
    /// The command runs on another machine or in a container.
    pub remote: bool,
}

/// What a wrapper was given.
pub struct Wrapped<'a> {
    pub wrapper: Wrapper,
    pub options: Options,
    pub command: &'a [Word],
}

const CONTAINER: &str = "-a -c -e -h -l -m -p -u -v -w --add-host --cap-add --cap-drop --cpus \
    --device --dns --entrypoint --env --env-file --expose --gpus --group-add --hostname --index \
    --ipc --label --link --log-driver --memory --mount --name --net --network --pid --platform \
    --publish --pull --restart --runtime --security-opt --shm-size --tmpfs --ulimit --user \
    --volume --volumes-from --workdir";
pub const COMPOSE: &str = "-f -p --file --project-name --project-directory --env-file --profile";
const PYTHON_RUNNER: &str = "-p -w --python --with --with-requirements --from --spec --extra \
    --group --package --project --directory --env-file --index";
/// What `yarn`, `pnpm` and `bun` run by name, as they do a project's scripts.
const PACKAGE_TOOLS: &str = "cdk changeset drizzle-kit eas firebase gh-pages knex lerna netlify \
    prisma rimraf semantic-release sequelize serverless sls sst supabase typeorm vercel vsce \
    wrangler";

fn with(valued: &'static str) -> Wrapper {
    Wrapper { valued, ..Wrapper::default() }
}

fn remote(valued: &'static str, operands: usize) -> Wrapper {
    Wrapper { operands, remote: true, ..with(valued) }
}

fn by_name(program: &str) -> Option<Wrapper> {
    Some(match program {
        "sudo" | "doas" | "pkexec" | "run0" => Wrapper {
            logs_in: true,
            folders: "-D --chdir",
            ..with("-C -D -g -h -p -R -r -T -t -U -u --chdir --group --host --prompt --user")
        },
        "su" | "runuser" | "sg" => Wrapper {
            operands: usize::from(program != "runuser"),
            scripts: "-c --command",
            logs_in: true,
            ..with("-c -g -G -s -u --command --group --shell --user")
        },
        "env" => Wrapper {
            scripts: "-S --split-string",
            folders: "-C --chdir",
            ..with("-a -C -P -S -u --argv0 --chdir --split-string --unset")
        },
        "command" => Wrapper { inert: "-v -V", ..with("") },
        "builtin" | "nohup" | "setsid" | "busybox" | "toybox" | "chronic" | "unbuffer"
        | "fakeroot" | "caffeinate" | "noglob" | "cross-env" | "shx" | "corepack" | "valgrind"
        | "proxychains" | "torsocks" | "unshare" | "firejail" | "dbus-run-session" => with(""),
        "screen" => with("-c -S -t"),
        "exec" => with("-a"),
        "nice" | "ionice" => with("-c -n --adjustment --class"),
        "time" => with("-f -o --format --output"),
        "stdbuf" => with("-i -o -e --input --output --error"),
        "strace" | "ltrace" => with("-e -o -p -s -u"),
        "sshpass" => with("-p -f -d"),
        "xvfb-run" => with("-e -f -n -s --server-args"),
        "dotenv" => with("-e -f -v"),
        "nsenter" | "systemd-run" => with("-t -p -u --target --property --unit"),
        "timeout" | "gtimeout" => Wrapper { operands: 1, ..with("-k -s --kill-after --signal") },
        "taskset" | "chrt" | "gosu" | "su-exec" => Wrapper { operands: 1, ..with("") },
        "flock" => {
            Wrapper { operands: 1, scripts: "-c --command", ..with("-c -E -w --command --timeout") }
        }
        "script" => Wrapper { operands: 1, scripts: "-c --command", ..with("-c --command") },
        "nix-shell" => {
            Wrapper { operands: usize::MAX, scripts: "--run --command", ..with("--run --command") }
        }
        "at" | "batch" => Wrapper { operands: usize::MAX, logs_in: true, ..with("") },
        "watch" => Wrapper { joins: true, ..with("-n --interval") },
        "chroot" => Wrapper { logs_in: true, ..remote("--userspec --groups", 1) },
        "ssh" => Wrapper {
            joins: true,
            logs_in: true,
            ..remote("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w", 1)
        },
        "xargs" => with(
            "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
        ),
        "parallel" => Wrapper { joins: true, ..with("-a -I -j -n -N -P -S --jobs") },
        "npx" | "pnpx" | "bunx" => {
            Wrapper { scripts: "-c --call", ..with("-c -p -w --call --package") }
        }
        "uvx" => with(PYTHON_RUNNER),
        _ => return None,
    })
}

fn by_subcommand(program: &str, subcommand: &str) -> Option<Wrapper> {
    Some(match (program, subcommand) {
        ("npm" | "pnpm" | "yarn" | "bun", "exec" | "dlx" | "x") => by_name("npx")?,
        ("uv" | "pipx", "run") => Wrapper { folders: "--directory", ..with(PYTHON_RUNNER) },
        ("poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi", "run") => with("-e"),
        ("conda" | "mamba" | "micromamba", "run") => with("-n -p --name --prefix --cwd"),
        ("bundle" | "composer" | "asdf" | "rbenv" | "pyenv", "exec") => with(""),
        ("op" | "doppler" | "infisical" | "dotenvx" | "railway" | "dotenv", "run") => {
            with("-c -e -f -p -s --config --env-file --project --service")
        }
        ("mise", "exec" | "x") => Wrapper { after: "--", ..with("") },
        ("direnv" | "aws-vault", "exec") | ("rustup", "run") => Wrapper { operands: 1, ..with("") },
        ("heroku", "run") => remote("-a -r --app --remote", 0),
        ("docker" | "podman" | "nerdctl" | "docker-compose", "exec" | "run") => {
            remote(CONTAINER, 1)
        }
        ("kubectl" | "oc", "exec") => remote("-c -n --container --namespace --context", 1),
        ("tmux", "new" | "new-session" | "new-window" | "split-window" | "send-keys") => {
            Wrapper { joins: true, ..with("-c -e -n -s -t -x -y") }
        }
        ("git", "rebase") => {
            Wrapper { operands: usize::MAX, scripts: "-x --exec", ..with("-x --exec") }
        }
        ("git", "foreach") => Wrapper { joins: true, ..with("") },
        ("nix", "develop" | "shell") => Wrapper { after: "-c --command", ..with("") },
        ("git", "run") => with(""),
        _ => return None,
    })
}

pub fn unwrap<'a>(program: &str, arguments: &'a [Word]) -> Option<Wrapped<'a>> {
    let (wrapper, mut rest) = find(program, arguments)?;
    if !wrapper.after.is_empty() {
        rest = &rest[rest.iter().position(|word| is_among(&word.text, wrapper.after))? + 1..];
    }
    let mut options = Options::default();
    rest = options.read(rest, wrapper.valued);
    for _ in 0..wrapper.operands {
        let Some(after) = rest.get(1..) else { break };
        rest = options.read(after, wrapper.valued);
    }
    let assignments = rest.iter().take_while(|word| !wrapper.joins && word.text.contains('='));
    Some(Wrapped { wrapper, options, command: &rest[assignments.count()..] })
}

fn find<'a>(program: &str, arguments: &'a [Word]) -> Option<(Wrapper, &'a [Word])> {
    if program.starts_with("python") {
        let mut options = arguments.iter().take_while(|word| word.text.starts_with('-'));
        return Some((with(""), &arguments[options.position(|word| word.text == "-m")? + 1..]));
    }
    let mut words = past_globals(program, arguments, &mut Options::default());
    if let [group, rest @ ..] = words {
        match (program, group.text.as_str()) {
            ("docker" | "podman", "compose" | "container")
            | ("git", "submodule" | "bisect")
            | ("uv", "tool") => words = Options::default().read(rest, COMPOSE),
            ("yarn" | "pnpm" | "bun", tool) if is_among(tool, PACKAGE_TOOLS) => {
                return Some((with(""), words));
            }
            _ => {}
        }
    }
    let by_subcommand = words
        .split_first()
        .and_then(|(name, rest)| Some((by_subcommand(program, &name.text)?, rest)));
    by_subcommand.or_else(|| Some((by_name(program)?, arguments)))
}
