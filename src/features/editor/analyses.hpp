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
