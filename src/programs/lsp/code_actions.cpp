// Every client has code actions, so they also offer all that a lens or a picker does.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "programs/lsp/diagnostics.hpp"
#include "programs/lsp/replies.hpp"

namespace shaderlens::lsp {
namespace {

constexpr int automatic_trigger = 2;
/// Of the other cards, and of the other shaders: if the client can offer the rest in a list of
/// their own, and if it cannot.
constexpr size_t few_choices = 5;
constexpr size_t many_choices = 500;

Json workspace_edit(const Patch& patch, const Question& question) {
  const bool has_versions = question.client.can("/workspace/workspaceEdit/documentChanges");
  Json edit;
  for (const EditedFile& file : patch.files) {
    const OpenDocument* open = question.documents.at_path(file.path);
    const std::string uri = question.documents.uri_at(file.path);
    const Json edits =
        question.documents.text_at(file.path, question.client.encoding).edits_to(file.after);
    if (has_versions) {
      edit["documentChanges"].push_back(
          {{"textDocument", {{"uri", uri}, {"version", open == nullptr ? Json() : open->version}}},
           {"edits", edits}});
    } else {
      edit["changes"][uri] = edits;
    }
  }
  return edit;
}

bool changes_range(const Patch& patch, const Question& question) {
  const Json& range = question.parameters.at("range");
  const auto is_in_range = [&](const LineEdit& edit) {
    return edit.first <= line_at(range.at("end")) &&
           std::max(edit.first, edit.end - 1) >= line_at(range.at("start"));
  };
  return std::ranges::any_of(patch.files, [&](const EditedFile& file) {
    return question.documents.at_path(file.path) == &question.document &&
           std::ranges::any_of(edits_between(file.before, file.after), is_in_range);
  });
}

void add_commands(const Question& question, Json& actions) {
  const auto add = [&](const std::string& title, const char* command, const Json& arguments) {
    actions.push_back(
        {{"title", title},
         {"command", {{"title", title}, {"command", command}, {"arguments", arguments}}}});
  };
  const FileView& view = *question.document.view;
  const std::string& uri = question.document.uri;
  const unsigned line = line_at(question.parameters.at("range").at("start"));
  const bool can_ask =
      question.client.capabilities.contains(Json::json_pointer("/window/showMessage"));
  const size_t most_choices = can_ask ? few_choices : many_choices;
  if (const EntryView* entry = entry_at(view, line)) {
    if (can_tune(*entry)) {
      add(fmt::format("Search for faster edits of {}", entry->name), tune_command, {uri, line - 1});
    }
    add("Open the explorer at this line", explore_command, {uri, line - 1});
  }
  for (const Card& card : view.cards | std::views::drop(1) | std::views::take(most_choices)) {
    add("Show times on " + card.title, card_command, Json::array({card.name}));
  }
  if (can_ask && !view.cards.empty()) {
    add("Choose a card...", card_command, Json::array());
  }
  if (can_ask && view.shaders.size() > most_choices + 1) {
    add("Choose the shader to show times within...", shader_command, Json::array({uri}));
  }
  auto others = view.shaders |
                std::views::filter([&](const std::string& name) { return name != view.shader; });
  for (const std::string& name : others | std::views::take(most_choices)) {
    add("Show times within " + name, shader_command, Json::array({uri, name}));
  }
}

}  // namespace

Json code_actions(const Question& question) {
  const Json context = question.parameters.value("context", Json::object());
  const Json kinds = context.value("only", Json());
  const bool is_asked_for = context.value("triggerKind", 0) != automatic_trigger;
  Json actions = Json::array();
  for (const Patch& patch : question.document.patches) {
    if ((kinds.empty() || std::ranges::count(kinds, "quickfix") != 0) &&
        (is_asked_for || changes_range(patch, question)) &&
        still_applies(patch, question.documents)) {
      actions.push_back({{"title", patch.title},
                         {"kind", "quickfix"},
                         {"edit", workspace_edit(patch, question)}});
    }
  }
  if (is_asked_for && kinds.empty()) {
    add_commands(question, actions);
  }
  return actions;
}

}  // namespace shaderlens::lsp
