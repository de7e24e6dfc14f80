#include "features/editor/outline.hpp"

#include <algorithm>
#include <ranges>

#include "compile/sources/decode.hpp"
#include "compile/sources/directives.hpp"

namespace shaderlens::editor {
namespace {

std::map<std::string, std::set<std::string>> calls_in(Tokens tokens) {
  std::map<std::string, std::set<std::string>> calls;
  std::string owner;
  int depth = 0;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.in_directive) {
      continue;
    }
    const bool is_call = is_word(token) && tokens[at + 1].text == "(";
    if (token.text == "{" || token.text == "}") {
      depth = std::max(depth + (token.text == "{" ? 1 : -1), 0);
    } else if (depth == 0 && (is_call || token.text == "struct")) {
      owner = is_call ? token.text : tokens[at + 1].text;
    } else if (depth > 0) {
      std::set<std::string>& called = calls[owner];
      if (is_call) {
        called.emplace(token.text);
      }
    }
  }
  return calls;
}

}  // namespace

FileOutline outline_file(const std::string& path, const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  FileOutline outline{.calls = calls_in(tokens)};
  for (const Directive& each : find_directives(text, tokens, extension_of(path) == "slang")) {
    if (each.kind == Directive::Kind::Include || each.kind == Directive::Kind::Import) {
      outline.includes.push_back(each.name);
    }
  }
  if (mentions(tokens, {"mainImage", "mainCubemap", "mainSound"})) {
    outline.includes.push_back(std::filesystem::path(path).replace_filename("common.glsl"));
  }
  return outline;
}

std::set<std::string> names_that_lead_to(const FileOutline& header,
                                         const std::vector<const FileOutline*>& files) {
  std::multimap<std::string_view, std::string_view> callers;
  for (const FileOutline* file : files) {
    for (const auto& [caller, called] : file->calls) {
      for (const std::string& name : called) {
        callers.emplace(name, caller);
      }
    }
  }
  std::set<std::string> found;
  const auto own = std::views::keys(header.calls);
  for (std::vector<std::string_view> open(own.begin(), own.end()); !open.empty();) {
    const std::string_view name = open.back();
    open.pop_back();
    if (name != "main" && found.emplace(name).second) {
      const auto [first, end] = callers.equal_range(name);
      std::ranges::copy(std::ranges::subrange(first, end) | std::views::values,
                        std::back_inserter(open));
    }
  }
  return found;
}

}  // namespace shaderlens::editor
