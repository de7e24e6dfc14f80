#include "programs/lsp/replies.hpp"

#include <algorithm>

namespace shaderlens::lsp {
namespace {

Json inlay_hints(const Question& question) {
  const Json& range = question.parameters.at("range");
  const FileView& view = *question.document.view;
  // Such a client keeps its hints after a change of card.
  const bool names_card =
      view.cards.size() > 1 && !question.client.can("/workspace/inlayHint/refreshSupport");
  Json hints = Json::array();
  for (const LineHint& hint : view.hints) {
    if (hint.line >= line_at(range.at("start")) && hint.line <= line_at(range.at("end"))) {
      hints.push_back({{"position", question.document.text.end_of(hint.line)},
                       {"label", hint.text + (names_card ? " on " + view.cards.front().title : "")},
                       {"paddingLeft", true}});
    }
  }
  return hints;
}

Json command_of_lens(const Lens& lens, const std::string& uri) {
  Json command = {{"title", lens.title}};
  if (lens.action == Lens::Action::Explore) {
    command.update(
        {{"command", explore_command}, {"arguments", {uri, lens.line - 1, lens.subject}}});
  } else if (lens.action == Lens::Action::ChooseCard) {
    command.update({{"command", card_command}, {"arguments", Json::array({lens.subject})}});
  } else {
    command.update({{"command", shader_command}, {"arguments", Json::array({uri})}});
  }
  return command;
}

Json code_lenses(const Question& question) {
  const OpenDocument& document = question.document;
  Json lenses = Json::array();
  for (const Lens& lens : document.view->lenses) {
    lenses.push_back({{"range", document.text.range_at(lens.line)},
                      {"command", command_of_lens(lens, document.uri)}});
  }
  return lenses;
}

Json hover_reply(const Question& question) {
  const bool is_markdown = question.client.takes_markdown;
  const unsigned line = line_at(question.parameters.at("position"));
  const std::string text = describe_line(*question.document.view, line, is_markdown);
  if (text.empty()) {
    return nullptr;
  }
  return {{"contents", {{"kind", is_markdown ? "markdown" : "plaintext"}, {"value", text}}}};
}

Json costs_reply(const Question& question) {
  const FileView& view = *question.document.view;
  Json reply = {{"version", question.document.version},
                {"shader", view.shader},
                {"shaders", view.shaders},
                {"cards", Json::array()},
                {"entries", Json::array()},
                {"lines", Json::array()}};
  for (const Card& card : view.cards) {
    reply["cards"].push_back({{"name", card.name}, {"title", card.title}});
  }
  for (const EntryView& entry : view.entries) {
    if (entry.shader != nullptr) {
      const Estimate& estimate = entry.shader->estimate;
      reply["entries"].push_back({{"name", entry.name},
                                  {"line", entry.line - 1},
                                  {"microseconds", estimate.microseconds},
                                  {"time", describe_time(estimate.microseconds)},
                                  {"limiter", estimate.limiter}});
    }
  }
  for (const LineHint& hint : view.hints) {
    reply["lines"].push_back(
        {{"line", hint.line - 1}, {"share", hint.share}, {"inclusive", hint.inclusive}});
  }
  return reply;
}

Json machine_code_reply(const Question& question) {
  const EntryView* entry =
      entry_at(*question.document.view, line_at(question.parameters.at("position")),
               question.parameters.value("entry", ""));
  if (entry == nullptr) {
    return nullptr;
  }
  Json reply = {{"entry", entry->name}, {"files", Json::array()}, {"rows", Json::array()}};
  std::map<std::string, size_t> files;
  for (const CodeRow& row : machine_code_of(*entry)) {
    Json places = Json::array();
    for (const Location& place : row.places) {
      const auto [file, is_new] = files.try_emplace(place.file, files.size());
      if (is_new) {
        reply["files"].push_back(question.documents.uri_at(place.file));
      }
      places.push_back({{"file", file->second}, {"line", place.line - 1}});
    }
    reply["rows"].push_back({{"text", row.text}, {"places", std::move(places)}});
  }
  return reply;
}

}  // namespace

unsigned line_at(const Json& position) {
  constexpr unsigned last = INT32_MAX;
  return std::min(position.at("line").get<unsigned>(), last) + 1;
}

const Method* find_method(std::string_view name) {
  static constexpr std::array<Method, 6> methods = {{
      {"textDocument/inlayHint", inlay_hints},
      {"textDocument/codeLens", code_lenses, true},
      {"textDocument/hover", hover_reply, false, true},
      {"textDocument/codeAction", code_actions, false, true},
      {"shaderlens/costs", costs_reply},
      {"shaderlens/machineCode", machine_code_reply},
  }};
  const auto* found = std::ranges::find(methods, name, &Method::name);
  return found == methods.end() ? nullptr : found;
}

}  // namespace shaderlens::lsp
