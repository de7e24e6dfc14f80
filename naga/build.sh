# shellcheck shell=bash
# Builds the compiler of WGSL, around the naga that Cargo.toml pins.

naga_sha256=17ba9a16a6cd50901d4f029de1ad351bd014bcc23d883c66f1911b0f27b7f508

naga=$cache/naga-$(cd "$root" && LC_ALL=C && key drivers/rust.yml naga/*)

build_naga() {
  local package=$naga/package
  need_mesa_tools
  need_rust
  say "building naga, the compiler of WGSL (once, under a minute on 2 cores)"
  rm -rf "$naga"
  mkdir -p "$package"
  cp "$root"/naga/{Cargo.toml,*.rs} "$package"
  vendor_crates "$package"
  grep --quiet "\"package\":\"$naga_sha256\"" "$package/crates/naga/.cargo-checksum.json" ||
    fail "the crate naga should have the SHA-256 $naga_sha256"
  # Its dependencies then have the versions that it was released with.
  cp "$package/crates/naga/Cargo.lock" "$package"
  vendor_crates "$package"
  install_crate "$package" shaderlens-naga
}

need_naga() {
  once "$naga" build_naga
}
