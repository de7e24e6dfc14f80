// Keeps the documents' views fresh, one at a time: first what the user waits for, then the others,
// and then a look at the disk. An edit stops whatever is under way.
#pragma once

#include "programs/lsp/documents.hpp"
#include "programs/lsp/task.hpp"

namespace shaderlens::lsp {

class Scheduler {
 public:
  struct Calls {
    /// The document has a fresh view.
    std::function<void(OpenDocument&)> on_view;
    std::function<bool(const OpenDocument&)> is_awaited;
    std::function<void(const std::string&)> warn_of_wait;
  };

  Scheduler(AnnotatorOptions options, Documents& documents, Events& events, Calls calls);

  /// The file's text is another now: it was edited, opened or closed.
  void note_edit(const std::string& path);

  void note_save() { ++state_.saves; }
  void choose_card(const std::string& name);
  void set_folders(std::vector<std::string> folders);
  [[nodiscard]] const std::vector<std::string>& folders() const { return state_.folders; }

  /// Starts what is due, and gives the time at which to call it again.
  Clock::time_point advance();

  [[nodiscard]] bool is_running() const { return task_.is_running(); }
  void stop() { task_.stop(); }

 private:
  void outdate(const std::function<bool(const OpenDocument&)>& is_outdated);
  [[nodiscard]] EditorState current_state() const;
  void start_annotating(const OpenDocument& document);
  void start_looking();

  Annotator annotator_;
  Documents& documents_;
  Events& events_;
  Calls calls_;
  /// Without what the documents have.
  EditorState state_;
  std::string last_edited_;
  /// When the other documents' turn comes, and that of the disk.
  Clock::time_point quiet_at_;
  Clock::time_point look_at_;
  Task task_{events_};
};

}  // namespace shaderlens::lsp
