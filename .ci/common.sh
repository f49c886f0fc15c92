# What `run` and its parts share. Sourcing it moves to the checkout, and makes the folder $scratch.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each build here is made once and never debugged.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0
# No build has cores to spare, and more units would each compile their own copies of inline functions.
export CARGO_PROFILE_DEV_CODEGEN_UNITS=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() { printf '\n== %s (after %s s)\n' "$*" "$SECONDS"; }
