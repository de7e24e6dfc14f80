#include "programs/cli/default_baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>
#include <set>

#include "shaderlens/check.hpp"

namespace shaderlens::cli {
namespace {

namespace fs = std::filesystem;

/// A link counts even if it leads nowhere.
bool has_entry(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

/// The baseline's shaders and manifests, and all the folders above them.
std::set<fs::path> places_in(const fs::path& baseline) {
  std::set<fs::path> places;
  const auto add = [&](fs::path place) {
    while (places.insert(place).second) {
      place = place.parent_path();
    }
  };
  for (const BatchItem& item : read_baseline(baseline)) {
    const std::string& file = item.files.front();
    add(fs::absolute(file).lexically_normal());
    // A capture's pipeline is `FILE#N`.
    add(resolved(file.substr(0, file.rfind('#'))));
    if (item.origin && !item.origin->manifest.empty()) {
      add(resolved(item.origin->manifest));
    }
  }
  return places;
}

class BaselineSearch {
 public:
  /// Empty if there is none.
  fs::path nearest_to(const BatchSource& source) {
    const fs::path path = (fs::absolute(source.path) / "").lexically_normal().parent_path();
    const fs::path start = source.kind == BatchSource::Kind::Folder ? path : path.parent_path();
    const fs::path place = source.kind == BatchSource::Kind::File ? path : start;
    for (fs::path folder = start;; folder = folder.parent_path()) {
      fs::path file = folder / default_baseline;
      if (has_entry(file) && (!fs::exists(file) || has_shaders_in(file, place))) {
        return file;
      }
      if (has_entry(folder / ".git") || !folder.has_relative_path()) {
        return {};
      }
    }
  }

 private:
  bool has_shaders_in(const fs::path& baseline, const fs::path& place) {
    const auto [known, is_new] = places_.try_emplace(baseline);
    if (is_new) {
      known->second = places_in(baseline);
    }
    return known->second.contains(place) || known->second.contains(resolved(place));
  }

  std::map<fs::path, std::set<fs::path>> places_;
};

}  // namespace

std::string find_default_baseline(const BatchScope& scope) {
  if (has_entry(default_baseline)) {
    return default_baseline;
  }
  BaselineSearch search;
  std::set<std::string> found;
  for (const BatchSource& source : scope.sources) {
    if (const fs::path file = search.nearest_to(source); !file.empty()) {
      found.insert(file.lexically_proximate(fs::current_path()));
    }
  }
  if (found.size() > 1) {
    throw Error(Status::WrongUsage,
                fmt::format("these paths have different baselines ({}); check each by itself, or "
                            "name one with --baseline",
                            fmt::join(found, ", ")));
  }
  return found.empty() ? default_baseline : *found.begin();
}

}  // namespace shaderlens::cli
