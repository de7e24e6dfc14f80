#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "programs/cli/commands.hpp"

namespace shaderlens::cli {

namespace fs = std::filesystem;

namespace {

/// A stored result may be written over; it is no source.
bool is_file_of_project(const fs::path& output) {
  std::error_code missing;
  const fs::path path = fs::canonical(output, missing);
  for (fs::path folder = path.parent_path(); folder.has_filename(); folder = folder.parent_path()) {
    if (path.filename() == "result.json" || !is_project(folder)) {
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

void protect_sources(const std::string& output, const Request& request, const Report& report) {
  std::vector<std::string> sources = {request.cost_file, request.profile_file};
  std::ranges::transform(request.inputs, std::back_inserter(sources), &Input::path);
  for (const auto& [file, lines] : report.sources) {
    sources.push_back(file);
  }
  if (is_file_of_project(output)) {
    sources.push_back(output);
  }
  for (const std::string& source : sources) {
    std::error_code ignored;
    if (std::filesystem::equivalent(source, output, ignored)) {
      throw Error(Status::WrongUsage, "-o would overwrite this source file", source);
    }
  }
}

void write_output(const std::string& path, const std::string& text) {
  stream_output(path, [&](std::ostream& stream) { stream << text; });
}

void stream_output(const std::string& path, const std::function<void(std::ostream&)>& write) {
  if (!path.empty() && path != "-") {
    write_whole(path, write);
    return;
  }
  write(std::cout);
  if (!std::cout.flush()) {
    throw Error(Status::ToolFailed, "cannot write to standard output");
  }
}

}  // namespace shaderlens::cli
