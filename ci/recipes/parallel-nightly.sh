#!/usr/bin/env bash
# A sweep across your own machines, with GNU Parallel over ssh.
#
#   parallel-nightly.sh HOSTS FOLDER SHARDS [FLAG...] > results.json
#
# HOSTS   a file with one ssh login a line, as for `parallel --sshloginfile`
# FOLDER  where each host has the project, at the same commit; `merge` refuses the shards otherwise
# SHARDS  how many pieces to cut the sweep into; with more pieces than hosts, the faster hosts take more
# FLAG    passed to each `shadercost run`
#
# REMOTE_SHADERCOST names the program on the hosts, if it is not on their PATH. The exit status is that of `merge`.
set -euo pipefail

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 HOSTS FOLDER SHARDS [FLAG...] > results.json" >&2
    exit 2
fi
hosts=$(realpath -- "$1") folder=$2 count=$3
shift 3

shards=$(mktemp -d)
trap 'rm -rf "$shards"' EXIT

# A shard's results come back on its standard output, so the hosts need no shared disk. A shard that wrote them has
# done its job; one that did not is tried again, on another host if there is one.
shard() {
    local results
    cd "$SWEEP_FOLDER" || return
    results=$(eval "$SWEEP_COMMAND --shard $1/$SWEEP_SHARDS --format json")
    [[ $results == *'}' ]] && printf '%s\n' "$results"
}
export -f shard
SWEEP_COMMAND=$(printf '%q ' "${REMOTE_SHADERCOST:-shadercost}" run "$@")
export SWEEP_COMMAND SWEEP_FOLDER=$folder SWEEP_SHARDS=$count

# One job a host: shadercost uses all of a host's processors by itself.
if ! seq "$count" | PARALLEL_SHELL=bash parallel --sshloginfile "$hosts" --jobs 1 --retries 3 \
    --env shard --env SWEEP_COMMAND --env SWEEP_FOLDER --env SWEEP_SHARDS --results "$shards/{}.json.out" shard >/dev/null; then
    echo "$0: a shard gave no results on any host" >&2
    exit 2
fi
shadercost merge "$shards"/*.json.out --format json
