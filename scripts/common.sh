# shellcheck shell=bash
# What the scripts share: installing packages and building presets. Sourcing it moves to the top of
# the checkout. Nothing here reads standard input or writes to standard output, except `sources`.
set -euo pipefail
CDPATH='' cd -P "$(dirname "${BASH_SOURCE[0]}")/.."

cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# What sim/ and replay/ need, and what the whole tree needs.
core_packages=(g++ cmake ninja-build libexpected-dev libxxhash-dev nlohmann-json3-dev libutfcpp-dev)
# shellcheck disable=SC2034
build_packages=(
  "${core_packages[@]}" pkgconf libhwy-dev libgrpc++-dev libprotobuf-dev protobuf-compiler
  protobuf-compiler-grpc libsodium-dev libcli11-dev libncurses-dev libsqlite3-dev libpq-dev
  libabsl-dev libkainjow-mustache-dev libspdlog-dev prometheus-cpp-dev catch2 libbenchmark-dev
  libzstd-dev libcsv-dev
)
# shellcheck disable=SC2034
test_packages=(git openssl python3 python3-{grpcio,protobuf,jsonschema,xxhash})
# shellcheck disable=SC2034
wasm_packages=(clang-19 lld-19 wasi-libc lib{c++,c++abi,clang-rt}-19-dev-wasm32 binaryen)

# What was asked for on a system where these scripts cannot install it.
unchecked_packages=()

# Exit code 2 is the program's own for "could not judge", so it is never taken for a verdict.
die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Installs those of the Debian packages that are missing.
need() {
  if ! is_debian_12; then
    unchecked_packages+=("$@")
    trap 'if (($? != 0)); then say_what_to_install; fi' EXIT
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status}=${Package} ' "$@" 2>/dev/null || true)
  for package; do
    [[ " $installed" == *" installed=$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local by_hand="as root, run: apt-get update && apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    has sudo || die "packages are missing; $by_hand"
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, and may have nothing to do with these packages.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    die "could not install packages; $by_hand"
}

say_what_to_install() {
  cat >&2 <<EOF

Packages are installed for you only on Debian 12. If something was not found, install a C++20
compiler, CMake 3.25 or later, Catch2 2.x and this system's equivalents of these Debian packages:
$(echo "${unchecked_packages[*]}" | fold -s -w 94 | sed 's/^/  /')
EOF
}

# Node from elsewhere brings its own npm, and conflicts with Debian's.
need_node() {
  has node || need nodejs
  has npm || need npm
}

need_node_modules() {
  need_node
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --ignore-scripts --no-audit --no-fund --loglevel error </dev/null >&2
}

# holding LOCK COMMAND...: runs it while no other script in this checkout holds that lock.
holding() {
  mkdir -p build
  {
    if has flock; then flock 9; fi
    "${@:2}"
  } 9>"build/.$1.lock"
}

# For whatever installs.
locked() { holding install "$@"; }

folder_of() { if [[ $1 == release ]]; then echo build; else echo "build/$1"; fi; }

# Configures a preset, unless that has been done in this place since the presets last changed.
configure() {
  local folder log
  folder=$(folder_of "$1")
  if [[ -f $folder/build.ninja && $folder/.configured -nt CMakePresets.json &&
    $(<"$folder/.configured") == "$PWD" ]]; then
    return
  fi
  echo "Configuring $folder/" >&2
  log=$(cmake --preset "$1" --fresh </dev/null 2>&1) || die "could not configure $folder/:"$'\n'"$log"
  echo "$PWD" >"$folder/.configured"
}

# build PRESET [TARGET...]. It is silent if they are up to date.
build() { holding "$1" build_now "$@"; }

build_now() {
  configure "$1"
  # The lock is closed for the build, so that no compiler's daemon can keep it.
  ninja -C "$(folder_of "$1")" -j "$cores" "${@:2}" </dev/null 9>&- 2>&1 |
    { grep --line-buffered -vE 'Entering directory|Re-checking globbed|no work to do' || true; } >&2 ||
    die "the build failed"
}

# run_ctest PRESET [OPTION...]. What the tests skipped is listed just before the summary.
run_ctest() {
  local folder status=0 summary='^[0-9]*% tests passed'
  folder=$(folder_of "$1")
  ctest --preset "$1" -j "$cores" "${@:2}" </dev/null 2>&1 | tee "$folder/ctest.log" |
    sed "/$summary/,\$d" || status=$?
  # Our own "skipped: why", and unittest's "skipped 'why'".
  sed -n -e 's/.*skipped: /Skipped: /p' -e "s/.*skipped '\(.*\)'$/Skipped: \1/p" \
    "$folder/Testing/Temporary/LastTest.log" | sort -u
  sed -n "/$summary/,\$p" "$folder/ctest.log"
  return "$status"
}

# The files that match these Git patterns, whether committed yet or not.
sources() {
  local file
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    if [[ -f $file ]]; then echo "$file"; fi
  done
}

# The built-in games' names.
games() { build/reprise games | awk '/^[^ ]/ { print $1 }'; }
