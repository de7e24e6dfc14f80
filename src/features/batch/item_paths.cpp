// The paths that an item has.
#include <algorithm>

#include "features/batch/items.hpp"

namespace shaderlens::batch {
namespace {

namespace fs = std::filesystem;

/// From the name of the root that holds it, or else only its own name. A relative path stays unless
/// it goes up, and so may come down again through a home folder.
std::string shareable_path(const std::string& path, const std::vector<PatternRoot>& roots) {
  if (!path.starts_with('/') && !path.starts_with("../")) {
    return path;
  }
  for (const PatternRoot& root : roots) {
    const std::optional<fs::path> below = path_within(path, root.folder);
    if (below && root.folder.has_relative_path()) {
      return root.may_fit_whole ? root.folder.filename() / *below : *below;
    }
  }
  return fs::path(path).filename();
}

void replace_all(std::string& text, const std::string& old, const std::string& with) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
}

/// A path in a message starts after a space, quote or bracket. It ends at the next, or if it is
/// quoted at the closing quote.
std::string with_paths_changed(const std::string& message, const PathChange& change) {
  constexpr std::string_view quotes = "'\"`";
  constexpr std::string_view separators = " \t\n'\"`()<>[]=,;";
  std::string changed;
  for (size_t at = 0; at < message.size();) {
    const char before = at == 0 ? ' ' : message[at - 1];
    const size_t closing = quotes.find(before) != std::string_view::npos && message[at] == '/'
                               ? message.find(before, at)
                               : std::string::npos;
    const size_t end =
        closing != std::string::npos ? closing : message.find_first_of(separators, at);
    const std::string word = message.substr(at, std::max<size_t>(end - at, 1));
    // A lone slash is an operator, and two start a comment.
    const bool is_path = word.find('/', 2) != std::string::npos && !word.starts_with("//");
    changed += is_path ? change(word) : word;
    at += word.size();
  }
  return changed;
}

}  // namespace

void change_paths(BatchItem& item, const PathChange& change) {
  const auto apply = [&](std::string& path) { path = path.empty() ? path : change(path); };
  std::ranges::for_each(item.files, apply);
  for (Diagnostic& diagnostic : item.diagnostics) {
    apply(diagnostic.file);
  }
  for (ShaderSummary& shader : item.shaders) {
    apply(shader.file);
    for (LineSummary& line : shader.lines) {
      apply(line.file);
    }
  }
  if (item.origin) {
    apply(item.origin->manifest);
  }
}

BatchItem without_absolute_paths(BatchItem item, const std::vector<PatternRoot>& roots) {
  const PathChange change = [&](const std::string& path) { return shareable_path(path, roots); };
  for (Diagnostic& diagnostic : item.diagnostics) {
    // These are known, so spaces in them do no harm.
    std::vector<fs::path> folders = {fs::path(diagnostic.file).parent_path()};
    std::ranges::transform(roots, std::back_inserter(folders), &PatternRoot::folder);
    for (const fs::path& folder : folders) {
      if (folder.is_absolute() && folder.has_relative_path()) {
        replace_all(diagnostic.message, folder.string() + "/", "");
      }
    }
    diagnostic.message = with_paths_changed(diagnostic.message, change);
  }
  change_paths(item, change);
  return item;
}

}  // namespace shaderlens::batch
