name: launchlint
description: Checks CUDA kernel launches and annotates the pull request.
inputs:
  paths:
    description: Files and folders to lint, one a line.
    default: .
  baseline:
    description: A baseline file whose findings do not count.
  diff:
    description: A git revision; only what changed since it counts.
  args:
    description: More arguments, one a line.
  sarif-file:
    description: Where to write a SARIF report as well.
  wheel:
    description: The path or URL of a launchlint wheel. By default, that of the action's own release.
runs:
  using: composite
  # Inputs reach the scripts as variables, never as script text.
  steps:
    - name: Install launchlint
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
        REPOSITORY: ${{ github.action_repository }}
        REVISION: ${{ github.action_ref }}
      run: |
        prefix=$RUNNER_TEMP/launchlint
        if [[ -z $WHEEL && -n $REPOSITORY ]]; then
          WHEEL=$(python3 "$GITHUB_ACTION_PATH/release/attached.py" \
            "$GITHUB_SERVER_URL/$REPOSITORY" "$REVISION" "$RUNNER_TEMP")
        fi
        if [[ -n $WHEEL ]]; then
          python3 -m venv "$prefix"
          "$prefix/bin/pip" install --quiet "$WHEEL"
        else
          echo "::warning::This revision of launchlint has no released wheel, so every job" \
            "compiles it. Use a release's tag, or give the input 'wheel'."
          LAUNCHLINT_BUILD=$prefix "$GITHUB_ACTION_PATH/dev" build
        fi
    - name: Lint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        BASELINE: ${{ inputs.baseline }}
        DIFF: ${{ inputs.diff }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        mapfile -t args < <(printf '%s\n' "${BASELINE:+--baseline=$BASELINE}" \
          "${DIFF:+--diff=$DIFF}" "$PATHS" "$ARGS" | grep .)
        launchlint=$RUNNER_TEMP/launchlint/bin/launchlint
        if [[ -n $SARIF_FILE ]]; then
          # The run below reads this one's cache, and gives the exit status.
          "$launchlint" --format=sarif --quiet "${args[@]}" > "$SARIF_FILE" || true
        fi
        "$launchlint" --format=github "${args[@]}"
