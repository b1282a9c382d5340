#!/usr/bin/env bash
# Usage: examples/game-server/start.sh [--port 8080] [--host 127.0.0.1] [--data FOLDER] [--https]
# Builds what is missing, then runs `reprise serve` and the game server until Ctrl-C.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
[[ -n ${REPRISE:-} ]] || "$here/../../scripts/run" --version >/dev/null
"$here/../../scripts/web"
"$here/build-sqlite.sh"
exec node "$here/dist/server/main.js" "$@"
