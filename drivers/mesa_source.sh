# shellcheck shell=bash
# The pinned Mesa: getting it, and bringing a tree of it in line with our patches and exporters.

mesa_version=26.1.6
mesa_sha256=5296b88a0f1e012e2cb9ada150a2bbadf728ca81e5a4fb2ab43c83a4d2158606
mesa_debian_suite=trixie-backports
mesa_debian_version=$mesa_version-1~bpo13+1

mesa_tools=$cache/mesa-tools-$(key drivers/environment.yml)

need_mesa_tools() {
  once "$mesa_tools" create_environment "$mesa_tools" drivers/environment.yml
}

# mesa_from_debian FOLDER: gets the archive from this machine's own Debian mirror, with private
# package lists. The checksum vouches for it, so the suite's key is not needed.
mesa_from_debian() {
  local mirror options
  command -v apt-get >/dev/null || return 1
  # shellcheck disable=SC2016 # apt expands this.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
    return 1
  mkdir -p "$1/lists/partial"
  echo "deb-src [trusted=yes] $mirror $mesa_debian_suite main" >"$1/sources.list"
  options=(-o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache")
  (
    cd "$1" && apt-get "${options[@]}" update &&
      apt-get "${options[@]}" source --download-only "mesa=$mesa_debian_version"
  ) >"$1/apt.log" 2>&1
}

# unpack_mesa FOLDER
unpack_mesa() {
  local downloads=$1.download
  local archive=${SHADERLENS_MESA_ARCHIVE:-$downloads/mesa_$mesa_version.orig.tar.xz}
  if [[ -z ${SHADERLENS_MESA_ARCHIVE:-} ]] && ! has_checksum "$archive" "$mesa_sha256"; then
    say "getting Mesa $mesa_version (78 MB)"
    mkdir -p "$downloads"
    mesa_from_debian "$downloads" ||
      download "https://archive.mesa3d.org/mesa-$mesa_version.tar.xz" "$archive" ||
      fail "could not download Mesa $mesa_version; SHADERLENS_MESA_ARCHIVE can name a copy"
  fi
  has_checksum "$archive" "$mesa_sha256" ||
    fail "$archive is not Mesa $mesa_version: its SHA-256 should be $mesa_sha256"
  rm -rf "$1"
  mkdir -p "$1"
  PATH=$PATH:$mesa_tools/bin tar --extract --no-same-owner --strip-components 1 \
    --file "$archive" --directory "$1"
  rm -rf "$downloads"
}

# patch_mesa FOLDER: writes only the files that would change, so that an edit to a patch or an
# exporter rebuilds little. FOLDER/.originals keeps every file that a patch has ever touched.
patch_mesa() {
  local originals=$1/.originals wanted=$1/.wanted file
  mkdir -p "$originals"
  while IFS= read -r file; do
    if [[ ! -e $originals/$file ]]; then
      install -D -m 644 "$1/$file" "$originals/$file.part"
      mv "$originals/$file.part" "$originals/$file"
    fi
  done < <(sed -n 's|^+++ b/||p' "$root"/drivers/patches/*.patch)
  rm -rf "$wanted"
  cp -r "$originals" "$wanted"
  for file in "$root"/drivers/patches/*.patch; do
    in_environment "$mesa_tools" \
      patch --silent --strip 1 --fuzz 0 --directory "$wanted" <"$file" ||
      fail "$file does not apply to Mesa $mesa_version"
  done
  cp -r "$root/drivers/exporters" "$wanted/src/shaderlens"
  cp -r "$root/drivers/precompiled" "$wanted/src/shaderlens"
  while IFS= read -r file; do
    cmp --silent "$wanted/$file" "$1/$file" || install -D -m 644 "$wanted/$file" "$1/$file"
  done < <(find "$wanted" -type f -printf '%P\n')
}
