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
  ln -sfn "$drivers" "$tools/drivers"
  ln -sfn "$root/setup/provision" "$tools/provision"
}

# build_targets TARGET...
build_targets() {
  cd "$root" || exit 3
  if [[ $(cat build/configured 2>/dev/null) != "$root $toolchain" ]]; then
    say "building shaderlens (once, 3 to 6 minutes on 2 cores)"
    rm -rf build/CMakeCache.txt build/CMakeFiles
    logged build/configure.log in_toolchain cmake --preset default
    echo "$root $toolchain" >build/configured
  fi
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
  mkdir -p build/dev
  if [[ $(cat build/dev/configured 2>/dev/null) != "$root $toolchain $checks" ]]; then
    logged build/dev/configure.log in_toolchain cmake --fresh --preset dev
    echo "$root $toolchain $checks" >build/dev/configured
  fi
  link_tools "$build/dev"
  in_toolchain cmake --build build/dev --parallel "$(nproc)" \
    --target shaderlens shaderlens-worker "$@" -- --quiet -k 0
}
