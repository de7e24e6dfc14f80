#include "programs/lsp/search.hpp"

#include <fmt/format.h>

namespace shaderlens::lsp {

void Search::report(const Json& progress) const {
  if (shows_progress_) {
    client_.notify("$/progress", {{"token", token_}, {"value", progress}});
  }
}

void Search::start(const Json& id, const std::shared_ptr<const FileView>& view,
                   const EntryView& entry, const std::function<void(std::vector<Patch>)>& take) {
  if (is_running()) {
    throw Error(Status::WrongUsage, "a search for faster edits is running already");
  }
  id_ = id;
  token_ = fmt::format("shaderlens-search-{}", ++count_);
  view_ = view;
  is_abandoned_ = false;
  if (client_.can("/window/workDoneProgress")) {
    client_.ask("window/workDoneProgress/create", {{"token", token_}},
                [this, token = token_](const Json&) {
                  shows_progress_ = token == token_ && is_running();
                  report({{"kind", "begin"},
                          {"title", "Searching for faster edits"},
                          {"cancellable", true},
                          {"percentage", 0}});
                });
  }
  task_.start([this, view, &entry, take](const std::stop_token& stop) {
    const auto progress = [&](double share, const std::string&) {
      events_.post([this, share] {
        report({{"kind", "report"}, {"percentage", static_cast<unsigned>(100 * share)}});
      });
    };
    PatchSearch found;
    std::string failure;
    try {
      found = find_patches(*view, entry, {.progress = progress, .should_stop = [&] {
                                            return stop.stop_requested();
                                          }});
    } catch (const std::exception& error) {
      failure = error.what();
    }
    return [this, take, found, failure] {
      report({{"kind", "end"}});
      shows_progress_ = false;
      view_.reset();
      if (is_abandoned_ || !failure.empty()) {
        client_.refuse(id_, Fault::Failed,
                       is_abandoned_ ? "the search has ended, since its shader or card has changed"
                                     : "cannot search for faster edits: " + failure);
        return;
      }
      take(found.patches);
      client_.tell(Severity::Note,
                   found.summary + (found.patches.empty() ? "" : " The code actions apply them."));
      client_.reply(id_, {{"patches", found.patches.size()}, {"summary", found.summary}});
    };
  });
}

void Search::finish_early(const Json& id_or_token) {
  if (id_or_token == id_ || id_or_token == token_) {
    task_.stop();
  }
}

void Search::abandon(const std::string& path) {
  if (view_ && (path.empty() || depends_on(*view_, path))) {
    is_abandoned_ = true;
    task_.stop();
  }
}

}  // namespace shaderlens::lsp
