#!/usr/bin/env bash
# Resets a password, deletes an account, or moves the original game in. With no arguments it says how.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
[[ -n ${REPRISE:-} ]] || "$here/../../scripts/run" --version >/dev/null
# Only if it has never been built, so that this matches a server that is running.
[[ -f $here/dist/server/manage.js ]] || "$here/../../scripts/web"
"$here/build-sqlite.sh"
exec node "$here/dist/server/manage.js" "$@"
