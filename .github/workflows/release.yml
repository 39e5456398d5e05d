# Builds a binary and a wheel on each system, and runs a student's commands with both.
# A tag such as v0.2.0 also makes a draft release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            # zig links against an old glibc, so that the wheel suits any current Linux.
            flags: --zig --compatibility manylinux_2_28
          - runner: windows-2022
            target: x86_64-pc-windows-msvc
            suffix: .exe
          - runner: macos-15
            target: aarch64-apple-darwin
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # A student's Windows may not have Visual C++'s runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Have Git on Windows check links out as links
        run: git config --global core.symlinks true
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install Rust and maturin
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          rustup default stable
          python -m pip install -r tests/cross/requirements.txt

      - name: Build the wheel
        run: maturin build --release --target "$TARGET" --out dist ${{ matrix.flags }}

      - name: Install the wheel, and test it
        run: |
          python -m pip install --no-index dist/*.whl
          python -B -m unittest discover -v -s tests/any-system

      - name: Pack the binary
        run: |
          name=mazearena-$TARGET
          mkdir "$name"
          cp "target/$TARGET/release/mazearena$SUFFIX" README.md LICENSE-APACHE LICENSE-MIT "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -c "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - name: Test the binary
        env:
          MAZEARENA: ./mazearena-${{ matrix.target }}/mazearena${{ matrix.suffix }}
        run: python -B -m unittest discover -v -s tests/any-system -k demo -k starter

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true

      - name: Make a draft release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if ! ls mazearena-"${GITHUB_REF_NAME#v}"-*.whl; then
            echo "The tag is not the version in Cargo.toml." >&2
            exit 1
          fi
          sha256sum mazearena-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
