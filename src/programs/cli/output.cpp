#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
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

/// What the file is, if no output may replace it; else empty.
std::string protected_kind(const fs::path& output) {
  static const std::map<DocumentKind, std::string> documents = {
      {DocumentKind::Baseline, "baseline"},
      {DocumentKind::Manifest, "manifest"},
      {DocumentKind::Budgets, "file of budgets"},
      {DocumentKind::Project, "file of a project"}};
  if (was_read(output)) {
    return "input";
  }
  if (has_name_of_source(output)) {
    return "shader or header";
  }
  if (is_file_of_project(output)) {
    return documents.at(DocumentKind::Project);
  }
  std::error_code missing;
  const fs::path file = fs::canonical(output, missing);
  if (!fs::is_regular_file(file, missing)) {
    return "";
  }
  try {
    const auto found = documents.find(kind_of_document(file));
    return found == documents.end() ? "" : found->second;
  } catch (const Error&) {
    // No command could read it as one of those either.
    return "";
  }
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
  if (const std::string kind = is_standard_output(output) ? "" : protected_kind(output);
      !kind.empty()) {
    throw Error(Status::WrongUsage, option + " would overwrite this " + kind, output);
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
    if (was_read(path)) {
      protect_inputs(path);
    }
  });
}

}  // namespace shaderlens::cli
