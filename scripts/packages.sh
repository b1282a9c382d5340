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

apt_as_root() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" \
    </dev/null
}

# install_by_apt VERSIONS PACKAGE...: installs those that are missing. It fails if apt does not have
# them all, at those versions.
install_by_apt() {
  has apt-get || return
  local missing wanted
  mapfile -t missing < <(missing_among "${@:2}")
  ((${#missing[@]} > 0)) || return 0

  # One unreachable source fails the update, and may have nothing to do with these packages.
  if ((EUID == 0)) || has sudo; then apt_as_root update >&2 || true; fi
  wanted=$(printf '%s, ' "${missing[@]}")$1
  apt-get --simulate satisfy "${wanted%, }" &>/dev/null || return

  local by_hand="as root, run: apt-get update && apt-get install ${missing[*]}"
  ((EUID == 0)) || has sudo || die "packages are missing; $by_hand"
  echo "Installing ${missing[*]}" >&2
  apt_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install packages; $by_hand"
}

uses_conda() { [[ -d $conda_prefix/conda-meta ]]; }

enter_conda() { export PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix; }

find_conda() { type -P micromamba || type -P mamba || type -P conda; }

# need_conda_program FOLDER PACKAGE: puts in build/FOLDER a program that Debian does not have.
need_conda_program() {
  [[ ! -d build/$1/conda-meta ]] || return 0
  local conda
  conda=$(find_conda) || die "$2 comes from conda-forge; install micromamba, mamba or conda"
  "$conda" create -q -y -p "$PWD/build/$1" --override-channels -c conda-forge "$2" </dev/null >&2 || {
    rm -rf "build/$1"
    die "$conda could not install $2"
  }
}

# install_by_conda FILE: adds an environment file to build/conda. It fails if no program here can.
install_by_conda() {
  local installed=$conda_prefix/.${1//\//-} conda action=(create -y)
  if ! cmp -s "$1" "$installed"; then
    conda=$(find_conda) || return
    if uses_conda; then action=(update); fi
    echo "Installing $1 from conda-forge, in build/conda/" >&2
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
      "$conda" env "${action[@]}" -q -p "$conda_prefix" -f "$1" </dev/null >&2 ||
      die "$conda could not install $1"
    cp "$1" "$installed"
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
need() { install_by_apt '' "$@" || hope_for "$@"; }

# need_libraries FILE PACKAGE...: those Debian packages, or else that environment file. One build
# cannot mix the two, so a checkout that has used conda-forge keeps to it.
need_libraries() {
  case ${REPRISE_PACKAGES:-} in
    '') if ! uses_conda && install_by_apt "$oldest_versions" "${@:2}"; then return; fi ;;
    conda-forge) ;;
    *) die "REPRISE_PACKAGES may be conda-forge or unset, not $REPRISE_PACKAGES" ;;
  esac
  { install_by_conda environment.yml && install_by_conda "$1"; } || {
    [[ -z ${REPRISE_PACKAGES:-} ]] || die "conda-forge's packages need micromamba, mamba or conda"
    hope_for "${@:2}"
  }
}

need_program() { need_libraries environment.yml "${program_packages[@]}"; }

need_tests() {
  need_libraries tests/environment.yml "${program_packages[@]}" "${test_packages[@]}"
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
