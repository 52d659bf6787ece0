# shellcheck shell=bash
# Sourced by tests: enters a scratch project in $outside, a temporary folder
# that is no part of the checkout.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
# shellcheck source=test/gate/scratch.sh
source "$root/test/gate/scratch.sh"
scratch "$outside/my project"

# Makes a git repository of the files that pip and pre-commit read.
publish() {
  git init -q -b main "$1" &&
    cp "$root"/{CMakeLists.txt,pyproject.toml,.pre-commit-hooks.yaml} "$1" &&
    git -C "$1" add . && git -C "$1" commit -qm release && git -C "$1" tag v1
}

# Prints the fenced block of a page that holds the given words.
snippet() {
  awk -v words="$2" 'BEGIN { RS = "```" } NR % 2 == 0 && index($0, words)' "$root/docs/$1" |
    tail -n +2 | grep .
}
