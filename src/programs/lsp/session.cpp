#include "programs/lsp/session.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "programs/lsp/replies.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::lsp {
namespace {

/// For a hover or a list of code actions.
constexpr std::chrono::seconds longest_shared_wait{3};
constexpr int whole_texts = 1;

Json server_capabilities(Encoding encoding) {
  return {
      {"positionEncoding", encoding_names.at(static_cast<size_t>(encoding))},
      {"textDocumentSync", {{"openClose", true}, {"change", whole_texts}, {"save", true}}},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"codeLensProvider", Json::object()},
      {"codeActionProvider", true},
      {"executeCommandProvider",
       {{"commands", {explore_command, tune_command, card_command, shader_command}}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
}

Json all_cards() {
  std::map<std::string, std::string> vendors;
  for (const Target& target : targets()) {
    vendors[target.name] = target.vendor + " " + target.architecture;
  }
  Json list = Json::array();
  for (const Card& card : cards()) {
    list.push_back({{"name", card.name}, {"title", card.title}, {"family", vendors[card.target]}});
  }
  return list;
}

}  // namespace

Session::Session(AnnotatorOptions options, Events& events)
    : scheduler_(std::move(options), documents_, events,
                 {[this](OpenDocument& document) { show_view(document); },
                  [this](const OpenDocument& document) { return requests_.has(document.uri); },
                  [this](const std::string& warning) {
                    if (warnings_.insert(warning).second) {
                      client_.tell(Severity::Note, warning);
                    }
                  }}),
      search_(client_, events),
      explorers_(client_, events) {}

void Session::take_message(const std::string& body) {
  const Json message = Json::parse(body, nullptr, false);
  if (!message.is_object()) {
    client_.refuse(nullptr, message.is_discarded() ? Fault::NotJson : Fault::InvalidRequest,
                   "a message must be a JSON object in UTF-8");
    return;
  }
  const Json id = message.contains("method") ? message.value("id", Json()) : Json();
  refusing_failures(client_, id, [&] {
    static const Json none;
    const Json& parameters = message.contains("params") ? message["params"] : none;
    if (!message.contains("method")) {
      client_.take_reply(message);
    } else if (id.is_null()) {
      take_notification(message["method"], parameters);
    } else {
      take_request(id, message["method"], parameters);
    }
  });
}

void Session::take_request(const Json& id, const std::string& method, const Json& parameters) {
  if (was_shut_down_ || (is_initialised_ && method == "initialize")) {
    client_.refuse(id, Fault::InvalidRequest, "it is too late for " + method);
  } else if (method == "initialize") {
    client_.reply(id, initialise(parameters));
  } else if (!is_initialised_) {
    client_.refuse(id, Fault::NotInitialised, "`initialize` must come first");
  } else if (method == "shutdown") {
    was_shut_down_ = true;
    client_.reply(id, nullptr);
  } else if (method == "shaderlens/cards") {
    client_.reply(id, all_cards());
  } else if (method == "workspace/executeCommand") {
    const Json arguments = parameters.value("arguments", Json());
    run_command(id, parameters.at("command"), arguments.is_null() ? Json::array() : arguments);
  } else if (const Method* known = find_method(method)) {
    await({id, method, parameters.at("textDocument").at("uri"),
           [this, id, parameters, known](const OpenDocument& document) {
             client_.reply(id, known->answer({parameters, document, documents_, client_}));
           },
           known->needs_complete_view,
           known->is_shared ? Clock::now() + longest_shared_wait : Clock::time_point::max()});
  } else {
    client_.refuse(id, Fault::UnknownMethod, "shaderlens has no " + method);
  }
}

void Session::take_notification(const std::string& method, const Json& parameters) {
  if (method == "exit") {
    end();
  } else if (!is_initialised_ || was_shut_down_) {
    return;
  } else if (method == "textDocument/didOpen") {
    scheduler_.note_save();
    set_text(parameters.at("textDocument"), parameters.at("textDocument").at("text"));
  } else if (method == "textDocument/didChange") {
    const Json& changes = parameters.at("contentChanges");
    const Json& last = changes.at(changes.size() - 1);
    if (last.contains("range")) {
      close(parameters.at("textDocument").at("uri"));
      client_.tell(Severity::Error,
                   "shaderlens asked for whole texts, and this editor sent a part");
    } else {
      set_text(parameters.at("textDocument"), last.at("text"));
    }
  } else if (method == "textDocument/didSave") {
    scheduler_.note_save();
    if (const auto found = documents_.by_uri.find(parameters.at("textDocument").at("uri"));
        found != documents_.by_uri.end()) {
      scheduler_.note_edit(found->second.path);
    }
  } else if (method == "textDocument/didClose") {
    close(parameters.at("textDocument").at("uri"));
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    change_folders(parameters.at("event").at("added"), parameters.at("event").at("removed"));
  } else if (method == "$/cancelRequest") {
    requests_.cancel(parameters.at("id"));
    search_.finish_early(parameters.at("id"));
  } else if (method == "window/workDoneProgress/cancel") {
    search_.finish_early(parameters.at("token"));
  }
}

Json Session::initialise(const Json& parameters) {
  client_.set_capabilities(parameters.value("capabilities", Json::object()));
  Json folders = parameters.value("workspaceFolders", Json());
  if (const Json root = parameters.value("rootUri", Json()); folders.empty() && root.is_string()) {
    folders = Json::array({Json::object({{"uri", root}})});
  }
  change_folders(folders, {});
  is_initialised_ = true;
  return {{"capabilities", server_capabilities(client_.encoding)},
          {"serverInfo", {{"name", "shaderlens"}, {"version", version()}}}};
}

void Session::change_folders(const Json& added, const Json& removed) {
  std::vector<std::string> folders = scheduler_.folders();
  for (const Json& folder : removed) {
    std::erase(folders, path_of_uri(folder.at("uri")));
  }
  for (const Json& folder : added) {
    folders.push_back(path_of_uri(folder.at("uri")));
  }
  scheduler_.set_folders(std::move(folders));
}

void Session::set_text(const Json& named, const std::string& text) {
  const std::string uri = named.at("uri");
  const std::string language = named.value("languageId", "");
  auto found = documents_.by_uri.find(uri);
  const bool is_open = found != documents_.by_uri.end();
  const std::string before =
      documents_.text_at(is_open ? found->second.path : path_of_uri(uri), client_.encoding).plain();
  if (is_open) {
    found->second.text = Text(text, client_.encoding);
  } else if (named.contains("text")) {
    found = documents_.by_uri
                .emplace(uri, OpenDocument{uri, path_of_uri(uri, language), nullptr,
                                           Text(text, client_.encoding), language_named(language)})
                .first;
  } else {
    return;
  }
  found->second.version = named.value("version", Json());
  note_edit(uri, found->second.path, before != found->second.text.plain());
}

void Session::close(const std::string& uri) {
  if (const auto closed = documents_.by_uri.extract(uri)) {
    scheduler_.note_save();
    const OpenDocument& document = closed.mapped();
    note_edit(uri, document.path,
              documents_.text_at(document.path, client_.encoding).plain() != document.text.plain());
    publisher_.update(documents_, client_);
  }
}

void Session::note_edit(const std::string& uri, const std::string& path, bool has_other_text) {
  requests_.outdate(uri);
  scheduler_.note_edit(path);
  if (!has_other_text) {
    return;
  }
  search_.abandon(path);
  for (OpenDocument& other : std::views::values(documents_.by_uri)) {
    // A patch knows only the texts that it changes.
    if (other.uri != uri && !other.patches.empty() && depends_on(*other.view, path)) {
      other.patches.clear();
    }
  }
}

void Session::await(WaitingRequest request) {
  const auto found = documents_.by_uri.find(request.uri);
  if (found == documents_.by_uri.end()) {
    client_.reply(request.id, nullptr);
    return;
  }
  requests_.add(std::move(request));
  requests_.answer(found->second);
}

void Session::show_view(OpenDocument& document) {
  const FileView& view = *document.view;
  const std::set<std::string> answered = requests_.answer(document);
  const auto refresh = [&](const std::string& what) {
    if (!answered.contains("textDocument/" + what) &&
        client_.can("/workspace/" + what + "/refreshSupport")) {
      client_.ask("workspace/" + what + "/refresh", nullptr);
    }
  };
  // A view with entry points comes twice, and the second time only its lenses are new.
  if (!view.is_complete || view.entries.empty()) {
    publisher_.update(documents_, client_, document.uri);
    refresh("inlayHint");
    if (client_.can("/experimental/shaderlens")) {
      client_.notify("shaderlens/didUpdate", {{"uri", document.uri}});
    }
  }
  if (view.is_complete) {
    publisher_.update(documents_, client_);
    // After an edit the editor asks by itself.
    if (std::exchange(document.lens_version, document.version) == document.version) {
      refresh("codeLens");
    }
  }
}

Clock::time_point Session::advance() {
  return std::min(requests_.expire(), scheduler_.advance());
}

void Session::end() {
  has_ended_ = true;
  scheduler_.stop();
  search_.abandon();
}

bool Session::is_working() const {
  return scheduler_.is_running() || search_.is_running() || explorers_.is_starting();
}

}  // namespace shaderlens::lsp
