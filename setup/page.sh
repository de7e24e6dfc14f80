# shellcheck shell=bash
# Builds the browser pages of ui/, and sets up what checks them.

node=$cache/node-$(key setup/node.yml)

page_inputs=(.npmrc package.json package-lock.json tsconfig.json build.js src)
mapfile -t page_sources < <(
  cd "$root" && find "${page_inputs[@]/#/ui/}" -type f | LC_ALL=C sort
)
pages=$cache/pages-$(key "${page_sources[@]}")

need_node() {
  once "$node" create_environment "$node" setup/node.yml
}

# npm_in FOLDER ARGUMENT...
npm_in() {
  local folder=$1
  shift
  (cd "$folder" && PATH=$node/bin:$PATH npm_config_update_notifier=false npm "$@")
}

build_pages() {
  local work=$pages/work
  say "building the explorer's page (once, about 20 seconds)"
  rm -rf "$pages"
  mkdir -p "$work"
  (cd "$root/ui" && cp -R "${page_inputs[@]}" "$work")
  logged "$pages.log" npm_in "$work" ci --omit=dev --ignore-scripts --prefer-offline
  SHADERLENS_PAGES=$pages logged "$pages.log" npm_in "$work" run build
  rm -rf "$work"
}

need_pages() {
  [[ -e $pages/.complete ]] || need_node
  once "$pages" build_pages
}

# install_checks_of FOLDER
install_checks_of() {
  local stamp=$root/$1/node_modules/.installed wanted
  wanted=$(key "$1/package-lock.json" setup/node.yml)
  [[ $(cat "$stamp" 2>/dev/null) != "$wanted" ]] || return 0
  say "installing the test runner and linters of $1/"
  logged "$cache/page-checks.log" \
    npm_in "$root/$1" ci --include=dev --ignore-scripts --prefer-offline
  echo "$wanted" >"$stamp"
}

need_chromium() {
  if [[ -n ${SHADERLENS_CHROMIUM:-} ]]; then
    [[ -x $SHADERLENS_CHROMIUM ]] || fail "SHADERLENS_CHROMIUM does not name a program"
    return 0
  fi
  ! command -v chromium-headless-shell chromium chromium-browser google-chrome >/dev/null ||
    return 0
  if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
    fail "the page's tests need Chromium: put it on PATH, or name it in SHADERLENS_CHROMIUM"
  fi
  say "installing Chromium with apt-get"
  logged "$cache/chromium.log" apt-get update
  DEBIAN_FRONTEND=noninteractive logged "$cache/chromium.log" \
    apt-get install --yes --no-install-recommends \
    chromium-headless-shell fonts-dejavu-core fonts-liberation
}

need_page_checks() {
  need_node
  locked "$cache/page-checks" install_checks_of ui
  need_chromium
}
