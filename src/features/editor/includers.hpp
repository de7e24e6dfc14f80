// Which shaders may include a header. It goes by the names in their directives, since finding what
// each shader of an engine really includes would take minutes.
#pragma once

#include <chrono>
#include <set>

#include "features/editor/outline.hpp"
#include "features/editor/stamps.hpp"

namespace shaderlens::editor {

class Includers {
 public:
  /// The shaders among `named` and within `folders` whose includes lead to it. Those that seem to
  /// call its functions come first, and then the nearest.
  /// Throws Error if the work is cancelled.
  std::vector<std::string> find(const std::string& header, const std::set<std::string>& named,
                                const std::set<std::string>& folders, const UnsavedTexts& texts);

 private:
  struct Scan {
    std::string stamp;
    FileOutline outline;
  };

  struct Listing {
    std::vector<std::string> files;
    std::chrono::steady_clock::time_point good_until;
  };

  const std::vector<std::string>& files_in(const std::string& folder);
  const FileOutline& outline_of(const std::string& path, const UnsavedTexts& texts);
  /// `reached` has all the files whose includes lead to the header.
  void sort_by_use(const std::string& header, const std::set<std::string>& reached,
                   std::vector<std::string>& shaders);

  std::map<std::string, Listing> listings_;
  std::map<std::string, Scan> scans_;
};

}  // namespace shaderlens::editor
