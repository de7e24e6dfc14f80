#include "features/editor/homes.hpp"

#include <algorithm>
#include <ranges>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/sources/decode.hpp"
#include "features/project/layout.hpp"
#include "model/settings.hpp"

namespace shaderlens::editor {
namespace {

namespace fs = std::filesystem;

/// A larger file is some other program's data, and reading it would hold up the first hints.
constexpr size_t largest_manifest = size_t{16} << 20;

bool lists_shaders(const std::string& key, const Json& value) {
  return lower_case(key).starts_with("shad") && value.is_structured() &&
         (value.contains("file") || std::ranges::any_of(value, [](const Json& entry) {
            return entry.contains("file") || entry.contains("stages");
          }));
}

/// Other programs have files with a list of `shaders` too. One of ours with a mistake must still
/// count, or its shaders would be timed without their settings.
bool reads_as_manifest(const std::string& path) {
  static const std::set<std::string> settings = {"targets", "include_folders", "workload"};
  const bool has_usual_name = lower_case(fs::path(path).filename().native()) == "shaders.toml";
  std::string text;
  try {
    text = decode_text(read_file(path, largest_manifest));
    if (!has_usual_name && lower_case(text).find("shad") == std::string::npos) {
      return false;
    }
    const Json root = parse_document(text, path).root;
    return root.is_object() &&
           std::ranges::any_of(root.get_ref<const Json::object_t&>(), [&](const auto& field) {
             return lists_shaders(field.first, field.second) ||
                    (has_usual_name && settings.contains(field.first));
           });
  } catch (const Error&) {
    const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
    return has_usual_name || has("[[shaders]") || (has("\"shaders\"") && has("\"file\""));
  }
}

void add_group(batch::Group group, Home& home) {
  const auto shared = std::make_shared<const batch::Group>(std::move(group));
  for (size_t index = 0; index < shared->paths.size(); ++index) {
    home.hosts.emplace(true_path(shared->paths[index]), Host{shared, index, home.path, true});
  }
  std::set<std::string> inputs;
  for (const Input& input : shared->request.inputs) {
    if (shared->paths.empty() && inputs.insert(true_path(input.path)).second) {
      home.hosts.emplace(true_path(input.path), Host{shared, 0, home.path, true});
    }
  }
}

/// A group for each revision, the current one first. What `base` has set comes before the project.
void add_project(const std::string& path, const batch::Group& base, Home& home) {
  const std::string file = fs::is_directory(path) ? fs::path(path) / manifest_name : fs::path(path);
  home.stamps[file] = disk_stamp(file);
  Project project = open_project(path);
  std::ranges::stable_partition(project.revisions,
                                [&](const Revision& each) { return each.name == project.current; });
  for (const Revision& revision : project.revisions) {
    batch::Group group{base.label.empty() ? revision.name : base.label, base.request, base.matrix};
    Request& request = group.request;
    add_revision(project, revision, request);
    request.texts.clear();
    request.targets = base.request.targets.empty() ? request.targets : base.request.targets;
    request.saved_profile = revision.measurement;
    add_group(std::move(group), home);
  }
}

void add_manifest(const std::string& path, const Request& given, Home& home) {
  batch::ManifestContents contents = batch::read_manifest(path, {.request = given});
  home.shared = std::move(contents.shared);
  for (batch::Group& group : contents.groups) {
    const bool had_paths = !group.paths.empty();
    const auto projects = std::ranges::stable_partition(group.paths, std::not_fn(is_project));
    for (const std::string& project : projects) {
      add_project(project, group, home);
    }
    group.paths.erase(projects.begin(), projects.end());
    if (!had_paths || !group.paths.empty()) {
      add_group(std::move(group), home);
    }
  }
}

Home read_home(const std::string& path, const Request& given) {
  Home home{path, {{path, disk_stamp(path)}}};
  try {
    if (is_project(path)) {
      add_project(path, {.request = given}, home);
    } else {
      add_manifest(path, given, home);
    }
  } catch (const Error& error) {
    home.failure = error;
  } catch (const fs::filesystem_error& error) {
    home.failure = Error(Status::InputFailed, error.what(), path);
  }
  return home;
}

/// A manifest above a workspace may be that of some other work altogether.
bool concerns_folder(const Home& home, const std::string& folder) {
  const std::string start = fs::path(true_path(folder)) / "";
  const auto first = home.hosts.lower_bound(start);
  return is_within(home.path, folder) ||
         (first != home.hosts.end() && first->first.starts_with(start));
}

}  // namespace

Homes::Homes(AnnotatorOptions options) : options_(std::move(options)) {
  for (std::string& path : options_.settings_files) {
    path = true_path(fs::is_directory(path) ? fs::path(path) / manifest_name : fs::path(path));
    if (const std::optional<Error> failure = home_at(path)->failure) {
      throw Error(failure->status(), failure->diagnostics());
    }
  }
}

const std::vector<std::string>& Homes::candidates_in(const fs::path& folder) {
  Listing& listing = listings_[folder];
  if (std::string stamp = disk_stamp(folder, true); stamp != listing.stamp) {
    listing = {std::move(stamp)};
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string extension = extension_of(entry->path());
      if (std::error_code ignored;
          (extension == "toml" || extension == "json") && entry->is_regular_file(ignored)) {
        listing.paths.push_back(entry->path());
      }
    }
    std::ranges::sort(listing.paths);
    std::ranges::stable_partition(listing.paths, is_project);
  }
  return listing.paths;
}

