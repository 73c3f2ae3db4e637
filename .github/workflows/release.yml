# Builds a binary for each platform, tries it, and attaches it to the release of a version tag.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: cargo build --release --locked
      - name: Try it
        # The second run is long enough to be compiled to native code, and shows that it was.
        run: |
          target/release/b6700 run man-or-boy | grep -F -e '-30 -67'
          echo 300 | target/release/b6700 run --stats stats.json tests/bench/fib.alg | grep -F 17711
          jq --exit-status '.native_share > 0.5' stats.json
      - name: Pack it
        run: |
          mkdir b6700
          cp -r "target/release/b6700${{ matrix.suffix }}" README.md docs b6700/
          target/release/b6700 man > b6700/b6700.1
          tar czf "b6700-${{ matrix.name }}.tar.gz" b6700
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: b6700-*.tar.gz

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes b6700-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
