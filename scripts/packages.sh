# shellcheck shell=bash
# How the scripts get what they need: through apt where it has the packages, and otherwise from
# conda-forge. common.sh sources this.

# What sim/ and replay/ need, what the program needs, and what its tests add.
core_packages=(g++ cmake ninja-build libexpected-dev libxxhash-dev nlohmann-json3-dev libutfcpp-dev)
program_packages=(
  "${core_packages[@]}" pkgconf libhwy-dev libgrpc++-dev libprotobuf-dev protobuf-compiler
  protobuf-compiler-grpc libsodium-dev libcli11-dev libncurses-dev libsqlite3-dev libpq-dev
  libabsl-dev libspdlog-dev prometheus-cpp-dev libzstd-dev
)
test_packages=(
  catch2 libbenchmark-dev git openssl python3 python3-{grpcio,protobuf,jsonschema,xxhash}
)
# shellcheck disable=SC2034
wasm_packages=(clang-19 lld-19 wasi-libc lib{c++,c++abi,clang-rt}-19-dev-wasm32 binaryen)
# Debian 11 and Ubuntu 22.04 have packages of the right names, which are too old.
oldest_versions='g++ (>= 4:12), cmake (>= 3.25), libgrpc++-dev (>= 1.51)'

conda_prefix=$PWD/build/conda
# What was asked for, and could not be installed on this system.
unchecked_packages=()

# Prints those of the Debian packages that are not installed.
missing_among() {
  local installed package
  installed=$(dpkg-query -W -f '${db:Status-Status}=${Package} ' "$@" 2>/dev/null || true)
  for package; do
    [[ " $installed" == *" installed=$package "* ]] || echo "$package"
  done
}

may_be_root() { ((EUID == 0)) || has sudo; }

apt_as_root() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" \
    </dev/null
}

# install_by_apt VERSIONS PACKAGE...: installs those that are missing. It fails if apt does not have
# them all at those versions, or cannot install them. In the second case it sets `apt_trouble`.
install_by_apt() {
  apt_trouble=''
  has apt-get || return
  local missing wanted is_updated=0 lacking=build/.apt-lacks
  mapfile -t missing < <(missing_among "${@:2}")
  ((${#missing[@]} > 0)) || return 0

  wanted=$(printf '%s, ' "${missing[@]}")$1
  # One unreachable source fails the update, and may have nothing to do with these packages. If a
  # whole update did not bring them, it is not tried again.
  if may_be_root && ! grep -qsxF "$wanted" "$lacking" && apt_as_root update --error-on=any >&2; then
    is_updated=1
  fi
  if ! apt-get --simulate satisfy "${wanted%, }" &>/dev/null; then
    if ((is_updated)); then mkdir -p build && echo "$wanted" >>"$lacking"; fi
    return 1
  fi

  if may_be_root; then
    echo "Installing ${missing[*]}" >&2
    if apt_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null; then return 0; fi
  fi
  apt_trouble="could not install packages; as root, run: apt-get update && apt-get install ${missing[*]}"
  return 1
}

find_conda() { type -P micromamba || type -P mamba || type -P conda; }

# conda_once FOLDER STAMP WANTED ARGUMENT...: runs conda on the environment in that folder, unless
# its file STAMP says that this was done, to the end, for WANTED and in this very place.
conda_once() {
  local stamp=$1/.$2 record=$1$'\n'$3 conda
  if [[ -f $stamp && $(<"$stamp") == "$record" ]]; then return; fi
  conda=$(find_conda) || return
  if [[ " ${*:4} " == *" create "* ]]; then rm -rf "$1"; fi
  echo "Installing $2 from conda-forge, in ${1#"$PWD/"}/" >&2
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" "${@:4}" -q -p "$1" </dev/null >&2 ||
    die "$conda could not install $2"
  echo "$record" >"$stamp"
}

# need_conda_program NAME PACKAGE: puts in build/NAME a program that Debian does not have.
need_conda_program() {
  conda_once "$PWD/build/$1" "$1" "$2" create --override-channels -c conda-forge "$2" ||
    die "$2 comes from conda-forge; install micromamba, mamba or conda"
}

uses_conda() { [[ -f $conda_prefix/.libraries ]]; }

enter_conda() { export PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix; }

# install_by_conda program|tests. It fails if no program here can.
install_by_conda() {
  conda_once "$conda_prefix" libraries "$(<environment.yml)" env create -f environment.yml || return
  if [[ $1 == tests ]]; then
    conda_once "$conda_prefix" test-libraries "$(<tests/environment.yml)" \
      env update -f tests/environment.yml || return
  fi
  enter_conda
}

# The script goes on, since they may have been installed in another way.
hope_for() {
  unchecked_packages+=("$@")
  trap 'if (($? != 0)); then say_what_to_install; fi' EXIT
}

say_what_to_install() {
  cat >&2 <<EOF

Some packages could not be installed for you. If something was not found, install this system's
equivalents of these Debian packages:
$(echo "${unchecked_packages[*]}" | fold -s -w 94 | sed 's/^/  /')
Or, for scripts/run and scripts/test, install micromamba or conda and run the script again.
EOF
}

# Installs those of the Debian packages that are missing.
need() {
  if install_by_apt '' "$@"; then return; fi
  [[ -z $apt_trouble ]] || die "$apt_trouble"
  hope_for "$@"
}

# need_libraries program|tests PACKAGE...: those Debian packages, or else conda-forge's. One build
# cannot mix the two, so a checkout that has used conda-forge keeps to it.
need_libraries() {
  apt_trouble=''
  case ${REPRISE_PACKAGES:-} in
    '') if ! uses_conda && install_by_apt "$oldest_versions" "${@:2}"; then return; fi ;;
    conda-forge) ;;
    *) die "REPRISE_PACKAGES may be conda-forge or unset, not $REPRISE_PACKAGES" ;;
  esac
  if install_by_conda "$1"; then return; fi
  if [[ -n ${REPRISE_PACKAGES:-} ]] || uses_conda; then
    die "conda-forge's packages need micromamba, mamba or conda"
  fi
  [[ -z $apt_trouble ]] || die "$apt_trouble"$'\n'"Or install micromamba, which needs no root."
  hope_for "${@:2}"
}

need_program() { need_libraries program "${program_packages[@]}"; }

need_tests() {
  need_libraries tests "${program_packages[@]}" "${test_packages[@]}"
  # For the tests of workers. The program needs it only to run a .js plug-in.
  has node || need nodejs
  # A build leaves the tests out if it was configured before their libraries were there.
  if grep -qsx 'REPRISE_TESTS:BOOL=OFF' build/CMakeCache.txt; then rm -f build/.configured; fi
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

if uses_conda; then enter_conda; fi
