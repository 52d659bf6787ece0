name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - name: Check that the tag is the version
        run: |
          grep -F "project(launchlint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
          grep -F "\"version\": \"${GITHUB_REF_NAME#v}\"" editors/vscode/package.json
      - name: Build the extension
        working-directory: editors/vscode
        run: npm install && npm run check && npm run package
      - name: Build the wheel and the archive
        run: ./dev package
      - name: Try them
        run: |
          python3 -m venv "$RUNNER_TEMP/env"
          "$RUNNER_TEMP/env/bin/pip" install --no-index dist/*.whl
          launchlint=$RUNNER_TEMP/env/bin/launchlint
          "$launchlint" test/install/Inputs/relu.cu | grep -F '[cuda-missing-bounds-check]'
          ./dev extension test dist/*.vsix "$launchlint"
      - name: Attach them to the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'See CHANGELOG.md.' dist/*
