// The one search for faster edits that may run at a time. It runs shaders, so only the user starts
// it.
#pragma once

#include "programs/lsp/documents.hpp"
#include "programs/lsp/task.hpp"

namespace shaderlens::lsp {

class Search {
 public:
  Search(Client& client, Events& events) : client_(client), events_(events) {}

  /// It answers the request `id` when it ends, after it has called `take`. `entry` is one of the
  /// view's. Throws Error if another search is running.
  void start(const Json& id, const std::shared_ptr<const FileView>& view, const EntryView& entry,
             const std::function<void(std::vector<Patch>)>& take);

  /// Ends it with what it has, if that is its request's id or its progress token.
  void finish_early(const Json& id_or_token);

  /// Ends it with nothing, if it is about that file. It is about any, if the path is empty.
  void abandon(const std::string& path = {});

  [[nodiscard]] bool is_running() const { return task_.is_running(); }

 private:
  void report(const Json& progress) const;

  Client& client_;
  Events& events_;
  Json id_;
  std::string token_;
  unsigned count_ = 0;
  std::shared_ptr<const FileView> view_;
  bool is_abandoned_ = false;
  bool shows_progress_ = false;
  Task task_{events_};
};

}  // namespace shaderlens::lsp
