# shellcheck shell=bash
# Builds the library again with ASan and UBSan: in build/sanitized for the tests, and in
# build/fuzzer with libFuzzer's coverage too, which would slow the tests down. The worker stays as
# it is, since its drivers are not instrumented.

# build_sanitized FOLDER FLAGS TARGET...
build_sanitized() {
  local folder=build/$1
  cd "$root" || exit 3
  say "building shaderlens with sanitizers"
  configure "$folder" "$toolchain $checks" --preset dev -DCMAKE_UNITY_BUILD=ON \
    "-DCMAKE_CXX_FLAGS_DEBUG=-w -g1 -fsanitize=address,undefined $2 -fno-sanitize-recover=all"
  logged "$folder.log" in_toolchain cmake --build "$folder" --parallel "$(nproc)" --target "${@:3}"
  rm -rf "$folder/libexec"
  ln -s ../libexec "$folder/libexec"
}

# need_sanitized FOLDER FLAGS TARGET...
need_sanitized() {
  need_toolchain
  need_product
  need_checks
  locked "$build/$1" build_sanitized "$@"
}
