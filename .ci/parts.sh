# Runs the parts of `run` in the background, two at a time. The first to fail stops the rest.

# The process group of each running part, by the part's name.
declare -A running=()
trap 'kill -- "${running[@]/#/-}" 2>/dev/null || true; rm -rf "$scratch"' EXIT

# A part that ends writes its status and its name here.
mkfifo "$scratch/ended"
exec {ended}<>"$scratch/ended"

log_of() { echo "$scratch/${1//\//-}.log"; }

# start COMMAND: runs a script or a function, as soon as there is room for it.
start() {
    [ ${#running[@]} -lt 2 ] || finish_one
    # With job control the part gets a process group, by which all of it can be stopped.
    set -m
    (
        set +m
        trap "echo \$? $1 >&$ended" EXIT
        "$1"
    ) </dev/null &>"$(log_of "$1")" &
    running[$1]=$!
    set +m
}

# Waits until a part ends, shows its output, and exits if it has failed.
finish_one() {
    local status part
    read -r -u "$ended" status part
    unset "running[$part]"
    step "$part has ended with status $status"
    cat "$(log_of "$part")"
    [ "$status" = 0 ] || exit "$status"
}

finish_all() {
    while [ ${#running[@]} -gt 0 ]; do finish_one; done
}
