# shellcheck shell=bash
# Builds the VS Code extension of vscode/, and sets up the editors that the tests use.

editors=$cache/editors-$(key setup/editors.yml)

extension_inputs=(.npmrc README.md package.json package-lock.json build.js src syntaxes)
mapfile -t extension_sources < <(
  cd "$root" && find "${extension_inputs[@]/#/vscode/}" -type f | LC_ALL=C sort
)
extension=$cache/extension-$(key "${extension_sources[@]}" LICENSE)

build_extension() {
  local work=$extension/work
  say "building the extension for VS Code (once, about 20 seconds)"
  rm -rf "$extension"
  mkdir -p "$work"
  (cd "$root/vscode" && cp -R "${extension_inputs[@]}" ../LICENSE "$work")
  logged "$extension.log" npm_in "$work" ci --omit=dev --ignore-scripts --prefer-offline
  logged "$extension.log" npm_in "$work" run build
  mv "$work/shaderlens.vsix" "$extension"
  rm -rf "$work"
}

need_extension() {
  [[ -e $extension/.complete ]] || need_node
  once "$extension" build_extension
}

need_editor_checks() {
  need_extension
  locked "$cache/page-checks" install_checks_of vscode
  once "$editors" create_environment "$editors" setup/editors.yml
}
