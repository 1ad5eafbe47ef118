# Sourced by the other scripts: moves to the repository's root and gets the machine ready.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

RUST_NEEDED=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
NODE_NEEDED=20.19
PYTHON_NEEDED=3.11

# Debian's and Ubuntu's names.
CLI_PACKAGES=(build-essential ca-certificates)
WINDOW_PACKAGES=(
  "${CLI_PACKAGES[@]}" pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev
)
TEST_PACKAGES=(
  "${WINDOW_PACKAGES[@]}" webkit2gtk-driver xvfb dbus-x11 openbox dunst gnome-keyring
  libsecret-tools xdotool x11-utils imagemagick fonts-inter strace util-linux openssl python3-aiosmtpd
  procps systemd python3-venv git curl jq postgresql libfaketime
)

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

target_folder() {
  cargo metadata --no-deps --format-version 1 |
    node --print 'JSON.parse(fs.readFileSync(0)).target_directory'
}

# require_version NAME FOUND NEEDED ADVICE
require_version() {
  printf '%s\n' "$3" "$2" | sort --version-sort --check=quiet ||
    fail "$1 $3 or later is needed, and this is $2. $4"
}

need_rust() {
  have cargo || fail "Rust $RUST_NEEDED or later is needed. Get it from https://rustup.rs"
  require_version Rust "$(rustc --version | cut -d' ' -f2)" "$RUST_NEEDED" "Run: rustup update"
}

need_rust_linters() {
  cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null && return
  have rustup || fail "rustfmt and clippy are needed. Install them the way you installed Rust."
  say "Installing rustfmt and clippy"
  rustup component add rustfmt clippy
}

need_node() {
  local advice="Get it from https://nodejs.org"
  have node && have npm || fail "Node.js $NODE_NEEDED or later is needed, with npm. $advice"
  require_version Node.js "$(node --print process.versions.node)" "$NODE_NEEDED" "$advice"
}

# need_npm_packages FOLDER WHAT
need_npm_packages() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
  say "Installing $2 into $1/node_modules"
  npm --prefix "$1" ci --no-audit --no-fund --loglevel=error
}

need_ui_packages() { need_npm_packages ui "the window's npm packages"; }

# The real agent runtimes, MCP peers and SDKs, pinned, in a private place.
need_peers() {
  need_npm_packages tests/peers "agent runtimes and MCP peers"
  if [[ ! tests/peers/.venv/installed -nt tests/peers/requirements.txt ]]; then
    require_version Python "$(python3 -c 'import platform; print(platform.python_version())')" \
      "$PYTHON_NEEDED" "Get it from https://www.python.org"
    say "Installing LangGraph and the Python SDKs into tests/peers/.venv"
    python3 -m venv --clear tests/peers/.venv
    tests/peers/.venv/bin/pip install --quiet --no-deps --requirement tests/peers/requirements.txt
    touch tests/peers/.venv/installed
  fi
}

# The MCP conformance suite does not run on an older Node.js.
need_node_22() {
  [[ -x tests/peers/.node22/bin/node ]] && return
  if (($(node --print 'parseInt(process.versions.node)') >= 22)); then
    mkdir -p tests/peers/.node22/bin
    ln -sf "$(node --print process.execPath)" tests/peers/.node22/bin/node
  else
    have micromamba || fail "--peers needs Node.js 22 or later, or micromamba to fetch it."
    micromamba create --quiet --yes --prefix "$PWD/tests/peers/.node22" -c conda-forge nodejs=22
  fi
}

need_system_packages() {
  [[ $OSTYPE == linux* ]] || return 0
  if ! have apt-get; then
    say "If the next step fails, install this system's equivalents of Debian's: $*"
    return
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    have sudo || fail "packages are missing. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}
