#include "features/project/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.hpp"
#include "compile/sources/file_access.hpp"
#include "features/project/layout.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

constexpr const char* drafts_name = ".shaderlens-drafts";
constexpr const char* committed_name = ".shaderlens-saved";
/// It has a line for each draft, by its number: `+` or `-`, and the path.
constexpr const char* list_name = "list";

FileDescriptor open_folder(const fs::path& folder) {
  return {open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open " + folder.string()};
}

void sync_folder(const fs::path& folder) {
  fsync(open_folder(folder).number());
}

void write_durably(const fs::path& draft, const std::string& bytes, const fs::path& destination) {
  const std::string action = "save " + destination.string();
  const FileDescriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666),
                            action);
  if (struct stat old{}; stat(destination.c_str(), &old) == 0) {
    fchmod(file.number(), old.st_mode & ACCESSPERMS);
  }
  if (!file.replace_contents(bytes) || fsync(file.number()) != 0) {
    fail_to(action);
  }
}

/// A file that the user edited after the save was cut short is theirs to keep.
void set_aside_if_newer(const fs::path& path, fs::file_time_type saved) {
  std::error_code missing;
  if (fs::last_write_time(path, missing) > saved && !missing) {
    fs::rename(path, path.string() + ".kept");
  }
}

void remove_with_empty_folders(const fs::path& folder, const fs::path& name) {
  fs::remove(folder / name);
  for (fs::path parent = name.parent_path(); !parent.empty(); parent = parent.parent_path()) {
    if (rmdir((folder / parent).c_str()) != 0) {
      break;
    }
  }
}

/// Hidden files, such as git's, are not the project's.
void require_writable(const fs::path& path, const fs::path& folder) {
  require_within(path, folder);
  if (!problem_with_path(fs::relative(fs::absolute(path), fs::absolute(folder))).empty()) {
    throw Error(Status::InputFailed, "a link leads this to a hidden file", path);
  }
}

/// A list may have come with a checkout, so it gets no further than a save could.
fs::path destination_of(const std::string& line, const fs::path& folder) {
  std::string name = line.substr(line.empty() ? 0 : 1);
  if (!problem_with_path(name).empty()) {
    throw Error(Status::InputFailed, "this list of an unfinished save is damaged",
                folder / committed_name / list_name);
  }
  require_writable(folder / name, folder);
  return name;
}

void move_drafts(const fs::path& folder, bool was_cut_short) {
  const fs::path list = folder / committed_name / list_name;
  const std::vector<std::string> lines = split_lines(read_file(list));
  for (size_t index = 0; index < lines.size(); ++index) {
    const fs::path name = destination_of(lines[index], folder);
    const fs::path draft = list.parent_path() / std::to_string(index);
    const bool is_removal = lines[index].starts_with('-');
    if (!is_removal && !fs::is_regular_file(fs::symlink_status(draft))) {
      continue;
    }
    // A link to another file of the project stays a link.
    const fs::path path = is_removal ? folder / name : fs::weakly_canonical(folder / name);
    if (was_cut_short) {
      set_aside_if_newer(path, fs::last_write_time(list));
    }
    if (is_removal) {
      remove_with_empty_folders(folder, name);
    } else {
      fs::create_directories(path.parent_path());
      fs::rename(draft, path);
      sync_folder(path.parent_path());
    }
  }
}

}  // namespace

bool is_unused(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    return !fs::exists(folder);
  }
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename() == drafts_name) {
      entry.disable_recursion_pending();
    } else if (!fs::is_directory(entry->symlink_status())) {
      return false;
    }
  }
  return true;
}

void require_within(const fs::path& path, const fs::path& folder) {
  if (!is_within(path, folder)) {
    throw Error(Status::InputFailed, "a link leads this out of the project's folder", path);
  }
}

Journal::Journal(const fs::path& folder) : folder_(folder), lock_(open_folder(folder)) {
  // Where the file system has no locks, a save is still whole.
  flock(lock_.number(), LOCK_EX);
  finish(true);
}

void Journal::commit(const std::map<std::string, std::optional<std::string>>& changes,
                     const std::function<void()>& check) const {
  for (const auto& [name, bytes] : changes) {
    require_writable(folder_ / name, folder_);
  }
  const auto uninterrupted = defer_signals();
  const fs::path drafts = folder_ / drafts_name;
  try {
    fs::remove_all(drafts);
    fs::create_directory(drafts);
    std::string list;
    size_t index = 0;
    for (const auto& [name, bytes] : changes) {
      if (bytes) {
        fs::create_directories((folder_ / name).parent_path());
        write_durably(drafts / std::to_string(index), *bytes, folder_ / name);
      }
      list += (bytes ? "+" : "-") + name + "\n";
      ++index;
    }
    write_durably(drafts / list_name, list, folder_ / manifest_name);
    sync_folder(drafts);
    check();
    fs::rename(drafts, folder_ / committed_name);
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove_all(drafts, ignored);
    if (const auto* own = dynamic_cast<const Error*>(&error);
        own != nullptr && own->diagnostics().front().cause == Cause::ChangedOnDisk) {
      throw;
    }
    throw Error(Status::ToolFailed,
                std::string(error.what()) + "; the project on disk is as it was");
  }
  sync_folder(folder_);
  finish(false);
}

void Journal::finish(bool was_cut_short) const {
  const fs::path committed = folder_ / committed_name;
  try {
    if (fs::exists(committed / list_name)) {
      require_within(committed / list_name, folder_);
      move_drafts(folder_, was_cut_short);
    }
    if (fs::exists(committed)) {
      fs::remove_all(committed);
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(Status::ToolFailed,
                "cannot finish the save: " + error.code().message() +
                    "; it is recorded, and opening the project finishes it",
                error.path2().empty() ? error.path1() : error.path2());
  }
}

}  // namespace shaderlens
