// Reports, each made once for as long as someone holds it and its files stay as they were.
#pragma once

#include <mutex>

#include "features/editor/stamps.hpp"

namespace shaderlens::editor {

/// By path.
using Stamps = std::map<std::string, std::string>;

struct Analysis {
  Report report;
  /// Of the files that it read, or looked for.
  Stamps stamps;
  bool reads_unsaved_text = false;
};

using SharedAnalyses = std::vector<std::shared_ptr<const Analysis>>;

/// What an open file's last view was made from.
struct ViewGrounds {
  Stamps stamps;
  /// Of the files on disk that it was compared with.
  Stamps saved_stamps;
  /// Those of the saved files among them serve every later edit, so they outlast a failure.
  SharedAnalyses kept;
  /// Of its own entry points, when it last had any.
  std::vector<std::string> entry_names;
};

bool have_changed(const Stamps& stamps, const UnsavedTexts& texts);

/// For any number of threads.
class Analyses {
 public:
  /// The texts take the place of the request's. A failure is made again each time, since it may
  /// not recur. Throws Error only if the work is cancelled.
  std::shared_ptr<const Analysis> get(Request request, const UnsavedTexts& texts);

 private:
  std::mutex mutex_;
  /// By the hash of their requests.
  std::multimap<std::string, std::weak_ptr<const Analysis>> known_;
};

}  // namespace shaderlens::editor
