// What the explorer may read and write: what was named at its launch.
#pragma once

#include <filesystem>
#include <set>

#include "shaderlens/request.hpp"

namespace shaderlens::explorer {

class Folders {
 public:
  void add(const std::filesystem::path& folder);

  /// Its include folders, and for reading alone its card files and the files of its workload.
  void add_named_by(const Request& request);

  /// Whether it is within a folder, once links are followed, and not hidden there as git's are.
  [[nodiscard]] bool has(const std::filesystem::path& path) const;

  /// Throws Error, with the way to allow it, unless it has the path.
  void require(const std::filesystem::path& path) const;

  /// Lets the request read nothing else. Throws Error if it names a folder or file elsewhere.
  void confine(Request& request) const;

  /// As Request::readable_folders.
  [[nodiscard]] std::vector<std::string> readable() const;

  /// The shaders, headers and projects in them, sorted. Past the limit, it leaves out the deepest.
  [[nodiscard]] std::vector<std::string> list() const;

 private:
  /// Without links, and none within another.
  std::set<std::filesystem::path> folders_;
  std::set<std::filesystem::path> files_;
};

/// Absolute and without links, whether or not it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace shaderlens::explorer
