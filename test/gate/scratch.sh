# shellcheck shell=bash
# Sourced by tests: `scratch FOLDER` enters a new git repository whose only
# finding is the missing guard in legacy.cu.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com

scratch() {
  rm -rf "$1" && cp -r "$(dirname "${BASH_SOURCE[0]}")/Inputs/project" "$1" && cd "$1" &&
    git init -q -b main && git add . && git commit -qm start
}

# Takes the guard out of the kernel in scale.cuh.
plant_fault() { sed -i '/if (i < n)/d' scale.cuh; }
