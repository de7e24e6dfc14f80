# shellcheck shell=bash
# All that the tests and the linters need.

need_test_programs() {
  need_checks
  need_generators
  need_pages
  need_page_checks
  need_editor_checks
  need_lavapipe
  need_capture_checks
  need_nanobind
  need_translator
  need_naga
  need_pictures
  need_product unit-tests shaderlens-runner counter-layer shaderlens-layer queues-layer \
    test-application hand-over
}

# The programs' set-up has long steps that use one core or only wait, and the drivers' build fills
# those gaps. At equal priority both would be slower by a tenth, since they would share the caches.
need_tests() {
  local driver programs log=$build/set-up.log status=0
  mkdir -p "$build"
  need_mesa_tools
  need_test_programs >"$log" 2>&1 &
  programs=$!
  for driver in radv turnip panvk anv nvk; do
    nice -n 19 "$root/setup/provision" "$driver"
  done
  wait "$programs" || status=$?
  cat "$log" >&2
  return "$status"
}
