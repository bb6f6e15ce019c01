name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu on offer, since a binary needs the C library that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup default 1.100
      - run: cargo xtask dist --out dist
      - name: Keep one copy of the extension, which is the same for every system
        if: matrix.runner != 'ubuntu-22.04'
        shell: bash
        run: rm dist/tabwire-extension-* dist/privacy.md
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is the version that was built
        run: test -f "tabwire-extension-${GITHUB_REF_NAME#v}.zip"
      - run: sha256sum tabwire-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes tabwire-* privacy.md SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
