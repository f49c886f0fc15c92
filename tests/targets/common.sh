# What the scripts in this folder share. Each sources it from within the folder, which makes the
# scratch folder $work. `.ci/install` provides the tools.
set -euo pipefail

tools=${DABIAO_TOOLS:-$HOME/.cache/dabiao-tools}
PATH=$PATH:$tools/bin
work=$PWD/target/work
thumb=thumbv6m-none-eabi
export CARGO_TARGET_DIR=$PWD/target
mkdir -p "$work"

# Sets $generator to $DABIAO_GEN, or else builds dabiao-gen.
find_generator() {
    generator=${DABIAO_GEN:-$PWD/../../target/debug/dabiao-gen}
    [ -n "${DABIAO_GEN:-}" ] || (cd ../.. && CARGO_TARGET_DIR=target cargo build --quiet --locked --bin dabiao-gen)
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# at_most WHAT VALUE LIMIT: fails if the value is over its budget.
at_most() {
    [ "$2" -le "$3" ] || fail "$1 is $2, over its budget of $3"
    echo "ok: $1 is $2 (at most $3)"
}

# cross TARGET COMMAND ARGUMENT...: uses an installed target, or else builds `core` from source.
cross() {
    local target=$1 command=$2
    shift 2
    if [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ]; then
        cargo "$command" --quiet --locked --release --target "$target" "$@"
    else
        RUSTC=$tools/bin/rustc-with-source RUSTC_BOOTSTRAP=1 \
            cargo "$command" --quiet --locked --release --target "$target" -Zbuild-std=core "$@"
    fi </dev/null
}

# image FEATURE: links the minimal firmware as $work/FEATURE.elf.
image() {
    cross $thumb build -p costs --bin minimal --features "${1#none}"
    cp "target/$thumb/release/minimal" "$work/$1.elf"
}

# measure FEATURE: sets flash, ram, stack and instructions. `image none` must have run.
measure() {
    image "$1"
    read -r flash ram < <(arm-none-eabi-size "$work/$1.elf" "$work/none.elf" |
        awk 'NR == 2 { flash = $1 + $2; ram = $2 + $3 } NR == 3 { print flash - $1 - $2, ram - $2 - $3 }')
    # The probe calls nothing, so its own pushes are all the stack that it needs.
    stack=$(arm-none-eabi-objdump -dC --no-show-raw-insn "$work/$1.elf" | awk '
        /^[0-9a-f]+ </ { inside = /costs::probe/ }
        inside && $2 == "push" { bytes += 4 * (NF - 2) }
        inside && $2 == "sub" && $3 == "sp," { bytes += substr($4, 2) }
        inside && $2 ~ /^blx?$/ { exit 1 }
        END { print bytes + 0 }') || fail "the $1 lookup calls another function"
    instructions=$(cross $thumb run -p costs --bin count --features "$1")
}