bool Homes::is_home(const std::string& path) {
  auto& [stamp, verdict] = verdicts_[path];
  if (std::string now = disk_stamp(path); now != stamp) {
    stamp = std::move(now);
    verdict = is_project(path) || reads_as_manifest(path);
  }
  return verdict;
}

std::shared_ptr<const Home> Homes::home_at(const std::string& path) {
  std::shared_ptr<const Home>& home = homes_[path];
  if (!home || have_changed(home->stamps, {})) {
    home = std::make_shared<const Home>(read_home(path, options_.given));
  }
  return home;
}

HomeList Homes::homes_of(const std::string& path) {
  HomeList found;
  for (const std::string& named : options_.settings_files) {
    found.push_back(home_at(named));
  }
  for (fs::path folder = path; folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const std::string& candidate : candidates_in(folder)) {
      if (is_home(candidate)) {
        found.push_back(home_at(candidate));
      }
    }
  }
  return found;
}

std::vector<Host> Homes::hosts_of(const std::string& path,
                                  const std::vector<std::string>& folders) {
  const HomeList homes = homes_of(path);
  const std::string real = true_path(path);
  for (const std::shared_ptr<const Home>& home : homes) {
    if (home->failure) {
      throw Error(home->failure->status(), home->failure->diagnostics());
    }
    if (const auto [first, end] = home->hosts.equal_range(real); first != end) {
      const auto hosts = std::ranges::subrange(first, end) | std::views::values;
      return {hosts.begin(), hosts.end()};
    }
  }
  batch::Group alone{.request = options_.given, .paths = {path}};
  alone.request.inputs.assign(1, {});
  const auto top =
      std::ranges::find_if(folders, [&](const auto& each) { return is_within(path, each); });
  const auto nearest = std::ranges::find_if(homes, [&](const auto& home) {
    return home->shared && (top == folders.end() || concerns_folder(*home, *top) ||
                            std::ranges::count(options_.settings_files, home->path) != 0);
  });
  if (nearest != homes.end()) {
    set_settings(
        merge_settings(settings_of(options_.given), (*nearest)->shared.value_or(Settings())),
        alone.request);
  }
  return {{std::make_shared<const batch::Group>(std::move(alone)), 0,
           nearest == homes.end() ? "" : (*nearest)->path}};
}

}  // namespace shaderlens::editor
