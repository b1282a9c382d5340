#!/bin/sh
# Verifies a save and fights a bout with grpcurl, which learns the API by reflection.
#
#   reprise serve &
#   examples/grpcurl.sh 127.0.0.1:7420
set -eu
address=${1:-127.0.0.1:7420}

call() { grpcurl -plaintext -d "$2" "$address" "reprise.v1.Simulator/$1"; }
# The string under a key, in the reply on standard input.
pick() { sed -n "s/.*\"$1\": \"\([^\"]*\)\".*/\1/p"; }

save=$(call NewSave '{"game": "idle", "seed": 7, "now": "2026-01-01T20:00:00Z"}' | pick data)
log='{"json": "{\"tick\": 0, \"command\": {\"start\": {\"activity\": \"copper-vein\"}}}"}'

# This stands for the player's device, which mines for five minutes.
claim=$(call Simulate '{"save": {"data": "'"$save"'"}, "log": '"$log"', "ticks": 3000}' | pick data)

printf 'verify: '
call VerifySave '{
  "save": {"data": "'"$save"'"},
  "log": '"$log"',
  "claim": {"data": "'"$claim"'"},
  "now": "2026-01-01T20:05:00Z"
}' | pick verdict

printf 'bout: '
call ResolveBout '{
  "seed": 42,
  "caller": {"attack": 15, "strength": 9, "defence": 8, "swingTicks": 30, "maxHp": 10},
  "called": {"attack": 13, "strength": 11, "defence": 7, "swingTicks": 36, "maxHp": 11}
}' | pick winner
