#include "features/editor/includers.hpp"

#include <algorithm>
#include <ranges>

#include "base/cancellation.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/sources/decode.hpp"
#include "features/batch/headers.hpp"

namespace shaderlens::editor {
namespace {

namespace fs = std::filesystem;

/// Windows ignores letter case, and Slang's `import a_b` finds a-b.slang.
std::string loosely(const std::string& name) {
  std::string loose = lower_case(name);
  std::ranges::replace(loose, '_', '-');
  return loose;
}

/// True paths, by their loose file names.
using FilesByName = std::multimap<std::string, std::string>;

/// The file beside `from` if there is one, and else all whose paths end in `name`.
std::vector<std::string> files_meant(const std::string& name, const fs::path& from,
                                     const FilesByName& files) {
  if (std::error_code ignored; fs::is_regular_file(from.parent_path() / name, ignored)) {
    return {true_path(from.parent_path() / name)};
  }
  const auto [first, end] = files.equal_range(loosely(fs::path(name).filename()));
  std::vector<std::string> all;
  std::vector<std::string> fitting;
  for (const auto& [key, path] : std::ranges::subrange(first, end)) {
    all.push_back(path);
    if (loosely(path).ends_with(loosely("/" / fs::path(name)))) {
      fitting.push_back(path);
    }
  }
  // Such as `res://a.glsl`, `../a.h` from an include folder, or a package of Unity's.
  return fitting.empty() && !name.starts_with('/') ? all : fitting;
}

size_t shared_depth(const fs::path& left, const fs::path& right) {
  return std::distance(left.begin(), std::ranges::mismatch(left, right).in1);
}

}  // namespace

const std::vector<std::string>& Includers::files_in(const std::string& folder) {
  const auto start = std::chrono::steady_clock::now();
  Listing& listing = listings_[folder];
  if (start >= listing.good_until) {
    listing.files = batch::list_shaders_and_headers({true_path(folder)});
    // So a huge workspace is listed seldom, and a small one whenever it is needed.
    constexpr int rest_for_each_second = 100;
    listing.good_until =
        start + (rest_for_each_second * (std::chrono::steady_clock::now() - start));
  }
  return listing.files;
}

const FileOutline& Includers::outline_of(const std::string& path, const UnsavedTexts& texts) {
  throw_if_cancelled();
  Scan& scan = scans_[path];
  if (std::string stamp = texts.stamp(path); stamp != scan.stamp) {
    scan = {std::move(stamp)};
    try {
      const auto unsaved = texts.all().find(path);
      scan.outline =
          outline_file(path, unsaved == texts.all().end() ? decode_source(read_file(path), path)
                                                          : unsaved->second);
    } catch (const Error&) {
      return scan.outline;
    }
  }
  return scan.outline;
}

void Includers::sort_by_use(const std::string& header, const std::set<std::string>& reached,
                            std::vector<std::string>& shaders) {
  std::vector<const FileOutline*> outlines;
  std::ranges::transform(reached, std::back_inserter(outlines),
                         [&](const std::string& path) { return &scans_[path].outline; });
  const std::set<std::string> leading = names_that_lead_to(scans_[header].outline, outlines);
  std::map<std::string, std::tuple<bool, bool, size_t>> ranks;
  for (const std::string& path : shaders) {
    const auto& calls = scans_[path].outline.calls;
    const bool calls_it =
        std::ranges::any_of(calls | std::views::values | std::views::join,
                            [&](const std::string& name) { return leading.contains(name); });
    // One with no function of its own has its entry point in a header, and may well call it.
    ranks[path] = {calls_it, calls.empty(), shared_depth(path, header)};
  }
  std::ranges::sort(shaders);
  std::ranges::stable_sort(shaders, std::greater(),
                           [&](const std::string& path) { return ranks[path]; });
}

std::vector<std::string> Includers::find(const std::string& header,
                                         const std::set<std::string>& named,
                                         const std::set<std::string>& folders,
                                         const UnsavedTexts& texts) {
  std::set<std::string> all = named;
  for (const std::string& folder : folders) {
    std::ranges::copy(files_in(folder), std::inserter(all, all.end()));
  }
  FilesByName by_name;
  std::vector<std::string> open;
  for (const std::string& path : all) {
    by_name.emplace(loosely(fs::path(path).filename()), path);
    if (!batch::is_named_as_header(path)) {
      open.push_back(path);
    }
  }
  // Only the headers that shaders lead to are read, for most of an engine's are C++.
  const std::set<std::string> shaders(open.begin(), open.end());
  std::map<std::string, std::vector<std::string>> included_by;
  while (!open.empty()) {
    const std::string path = std::move(open.back());
    open.pop_back();
    for (const std::string& name : outline_of(path, texts).includes) {
      for (const std::string& included : files_meant(name, path, by_name)) {
        if (!included_by.contains(included) && !shaders.contains(included)) {
          open.push_back(included);
        }
        included_by[included].push_back(path);
      }
    }
  }
  std::set<std::string> reached = {header};
  std::vector<std::string> found;
  for (open = {header}; !open.empty();) {
    const auto users = included_by.find(open.back());
    open.pop_back();
    if (users == included_by.end()) {
      continue;
    }
    for (const std::string& path : users->second) {
      if (reached.insert(path).second) {
        open.push_back(path);
        if (shaders.contains(path) &&
            (!included_by.contains(path) || scans_[path].outline.calls.contains("main"))) {
          found.push_back(path);
        }
      }
    }
  }
  sort_by_use(header, reached, found);
  return found;
}

}  // namespace shaderlens::editor
