// The answers to the requests about one document, from its fresh view.
#pragma once

#include "programs/lsp/documents.hpp"

namespace shaderlens::lsp {

constexpr const char* explore_command = "shaderlens.explore";
constexpr const char* tune_command = "shaderlens.tune";
constexpr const char* card_command = "shaderlens.chooseCard";
constexpr const char* shader_command = "shaderlens.chooseShader";

struct Question {
  const Json& parameters;
  const OpenDocument& document;
  const Documents& documents;
  const Client& client;
};

struct Method {
  std::string_view name;
  Json (*answer)(const Question&);
  /// It waits for the saved files' times and the other cards'.
  bool needs_complete_view = false;
  /// An editor joins its answer with those of other servers, so it must not wait long.
  bool is_shared = false;
};

/// Null if there is none of that name.
const Method* find_method(std::string_view name);

/// From 1.
unsigned line_at(const Json& position);

/// The patches of the last search; and if the user has asked for the list, the commands.
Json code_actions(const Question& question);

}  // namespace shaderlens::lsp
