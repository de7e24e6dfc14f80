#include "features/explorer/folders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/batch/headers.hpp"
#include "model/settings.hpp"
#include "model/targets.hpp"
#include "shaderlens/files.hpp"

namespace shaderlens::explorer {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& part) {
  return part.native().starts_with('.') && part != ".";
}

}  // namespace

fs::path real_path(const fs::path& path) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path));
  return real.has_filename() ? real : real.parent_path();
}

void Folders::add(const fs::path& folder) {
  const fs::path real = real_path(folder);
  if (!has(real)) {
    std::erase_if(folders_, [&](const fs::path& known) {
      return std::ranges::none_of(known.lexically_relative(real), is_hidden);
    });
    folders_.insert(real);
  }
}

void Folders::add_named_by(const Request& request) {
  for (const std::string& folder : request.options.include_folders) {
    add(fs::path(request.folder) / folder);
  }
  for (const std::string& file : setting_files(request)) {
    files_.insert(real_path(fs::path(request.folder) / file));
  }
}

bool Folders::has(const fs::path& path) const {
  const fs::path real = real_path(path);
  // The `..` that leads out of a folder starts with a dot too.
  return std::ranges::any_of(folders_, [&](const fs::path& folder) {
    return std::ranges::none_of(real.lexically_relative(folder), is_hidden);
  });
}

void Folders::require(const fs::path& path) const {
  if (!has(path)) {
    throw Error(Status::InputFailed,
                "this is hidden, or outside the folders that the explorer was started with; to use "
                "it, start the explorer with -I and its folder",
                path);
  }
}

void Folders::confine(Request& request) const {
  const auto require_readable = [&](const std::string& name, const char* what, const char* option) {
    const fs::path path = real_path(fs::path(request.folder) / name);
    const auto holds_it = [&](const fs::path& folder) { return is_within(path, folder); };
    if (!files_.contains(path) && std::ranges::none_of(folders_, holds_it)) {
      throw Error(
          Status::InputFailed,
          fmt::format("the {} {} is outside the project; to use it, start the explorer with {}",
                      what, path.string(), option));
    }
  };
  require_readable(".", "folder", "-I");
  for (const std::string& folder : request.options.include_folders) {
    require_readable(folder, "include folder", "-I");
  }
  for (const std::string& name : request.targets) {
    if (is_card_file(name, request.folder)) {
      require_readable(name, "card file", "-t");
    }
  }
  for (const Setting& file : request.workload.files) {
    require_readable(file.value, "input", "-I and its folder");
  }
  if (request.workload.replay) {
    require_readable(*request.workload.replay, "input", "-I and its folder");
  }
  request.readable_folders = readable();
}

std::vector<std::string> Folders::readable() const {
  std::vector<std::string> paths(folders_.begin(), folders_.end());
  paths.insert(paths.end(), files_.begin(), files_.end());
  return paths;
}

std::vector<std::string> Folders::list() const {
  return batch::list_shaders_and_headers(folders_);
}

}  // namespace shaderlens::explorer
