# shellcheck shell=bash
# Sourced by tests: enters a scratch project in $outside, a temporary folder
# that is no part of the checkout.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
tag=v$(sed -n 's/^project(launchlint VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
# shellcheck source=test/gate/scratch.sh
source "$root/test/gate/scratch.sh"
scratch "$outside/my project"

# Makes a git repository of the files that pip and pre-commit read.
publish() {
  git init -q -b main "$1" &&
    cp -r "$root"/{CMakeLists.txt,pyproject.toml,.pre-commit-hooks.yaml,action.yml} "$1" &&
    mkdir "$1/release" && cp "$root"/release/*.py "$1/release" &&
    git -C "$1" add . && git -C "$1" commit -qm release && git -C "$1" tag -am release "$tag"
}

# Puts a wheel where a release of the repository $1 has it. From then on, a compile fails.
attach_wheel() {
  local assets=$1/releases/download/$tag
  mkdir -p "$assets" && cp "$2" "$assets/launchlint-${tag#v}-py3-none-manylinux_2_28_$(uname -m).whl" &&
    export SKBUILD_CMAKE_SOURCE_DIR=$outside/nothing-to-compile
}

# Prints the fenced block of a page that holds the given words.
snippet() {
  awk -v words="$2" 'BEGIN { RS = "```" } NR % 2 == 0 && index($0, words)' "$root/docs/$1" |
    tail -n +2 | grep .
}
