// Which shaders may include a header. It goes by the names in their directives, since finding what
// each shader of an engine really includes would take minutes.
#pragma once

#include <chrono>
#include <set>

#include "features/editor/stamps.hpp"

namespace shaderlens::editor {

class Includers {
 public:
  /// The shaders among `named` and within `folders` whose includes lead to it, the nearest first.
  /// Throws Error if the work is cancelled.
  std::vector<std::string> find(const std::string& header, const std::set<std::string>& named,
                                const std::set<std::string>& folders, const UnsavedTexts& texts);

 private:
  struct Scan {
    std::string stamp;
    /// Of the files that it includes or imports, as they are written.
    std::vector<std::string> names;
    bool mentions_main = false;
  };

  struct Listing {
    std::vector<std::string> files;
    std::chrono::steady_clock::time_point good_until;
  };

  const std::vector<std::string>& files_in(const std::string& folder);
  const Scan& scan_of(const std::string& path, const UnsavedTexts& texts);

  std::map<std::string, Listing> listings_;
  std::map<std::string, Scan> scans_;
};

}  // namespace shaderlens::editor
