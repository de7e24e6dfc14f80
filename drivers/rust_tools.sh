# shellcheck shell=bash
# What Mesa needs to build its NVIDIA compiler: Rust, two binding generators and a few crates.

rust=$cache/rust-$(key drivers/rust.yml)
bindgen_version=0.72.1
cbindgen_version=0.29.2
generators=$cache/generators-$bindgen_version-$cbindgen_version
mesa_crates=(paste-1 proc-macro2-1 quote-1 rustc-hash-2 syn-2 unicode-ident-1)

need_rust() {
  once "$rust" create_environment "$rust" drivers/rust.yml
}

# pinned_cargo ARGUMENT...: keeps the user's settings for reaching the registry, not for compiling.
pinned_cargo() {
  env PATH="$rust/bin:$mesa_tools/bin:/usr/bin:/bin" RUSTC="$rust/bin/rustc" RUSTC_WRAPPER= \
    CARGO_ENCODED_RUSTFLAGS=-Clinker=x86_64-conda-linux-gnu-gcc CARGO_PROFILE_DEV_DEBUG=0 \
    CARGO_INCREMENTAL=0 cargo "$@"
}

# They run for seconds, so optimising them would take longer than it saves.
build_generators() {
  local install=(install --locked --debug --root "$generators" --target-dir "$generators/objects")
  say "building bindgen and cbindgen (once, about 2 minutes on 2 cores)"
  mkdir -p "$generators"
  cd "$generators" || exit 3
  logged bindgen.log pinned_cargo "${install[@]}" bindgen-cli --version "$bindgen_version" \
    --no-default-features --features runtime
  logged cbindgen.log pinned_cargo "${install[@]}" cbindgen --version "$cbindgen_version"
  rm -rf objects
}

# wrap_value SUBPROJECTS CRATE KEY
wrap_value() {
  sed -n "s/^$3 = //p" "$1/$2-rs.wrap"
}

# fetch_crates SUBPROJECTS: fills Meson's package cache with the versions that Mesa's wraps name.
fetch_crates() {
  local package=$1/packagecache/.package crate folder
  mkdir -p "$package/src"
  touch "$package/src/lib.rs"
  {
    printf '%s\n' '[package]' 'name = "crates"' 'edition = "2021"' '[workspace]' '[dependencies]'
    for crate in "${mesa_crates[@]}"; do
      folder=$(wrap_value "$1" "$crate" directory)
      echo "${folder%-*} = \"=${folder##*-}\""
    done
  } >"$package/Cargo.toml"
  logged "$package/cargo.log" pinned_cargo vendor --respect-source-config --versioned-dirs \
    --manifest-path "$package/Cargo.toml" "$1/packagecache"
  for crate in "${mesa_crates[@]}"; do
    folder=$(wrap_value "$1" "$crate" directory)
    grep --quiet "\"package\":\"$(wrap_value "$1" "$crate" source_hash)\"" \
      "$1/packagecache/$folder/.cargo-checksum.json" ||
      fail "the crate $folder does not have the checksum that Mesa expects"
  done
}

# remove_unpacked_crates SUBPROJECTS
remove_unpacked_crates() {
  local crate folder
  for crate in "${mesa_crates[@]}"; do
    folder=$(wrap_value "$1" "$crate" directory)
    rm -rf "${1:?}/${folder:?}"
  done
}

need_generators() {
  need_mesa_tools
  need_rust
  once "$generators" build_generators
}

# need_rust_tools MESA_SOURCE
need_rust_tools() {
  need_generators
  once "$1/subprojects/packagecache" fetch_crates "$1/subprojects"
}
