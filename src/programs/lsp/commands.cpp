// The commands of `workspace/executeCommand`. docs/editors.md has their arguments.
#include <algorithm>
#include <ranges>

#include "programs/lsp/replies.hpp"
#include "programs/lsp/session.hpp"

namespace shaderlens::lsp {

void Session::run_command(const Json& id, const std::string& command, const Json& arguments) {
  if (command == card_command) {
    if (arguments.empty()) {
      offer_cards();
    } else {
      choose_card(arguments.at(0));
    }
    client_.reply(id, nullptr);
  } else if (command == shader_command) {
    await({id, command, arguments.at(0), [this, id, arguments](const OpenDocument& document) {
             if (arguments.size() > 1) {
               choose_shader(document.uri, arguments.at(1));
             } else {
               offer_shaders(document);
             }
             client_.reply(id, nullptr);
           }});
  } else if (command == explore_command || command == tune_command) {
    await({id, command, arguments.at(0),
           [this, id, command, arguments](const OpenDocument& document) {
             const unsigned line = arguments.size() > 1 ? line_at({{"line", arguments.at(1)}}) : 1;
             const EntryView* entry =
                 entry_at(*document.view, line,
                          arguments.size() > 2 ? arguments.at(2).get<std::string>() : "");
             if (entry == nullptr) {
               throw Error(Status::InputFailed, "this file is part of no shader that compiles");
             }
             if (command == explore_command) {
               explorers_.open(id, document, *entry, line);
             } else {
               search_from(id, document, *entry);
             }
           }});
  } else {
    client_.refuse(id, Fault::InvalidParameters, "shaderlens has no command " + command);
  }
}

void Session::choose_card(const std::string& name) {
  scheduler_.choose_card(name.empty() ? "" : find_card(name).name);
  search_.abandon();
  for (OpenDocument& document : std::views::values(documents_.by_uri)) {
    document.patches.clear();
  }
}

void Session::offer_cards() {
  const std::vector<Card> all = cards();
  std::vector<std::string> titles = {"The first card of each shader's settings"};
  std::ranges::transform(all, std::back_inserter(titles), &Card::title);
  client_.offer("Show times on which card?", titles,
                [this, all](size_t index) { choose_card(index == 0 ? "" : all[index - 1].name); });
}

void Session::choose_shader(const std::string& uri, const std::string& name) {
  const auto found = documents_.by_uri.find(uri);
  if (found == documents_.by_uri.end() || !found->second.view ||
      std::ranges::count(found->second.view->shaders, name) == 0) {
    throw Error(Status::WrongUsage, "this file is part of no shader `" + name + "`");
  }
  OpenDocument& document = found->second;
  document.shader = name;
  document.patches.clear();
  search_.abandon(document.path);
  scheduler_.note_edit(document.path);
}

void Session::offer_shaders(const OpenDocument& document) {
  const std::vector<std::string>& names = document.view->shaders;
  if (names.empty()) {
    throw Error(Status::InputFailed,
                "no shader of the workspace includes this file; open one that does");
  }
  client_.offer(
      "Show times within which shader?", names,
      [this, uri = document.uri, names](size_t index) { choose_shader(uri, names[index]); });
}

void Session::search_from(const Json& id, const OpenDocument& document, const EntryView& entry) {
  if (!can_tune(entry)) {
    throw Error(Status::WrongUsage, "only the last stage of a pipeline can be tuned");
  }
  search_.start(id, document.view, entry, [this, uri = document.uri](std::vector<Patch> patches) {
    if (const auto found = documents_.by_uri.find(uri);
        found != documents_.by_uri.end() && found->second.view) {
      found->second.patches = std::move(patches);
      publisher_.update(documents_, client_);
    }
  });
}

}  // namespace shaderlens::lsp
