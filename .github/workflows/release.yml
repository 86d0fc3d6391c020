name: Release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        # A binary needs the C library that it was built with, so Linux is an older one.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    env:
      SUFFIX: ${{ startsWith(matrix.os, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the binary
        run: |
          cargo build --release --locked
          mkdir dist
          cp "target/release/aided$SUFFIX" "dist/aided-$RUNNER_OS-$RUNNER_ARCH$SUFFIX"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist --target-dir target/wheel
          manylinux: "2_28"
      - name: Try both
        run: |
          scripts/try-installed dist/aided-"$RUNNER_OS"-*
          pip install dist/*.whl
          scripts/try-installed "$(command -v aided)"
      - name: Draw published results again
        run: |
          aided verify results/headline
          aided verify results/escalation --cell 314e8bf42097
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release, for a person to publish
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum aided-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*
