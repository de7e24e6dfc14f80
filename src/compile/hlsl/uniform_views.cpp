#include "compile/hlsl/uniform_views.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace shaderlens::hlsl {
namespace {

struct UniformView {
  /// The word after its declaration.
  size_t end = 0;
  std::set<std::string_view> uniforms;
};

std::string_view text_of_word(const Words& words, size_t at) {
  return at < words.size() ? words[at].text : "";
}

/// Nothing unless one is declared at `at`, and each of its values is a name that starts with its
/// own.
std::optional<std::pair<std::string_view, UniformView>> uniform_view_at(const Words& words,
                                                                        size_t at) {
  for (const std::string_view word : {"static", "const", "struct"}) {
    if (text_of_word(words, at++) != word) {
      return std::nullopt;
    }
  }
  if (text_of_word(words, at) != "{") {
    return std::nullopt;
  }
  at = after_brackets(words, at);
  const std::string_view name = text_of_word(words, at);
  if (text_of_word(words, at + 1) != "=") {
    return std::nullopt;
  }
  UniformView view;
  for (at += 2; text_of_word(words, at) != ";"; ++at) {
    const std::string_view text = text_of_word(words, at);
    if (text.starts_with(name) && text.substr(name.size()).starts_with('_')) {
      view.uniforms.insert(text);
    } else if (text != "{" && text != "}" && text != ",") {
      return std::nullopt;
    }
  }
  view.end = at + 1;
  return std::pair(name, std::move(view));
}

/// The uniform that the members after the view's name at `at` lead to, and the last of them.
std::optional<std::pair<std::string_view, size_t>> uniform_at(const Words& words, size_t at,
                                                              const UniformView& view) {
  std::string name(words[at].text);
  while (text_of_word(words, at + 1) == ".") {
    at += 2;
    name.append("_").append(text_of_word(words, at));
    if (const auto found = view.uniforms.find(name); found != view.uniforms.end()) {
      return std::pair(*found, at);
    }
  }
  return std::nullopt;
}

}  // namespace

void replace_uniform_views(Words& words) {
  std::map<std::string_view, UniformView> views;
  Words result;
  for (size_t at = 0; at < words.size(); ++at) {
    if (auto declared = uniform_view_at(words, at)) {
      at = declared->second.end - 1;
      views.insert(*std::move(declared));
      continue;
    }
    const bool is_member = !result.empty() && result.back().text == ".";
    const auto view = is_member ? views.end() : views.find(words[at].text);
    result.push_back(words[at]);
    if (const auto uniform =
            view == views.end() ? std::nullopt : uniform_at(words, at, view->second)) {
      std::tie(result.back().text, at) = *uniform;
    }
  }
  words = std::move(result);
}

}  // namespace shaderlens::hlsl
