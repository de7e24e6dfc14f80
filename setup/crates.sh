# shellcheck shell=bash
# Builds a Rust program of ours from PACKAGE, a scratch copy within the folder that is to hold it.

# vendor_crates PACKAGE
vendor_crates() {
  logged "$(dirname "$1").log" pinned_cargo vendor --respect-source-config \
    --manifest-path "$1/Cargo.toml" "$1/crates"
}

# keep_crate_licences PACKAGE: those of the crates that are compiled in, with a list of them.
keep_crate_licences() {
  local crate licences
  licences=$(dirname "$1")/licences
  mkdir -p "$licences"
  pinned_cargo tree --quiet --manifest-path "$1/Cargo.toml" --prefix none \
    --edges normal,no-proc-macro --no-dedupe --format '{p} {l}' | tail -n +2 |
    sort --unique >"$licences/crates.txt"
  while read -r crate _; do
    find "$1/crates/$crate" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -name 'COPYRIGHT*' \) \
      -exec install -D --mode 644 --target-directory "$licences/$crate" {} +
  done <"$licences/crates.txt"
}

# install_crate PACKAGE PROGRAM: leaves the program and the licences, and removes the package.
install_crate() {
  logged "$(dirname "$1").log" pinned_cargo install --locked --no-track --path "$1" --root "$1" \
    --target-dir "$1/objects"
  mv "$1/bin/$2" "$(dirname "$1")"
  keep_crate_licences "$1"
  rm -rf "$1"
}
