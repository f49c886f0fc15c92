# What `run` and its parts share. Sourcing it moves to the checkout, and makes the folder $scratch.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each build here is made once and never debugged.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() { printf '\n== %s (after %s s)\n' "$*" "$SECONDS"; }
