#include "programs/lsp/explorers.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>

#include "programs/cli/explore.hpp"
#include "programs/server/server.hpp"

namespace shaderlens::lsp {
namespace {

/// A page whose server has stopped keeps its edits, and reconnects when that is opened again.
constexpr size_t most_explorers = 8;

/// The line of `saved` that `line` of `text` comes from, or at which it was added.
unsigned line_as_saved(const std::string& text, const std::string& saved, unsigned line) {
  size_t moved = line;
  for (const LineEdit& edit : edits_between(text, saved)) {
    if (edit.end <= line) {
      moved = moved + edit.lines.size() - (edit.end - edit.first);
    } else if (edit.first <= line) {
      const size_t depth = line - edit.first;
      moved -= depth - std::min(depth, std::max<size_t>(edit.lines.size(), 1) - 1);
    }
  }
  return static_cast<unsigned>(moved);
}

Request request_for_page(const FileView& view, const EntryView& entry) {
  Request request = entry.request;
  request.texts.clear();
  request.targets.clear();
  std::ranges::transform(view.cards, std::back_inserter(request.targets), &Card::name);
  request.targets = cli::names_for_page(request.targets);
  return request;
}

WorkspaceOptions options_for_page(const EntryView& entry) {
  WorkspaceOptions options{.drafts_folder = cli::state_folder() / "drafts"};
  for (const std::filesystem::path file : entry.report->files_read) {
    options.folders.push_back(file.parent_path());
  }
  return options;
}

}  // namespace

struct Explorers::Explorer {
  Explorer(std::string key, Project project, const Request& request, WorkspaceOptions options)
      : subject(std::move(key)),
        workspace(std::move(project), request, {}, std::move(options)),
        server(workspace, {cli::state_folder() / "launches", subject}, 0) {}

  /// Its files and settings.
  std::string subject;
  Workspace workspace;
  server::ExplorerServer server;
};

Explorers::Explorers(Client& client, Events& events) : client_(client), task_(events) {}

Explorers::~Explorers() = default;

void Explorers::open(const Json& id, const OpenDocument& document, const EntryView& entry,
                     unsigned line) {
  if (is_starting()) {
    throw Error(Status::WrongUsage, "the explorer is starting already");
  }
  if (!std::filesystem::exists(document.path)) {
    throw Error(Status::InputFailed,
                "save the file first, since the explorer shows what is on disk");
  }
  const Text saved(read_text(document.path), client_.encoding);
  if (saved.plain() != document.text.plain()) {
    client_.tell(Severity::Note,
                 "The explorer shows the saved file, and takes your edits in when you save.");
  }
  const std::string place =
      fmt::format("#file={}&line={}&stage={}",
                  httplib::encode_uri_component(std::filesystem::canonical(document.path)),
                  line_as_saved(document.text.plain(), saved.plain(), line),
                  name_of(entry.shader->stages.back()));
  // Its page may have to be built first.
  task_.start([this, id, place, known = running_, request = request_for_page(*document.view, entry),
               options = options_for_page(entry)](const std::stop_token&) -> std::function<void()> {
    try {
      Project project = open_files(request);
      Project outline = project;
      outline.revisions.front().files.clear();
      const std::string subject = to_json(outline);
      const auto found = std::ranges::find(known, subject, &Explorer::subject);
      const auto explorer =
          found != known.end()
              ? *found
              : std::make_shared<Explorer>(subject, std::move(project), request, options);
      return [this, id, place, explorer] {
        std::erase(running_, explorer);
        running_.push_back(explorer);
        if (running_.size() > most_explorers) {
          running_.erase(running_.begin());
        }
        show(id, explorer->server.address() + place);
      };
    } catch (const std::exception& error) {
      return [this, id, failure = std::string(error.what())] {
        client_.refuse(id, Fault::Failed, "cannot open the explorer: " + failure);
      };
    }
  });
}

void Explorers::show(const Json& id, const std::string& address) {
  const auto tell_address = [this, address] {
    client_.tell(Severity::Note, "The explorer is at " + address);
  };
  if (client_.can("/window/showDocument/support")) {
    client_.ask("window/showDocument", {{"uri", address}, {"external", true}},
                [tell_address](const Json& result) {
                  if (!result.is_object() || !result.value("success", false)) {
                    tell_address();
                  }
                });
  } else if (!cli::open_browser(address)) {
    tell_address();
  }
  client_.reply(id, address);
}

}  // namespace shaderlens::lsp
