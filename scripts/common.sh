# shellcheck shell=bash
# What the scripts share: installing packages and building presets. Sourcing it moves to the top of
# the checkout. Nothing here reads standard input or writes to standard output, except `sources`.
set -euo pipefail
CDPATH='' cd -P "$(dirname "${BASH_SOURCE[0]}")/.."

cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# Exit code 2 is the program's own for "could not judge", so it is never taken for a verdict.
die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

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

# Configures a preset, unless that has been done in this place, with the same source of packages,
# since the presets last changed.
configure() {
  local folder log place=$PWD
  if uses_conda; then place=$conda_prefix; fi
  folder=$(folder_of "$1")
  if [[ -f $folder/build.ninja && $folder/.configured -nt CMakePresets.json &&
    $(<"$folder/.configured") == "$place" ]]; then
    return
  fi
  echo "Configuring $folder/" >&2
  log=$(cmake --preset "$1" --fresh </dev/null 2>&1) || die "could not configure $folder/:"$'\n'"$log"
  echo "$place" >"$folder/.configured"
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
