// The projects and manifests that say how a file is compiled. Either is a home of that file.
#pragma once

#include "features/batch/plan.hpp"
#include "features/editor/analyses.hpp"

namespace shaderlens::editor {

/// A pipeline, or a file with all its entry points, in all the permutations of its group.
struct Host {
  std::shared_ptr<const batch::Group> group;
  /// Among the group's paths, if it has any.
  size_t index = 0;
  /// Empty if no settings reach it.
  std::string home;
  /// Its home names it. Otherwise it has only what that sets for all its shaders.
  bool is_listed = false;
};

struct Home {
  std::string path;
  /// Of its own file, and of those of the projects that it names.
  Stamps stamps;
  /// By the true path of each of their inputs.
  std::multimap<std::string, Host> hosts;
  /// For a manifest, what it sets for all its shaders.
  std::optional<Settings> shared;
  /// Why it cannot be read, if it cannot.
  std::optional<Error> failure;
};

using HomeList = std::vector<std::shared_ptr<const Home>>;

class Homes {
 public:
  /// Throws Error if one of the options' settings files is bad.
  explicit Homes(AnnotatorOptions options);

  /// Those of the options, and then those in the file's folder and above it, the nearest first. A
  /// home is the same object for as long as it is unchanged.
  HomeList homes_of(const std::string& path);

  /// Those of the nearest home that names the file, or else the file alone. Throws the failure of a
  /// home that comes before any that names it. `folders` are those of the workspace.
  std::vector<Host> hosts_of(const std::string& path, const std::vector<std::string>& folders);

  /// Has each home read again, for a pattern may fit new files.
  void forget() { homes_.clear(); }

 private:
  /// The files of a folder that may be homes.
  struct Listing {
    std::string stamp;
    std::vector<std::string> paths;
  };

  const std::vector<std::string>& candidates_in(const std::filesystem::path& folder);
  bool is_home(const std::string& path);
  std::shared_ptr<const Home> home_at(const std::string& path);

  AnnotatorOptions options_;
  std::map<std::string, Listing> listings_;
  /// With the stamp that the answer is for.
  std::map<std::string, std::pair<std::string, bool>> verdicts_;
  std::map<std::string, std::shared_ptr<const Home>> homes_;
};

}  // namespace shaderlens::editor
