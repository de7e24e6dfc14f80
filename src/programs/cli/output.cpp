#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <ostream>
#include <set>

#include "programs/cli/commands.hpp"

namespace shaderlens::cli {

namespace fs = std::filesystem;

namespace {

bool is_file_of_project(const fs::path& output) {
  std::error_code missing;
  const fs::path path = fs::canonical(output, missing);
  for (fs::path folder = path.parent_path(); folder.has_filename(); folder = folder.parent_path()) {
    if (!is_project(folder)) {
      continue;
    }
    try {
      return open_project(folder).disk.hashes.contains(path.lexically_relative(folder));
    } catch (const Error&) {
      return is_project(path);
    }
  }
  return false;
}

/// A run that fails early, or leaves some shaders out, does not read all that it was meant to.
bool has_name_of_source(const fs::path& output) {
  static const std::set<std::string> extensions = {
      ".hlsl", ".hlsli", ".fx",   ".fxh",  ".usf",   ".ush",   ".glsl",  ".slang",
      ".h",    ".inc",   ".vert", ".tesc", ".tese",  ".geom",  ".frag",  ".comp",
      ".mesh", ".task",  ".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"};
  std::error_code missing;
  return extensions.contains(fs::canonical(output, missing).extension());
}

bool is_standard_output(const std::string& path) {
  return path.empty() || path == "-";
}

}  // namespace

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool wants_colour(Colour colour, int descriptor) {
  if (colour != Colour::Auto) {
    return colour == Colour::Always;
  }
  return isatty(descriptor) != 0 && environment_value("NO_COLOR").empty() &&
         environment_value("TERM") != "dumb";
}

void note_inputs(const Request& request) {
  note_read(request.cost_file);
  note_read(request.profile_file);
  for (const Input& input : request.inputs) {
    note_read(input.path);
  }
}

void note_inputs(const Report& report) {
  std::ranges::for_each(report.files_read, note_read);
}

void protect_inputs(const std::string& output, const std::string& option) {
  if (!is_standard_output(output) &&
      (was_read(output) || has_name_of_source(output) || is_file_of_project(output))) {
    throw Error(Status::WrongUsage, option + " would overwrite this input", output);
  }
}

bool is_stored_result(const std::string& path) {
  return fs::path(path).filename() == "result.json" && is_file_of_project(path);
}

void write_output(const std::string& path, const std::string& text) {
  stream_output(path, [&](std::ostream& stream) { stream << text; });
}

void stream_output(const std::string& path, const std::function<void(std::ostream&)>& write) {
  if (is_standard_output(path)) {
    write_standard_output(write);
    return;
  }
  protect_inputs(path);
  write_whole(path, [&](std::ostream& stream) {
    write(stream);
    // A batch reads as it writes.
    protect_inputs(path);
  });
}

}  // namespace shaderlens::cli
