# shellcheck shell=bash
# Builds the reader and writer of texture files, around the crates that Cargo.toml pins.

pictures=$cache/pictures-$(cd "$root" && LC_ALL=C && key drivers/rust.yml pictures/*)

build_pictures() {
  local package=$pictures/package
  need_mesa_tools
  need_rust
  say "building the reader and writer of pictures (once, about a minute on 2 cores)"
  rm -rf "$pictures"
  mkdir -p "$package"
  cp "$root"/pictures/{Cargo.toml,*.rs} "$package"
  vendor_crates "$package"
  # Its dependencies then have the versions that it was released with.
  cp "$package/crates/image/Cargo.lock" "$package"
  vendor_crates "$package"
  install_crate "$package" shaderlens-pictures
}

need_pictures() {
  once "$pictures" build_pictures
}
