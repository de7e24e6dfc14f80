#include "features/git/commit.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::git {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view link_mode = "120000";
constexpr std::string_view submodule_mode = "160000";

/// The path itself, or the nearest folder above it that exists.
fs::path folder_near(const fs::path& path) {
  fs::path folder = fs::weakly_canonical(fs::absolute(path));
  while (!fs::is_directory(folder)) {
    folder = folder.parent_path();
  }
  return folder;
}

/// Throws Error with `failure` and git's own first line.
std::string ask_git(const fs::path& folder, std::vector<std::string> arguments,
                    const std::string& failure) {
  arguments.insert(arguments.begin(), "git");
  const Completion completion = run({.program = "/usr/bin/env",
                                     .arguments = std::move(arguments),
                                     .folder = folder,
                                     .limits_memory = false});
  constexpr int not_found = 127;
  if (completion.exit_status == not_found) {
    throw Error(Status::ToolFailed, "git is not installed");
  }
  if (completion.exit_status != 0) {
    const std::string reason =
        completion.errors.substr(0, completion.errors.find('\n')) + completion.termination;
    throw Error(Status::InputFailed, failure + (reason.empty() ? "" : " (" + reason + ")"));
  }
  return completion.output;
}

fs::path top_around(const fs::path& near) {
  const fs::path folder = folder_near(near);
  return split_lines(ask_git(folder, {"rev-parse", "--show-toplevel"},
                             folder.string() + " is not in a git repository"))
      .at(0);
}

std::string hash_named(const std::string& name, const fs::path& top) {
  return split_lines(
             ask_git(top,
                     {"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"},
                     fmt::format("there is no commit `{}` in {}", name, top.string())))
      .at(0);
}

}  // namespace

std::vector<CommitTitle> history_from(const std::string& name, const fs::path& near,
                                      unsigned count) {
  const fs::path top = top_around(near);
  std::vector<CommitTitle> titles;
  for (const std::string& line :
       split_lines(ask_git(top,
                           {"rev-list", "--pretty=oneline", fmt::format("--max-count={}", count),
                            hash_named(name, top), "--"},
                           "cannot list the commits"))) {
    titles.push_back({line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1)});
  }
  return titles;
}

Commit::Commit(std::string name, const fs::path& near)
    : name_(std::move(name)), top_(top_around(near)) {
  std::istringstream listing(
      ask_git(top_, {"ls-tree", "-r", "-z", hash_named(name_, top_)}, "cannot list " + name_));
  Entry entry;
  for (std::string kind, path; listing >> entry.mode >> kind >> entry.object &&
                               std::getline(listing.ignore(), path, '\0');) {
    entries_.emplace(path, entry);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): a submodule lies below its repository.
std::optional<std::string> Commit::read(const fs::path& path) const {
  const fs::path whole = fs::weakly_canonical(fs::absolute(path));
  const fs::path name = whole.lexically_relative(top_);
  for (fs::path folder = name.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (const auto found = entries_.find(folder);
        found != entries_.end() && found->second.mode == submodule_mode) {
      return Commit(found->second.object, top_ / folder).read(whole);
    }
  }
  const auto found = entries_.find(name);
  if (found == entries_.end() || found->second.mode == link_mode) {
    return std::nullopt;
  }
  std::string bytes =
      ask_git(top_, {"cat-file", "blob", found->second.object}, "cannot read " + name.string());
  if (bytes.starts_with("version https://git-lfs.")) {
    throw Error(Status::InputFailed,
                "git keeps this in LFS; check out " + name_ + " with `git worktree add`", path);
  }
  return bytes;
}

std::string Commit::require(const fs::path& path) const {
  std::optional<std::string> bytes = read(path);
  if (!bytes) {
    throw Error(Status::InputFailed, fmt::format("this file is not in the commit `{}`", name_),
                path.lexically_proximate(fs::current_path()));
  }
  return *std::move(bytes);
}

std::vector<fs::path> Commit::gone(const std::set<std::string>& names) const {
  std::vector<fs::path> paths;
  for (const auto& [name, entry] : entries_) {
    if (names.contains(lower_case(name.substr(name.rfind('/') + 1))) && !fs::exists(top_ / name)) {
      paths.push_back(top_ / name);
    }
  }
  return paths;
}

}  // namespace shaderlens::git
