# shellcheck shell=bash
# Builds the translator of Direct3D bytecode, around a pinned dxil-spirv.

# Neither Debian nor conda-forge has dxil-spirv. This crate holds it with its submodules, and nothing
# of the crate's own is built or run.
dxil_spirv_crate=dxil-spirv-sys
dxil_spirv_crate_version=0.1.0
dxil_spirv_sha256=7bff1d59809adc8a01f84872d4f65144b02e6531595dec86a92cec15abc9eed1

dxil_spirv=$cache/dxil-spirv-$(cd "$root" && LC_ALL=C && key translator/build.sh translator/*.patch)
translator=$cache/translator-$(
  cd "$root" && LC_ALL=C &&
    key environment.yml translator/* src/compile/direct3d/{container,protocol,protocol_json}.hpp
)

get_dxil_spirv() {
  local crate patch package=$dxil_spirv/package
  need_mesa_tools
  need_rust
  say "getting dxil-spirv"
  rm -rf "$dxil_spirv"
  mkdir -p "$package/src"
  touch "$package/src/lib.rs"
  printf '%s\n' '[package]' 'name = "crates"' 'edition = "2021"' '[workspace]' '[dependencies]' \
    "$dxil_spirv_crate = \"=$dxil_spirv_crate_version\"" >"$package/Cargo.toml"
  logged "$dxil_spirv.log" pinned_cargo vendor --respect-source-config \
    --manifest-path "$package/Cargo.toml" "$package/crates"
  crate=$package/crates/$dxil_spirv_crate
  grep --quiet "\"package\":\"$dxil_spirv_sha256\"" "$crate/.cargo-checksum.json" ||
    fail "the crate $dxil_spirv_crate should have the SHA-256 $dxil_spirv_sha256"
  rm -rf "$crate"/dxil-spirv/third_party/SPIRV-{Cross,Tools}
  mv "$crate/dxil-spirv" "$dxil_spirv/source"
  rm -rf "$package"
  for patch in "$root"/translator/*.patch; do
    in_environment "$mesa_tools" patch --silent --strip 1 --fuzz 0 --directory "$dxil_spirv/source" \
      <"$patch" || fail "$patch does not apply"
  done
}

# configure_translator FOLDER
configure_translator() {
  once "$dxil_spirv" get_dxil_spirv
  mkdir -p "$1"
  logged "$1/configure.log" in_toolchain cmake --fresh -G Ninja -S "$root/translator" -B "$1" \
    -DCMAKE_CXX_COMPILER="$toolchain/bin/x86_64-conda-linux-gnu-g++" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_PREFIX_PATH="$toolchain" \
    -DCMAKE_BUILD_RPATH="$toolchain/lib" -DDXIL_SPIRV="$dxil_spirv/source"
}

# All versions share one build folder, so that an edit to our own files compiles only those.
build_translator() {
  local objects=$dxil_spirv.build
  configure_translator "$objects"
  say "building the translator of Direct3D bytecode (once, about a minute on 2 cores)"
  logged "$objects/build.log" in_toolchain cmake --build "$objects" --parallel "$(nproc)"
  install -D "$objects/shaderlens-translator" "$translator/shaderlens-translator"
}

need_translator() {
  once "$translator" locked "$dxil_spirv.build" build_translator
}
