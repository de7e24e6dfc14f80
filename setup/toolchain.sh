# shellcheck shell=bash
# The pinned conda-forge environments.

toolchain=$cache/toolchain-$(key environment.yml)
checks=$cache/checks-$(key setup/checks.yml)

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0

get_micromamba() {
  local folder=$cache/micromamba
  say "no conda client found; getting micromamba from $micromamba_release"
  mkdir -p "$folder"
  if ! download "$micromamba_release/micromamba-linux-64" "$folder/micromamba" ||
    ! download "$micromamba_release/micromamba-linux-64.sha256" "$folder/sha256"; then
    fail "could not download micromamba; put micromamba, mamba or conda on PATH"
  fi
  has_checksum "$folder/micromamba" "$(cut -c1-64 "$folder/sha256")" ||
    fail "the micromamba download does not have its published checksum"
  chmod +x "$folder/micromamba"
}

# create_environment FOLDER FILE
create_environment() {
  local client packages
  client=$(command -v micromamba || command -v mamba || command -v conda || true)
  if [[ -z $client ]]; then
    once "$cache/micromamba" get_micromamba
    client=$cache/micromamba/micromamba
  fi
  say "installing the packages of $2 (once, about a minute)"
  mapfile -t packages < <(sed -n 's/^  - \(.*=.*\)/\1/p' "$root/$2")
  rm -rf "$1"
  CONDA_PKGS_DIRS=${CONDA_PKGS_DIRS:-$cache/packages} logged "$1.log" \
    "$client" create --yes --prefix "$1" --override-channels --channel conda-forge "${packages[@]}"
}

need_toolchain() {
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "this needs Linux on x86-64, not $(uname -sm)"
  local glibc
  glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null || true)
  printf '%s\n' "glibc 2.34" "$glibc" | sort --version-sort --check=quiet ||
    fail "this needs glibc 2.34 or later; found ${glibc:-another C library}"
  once "$toolchain" create_environment "$toolchain" environment.yml
}

need_checks() {
  once "$checks" create_environment "$checks" setup/checks.yml
}

# in_environment FOLDER COMMAND...: runs it with those pinned tools and none of the user's build
# settings.
in_environment() {
  env -i HOME="$HOME" LANG=C.UTF-8 PATH="$1/bin:/usr/bin:/bin" TMPDIR="${TMPDIR:-/tmp}" \
    NINJA_STATUS="${NINJA_STATUS:-}" CONDA_PREFIX="$1" \
    PKG_CONFIG_LIBDIR="$1/lib/pkgconfig:$1/share/pkgconfig" "${@:2}"
}

# Paths below the working folder reach ccache as relative ones, so clones share their objects.
in_toolchain() {
  in_environment "$toolchain" SHADERLENS_CACHE="$cache" \
    CCACHE_DIR="$cache/ccache" CCACHE_BASEDIR="$PWD" CCACHE_NOHASHDIR=1 \
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime "$@"
}
