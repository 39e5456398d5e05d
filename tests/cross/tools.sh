# Sourced by tests/windows and tests/macos. It installs a private Rust that can build for both
# systems, with maturin, zig and actionlint, and puts them first on the path.
cross=$PWD/target/cross
rust_version=1.96

if ! command -v micromamba >/dev/null; then
    echo "Please install micromamba, which fetches a Rust for other systems from conda-forge." >&2
    exit 3
fi
if [ ! -x "$cross/rust/bin/cargo" ]; then
    micromamba create -qy -p "$cross/rust" -c conda-forge actionlint \
        rust=$rust_version rust-src=$rust_version rust-std-aarch64-apple-darwin=$rust_version
fi
if ! cmp -s tests/cross/requirements.txt "$cross/venv/requirements.txt"; then
    python3 -m venv --clear "$cross/venv"
    "$cross/venv/bin/pip" install -q -r tests/cross/requirements.txt
    cp tests/cross/requirements.txt "$cross/venv/"
fi

export PATH=$cross/venv/bin:$cross/rust/bin:$PATH
export CARGO_TARGET_DIR=$cross/target
# That Rust would otherwise link its build scripts with conda's own compiler.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
