#include "features/editor/finder.hpp"

#include <algorithm>
#include <ranges>

#include "base/cancellation.hpp"
#include "compile/sources/decode.hpp"
#include "features/batch/headers.hpp"
#include "shaderlens/files.hpp"

namespace shaderlens::editor {
namespace {

/// Such a file often has a pass's entry points, and compiles only within that pass.
bool may_be_part_for_unity(const std::filesystem::path& path, const std::string& text) {
  return extension_of(path) == "hlsl" && (std::ranges::count(path, "Assets") != 0 ||
                                          text.find("\"Packages/com.") != std::string::npos ||
                                          text.find(".cginc\"") != std::string::npos);
}

bool names_entry_point(const Host& host) {
  return host.group->paths.empty() || !host.group->request.inputs.front().entry.empty();
}

/// A header need not compile alone, so a failure only gives no pipelines.
Selection try_as_shader(const std::vector<Host>& hosts, const Surroundings& around) {
  try {
    return select_own(hosts, around, false);
  } catch (const Error&) {
    throw_if_cancelled();
    return {};
  }
}

}  // namespace

std::vector<Host> PipelineFinder::find_includers(const Surroundings& around,
                                                 const HomeList& homes) {
  std::set<std::string> open;
  std::ranges::transform(std::views::keys(around.state.texts), std::inserter(open, open.end()),
                         true_path);
  std::set<std::string> named = open;
  for (const std::shared_ptr<const Home>& home : homes) {
    std::ranges::copy(std::views::keys(home->hosts), std::inserter(named, named.end()));
  }
  std::set<std::string> folders(around.state.folders.begin(), around.state.folders.end());
  if (std::ranges::none_of(folders, [&](const auto& top) { return is_within(around.path, top); })) {
    folders.insert(std::filesystem::path(around.path).parent_path());
  }
  std::vector<std::string> paths =
      includers_.find(true_path(around.path), named, folders, around.texts);
  std::ranges::stable_partition(paths, [&](const auto& path) { return open.contains(path); });
  std::vector<Host> hosts;
  std::set<std::pair<const batch::Group*, size_t>> seen;
  for (const std::string& path : paths) {
    throw_if_cancelled();
    std::ranges::copy_if(
        homes_.hosts_of(path, around.state.folders), std::back_inserter(hosts),
        [&](const Host& host) { return seen.emplace(host.group.get(), host.index).second; });
  }
  // Only their settings are sure to be right.
  std::ranges::stable_partition(hosts, &Host::is_listed);
  return hosts;
}

Selection PipelineFinder::select(const std::string& path, const EditorState& state,
                                 const UnsavedTexts& texts, Stamps& watched) {
  Known& known = known_[path];
  if (HomeList homes = homes_.homes_of(path); homes != known.homes) {
    known.homes = std::move(homes);
    known.includers.reset();
  }
  const auto chosen = state.shaders.find(path);
  const Surroundings around{path, state, texts,
                            chosen == state.shaders.end() ? known.shader : chosen->second, watched};
  const std::vector<Host> own = homes_.hosts_of(path, state.folders);
  const std::string& text = state.texts.at(path);
  if (text.find_first_not_of(" \t\n") == std::string::npos) {
    return {};
  }
  const bool is_named_as_header = batch::is_named_as_header(path);
  if (names_entry_point(own.front()) ||
      (!is_named_as_header && !may_be_part_for_unity(path, text))) {
    if (Selection found = try_as_shader(own, around); !found.pipelines.empty()) {
      return found;
    }
  }
  if (!known.includers) {
    known.includers = find_includers(around, known.homes);
  }
  if (Selection found = select_including(*known.includers, around); !found.pipelines.empty()) {
    found.is_header = true;
    known.shader = found.shader;
    return found;
  }
  Selection found = select_own(own, around, !is_named_as_header);
  return found.pipelines.empty() ? Selection{.is_header = true} : found;
}

bool PipelineFinder::has_other_settings(const std::string& path) {
  const auto stamps_of = [](const std::shared_ptr<const Home>& home) { return home->stamps; };
  return !std::ranges::equal(homes_.homes_of(path), known_[path].homes, {}, stamps_of, stamps_of);
}

void PipelineFinder::look_again(const EditorState& state) {
  homes_.forget();
  std::erase_if(known_, [&](const auto& each) { return !state.texts.contains(each.first); });
  for (Known& known : std::views::values(known_)) {
    known.includers.reset();
  }
}

}  // namespace shaderlens::editor
