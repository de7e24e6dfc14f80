# shellcheck shell=bash
# Builds shaderlens in the checkout's build folder, laid out as an installation would be.

build=$root/build

# link_tools BUILD_FOLDER
link_tools() {
  local tools=$1/libexec/shaderlens
  mkdir -p "$tools"
  ln -sfn "$toolchain/bin/glslang" "$tools/glslang"
  ln -sfn "$slang" "$tools/slang"
  ln -sfn "$dxc" "$tools/dxc"
  ln -sfn "$pages" "$tools/pages"
  ln -sfn "$lavapipe" "$tools/lavapipe"
  ln -sfn "$translator" "$tools/translator"
  ln -sfn "$naga" "$tools/naga"
  ln -sfn "$pictures" "$tools/pictures"
  ln -sfn "$drivers" "$tools/drivers"
  ln -sfn "$root/setup/provision" "$tools/provision"
}

# configure FOLDER ENVIRONMENTS CMAKE_ARGUMENT...: starts that build folder anew, unless it is of this
# checkout and these environments.
configure() {
  local stamp="$root $2"
  [[ $(cat "$1/configured" 2>/dev/null) != "$stamp" ]] || return 0
  [[ $1 != build ]] || say "building shaderlens (once, 3 to 6 minutes on 2 cores)"
  mkdir -p "$1"
  logged "$1/configure.log" in_toolchain cmake --fresh -B "$1" "${@:3}"
  echo "$stamp" >"$1/configured"
}

# build_targets TARGET...
build_targets() {
  cd "$root" || exit 3
  configure build "$toolchain" --preset default
  rm -f build/up-to-date
  # Dated from before the build, so that a file edited during it counts as newer.
  echo "$cache" >build/building
  logged build/build.log in_toolchain cmake --build build --parallel "$(nproc)" --target "$@"
  link_tools "$build"
  mv build/building build/up-to-date
}

# need_product [TARGET...]
need_product() {
  need_slang
  # Once they are there, they must keep up with the program that talks to them.
  [[ ! -e $build/libexec/shaderlens/libshaderlens-layer.so ]] || set -- shaderlens-layer "$@"
  [[ ! -e $build/libexec/shaderlens/shaderlens-runner ]] || set -- shaderlens-runner "$@"
  locked "$build/product" build_targets shaderlens shaderlens-worker "$@"
}

# build_development [TARGET...]: the preset `dev`, which shows the compiler's messages as they come.
build_development() {
  cd "$root" || exit 3
  configure build/dev "$toolchain $checks" --preset dev
  link_tools "$build/dev"
  in_toolchain cmake --build build/dev --parallel "$(nproc)" \
    --target shaderlens shaderlens-worker hand-over "$@" -- --quiet -k 0
}
