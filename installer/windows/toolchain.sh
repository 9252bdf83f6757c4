# shellcheck shell=bash
# Source this to make `cargo build --target x86_64-pc-windows-gnu` work on Linux, with no DLL of
# MinGW's left for the program to need. Expects $target_dir.

windows_target=x86_64-pc-windows-gnu

# For a Rust that came without rustup's targets. $1 is the sysroot to make.
build_windows_std() {
    local work="$1.work" version library lib object
    version=$(rustc --version | cut -d' ' -f2)
    micromamba create --yes --quiet --prefix "$work/source" --channel conda-forge "rust-src=$version"
    library="$work/source/lib/rustlib/src/rust/library"
    lib="$work/sysroot/lib/rustlib/$windows_target/lib"
    mkdir -p "$lib"
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zforce-unstable-if-unmarked -Cembed-bitcode=yes" CARGO_BUILD_BUILD_DIR="$work/target" \
        cargo build --release --locked --target $windows_target --target-dir "$work/target" \
        --manifest-path "$library/sysroot/Cargo.toml" --features backtrace,panic-unwind
    cp "$work/target/$windows_target/release/deps/"*.{rlib,rmeta} "$lib"
    for object in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 rustc --target $windows_target --emit=obj -o "$lib/$object.o" "$library/rtstartup/$object.rs"
    done
    mv "$work/sysroot" "$1"
    rm -rf "$work"
}

windows_flags="-L native=$(dirname "$(x86_64-w64-mingw32-g++ -print-file-name=libstdc++.a)")"
if [ ! -d "$(rustc --print target-libdir --target $windows_target)" ]; then
    windows_sysroot="${target_dir:?}/windows-sysroot-$(rustc --version | cut -d' ' -f2)"
    [ -d "$windows_sysroot" ] || build_windows_std "$windows_sysroot"
    windows_flags+=" --sysroot $windows_sysroot"
fi
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="$windows_flags"
export CXXSTDLIB_x86_64_pc_windows_gnu="static:-bundle=stdc++"
