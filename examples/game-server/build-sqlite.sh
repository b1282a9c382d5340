#!/usr/bin/env bash
# Compiles better-sqlite3 for the Node in use, unless that has been done. Nothing is downloaded.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

loads() { node -e 'new (require("better-sqlite3"))()' 2>/dev/null; }

compile() {
  if loads; then return; fi
  local prefix log
  prefix=$(node -p 'path.resolve(process.execPath, "../..")')
  [[ -f $prefix/include/node/node.h ]] ||
    die "Node's headers are not in $prefix/include/node; Debian has them in libnode-dev"
  need g++ make python3
  echo "Compiling better-sqlite3" >&2
  # Optimising takes far longer, and accounts and talk ask little of it.
  log=$(CFLAGS=${CFLAGS:--O0} CXXFLAGS=${CXXFLAGS:--O0} JOBS=$cores npm_config_nodedir=$prefix \
    npm run build-release --prefix node_modules/better-sqlite3 </dev/null 2>&1) ||
    die "could not compile better-sqlite3:"$'\n'"$log"
}

locked compile
