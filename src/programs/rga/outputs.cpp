#include "programs/rga/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "programs/cli/commands.hpp"
#include "programs/rga/file_names.hpp"
#include "programs/rga/layouts.hpp"

namespace shaderlens::rga {
namespace {

namespace fs = std::filesystem;

struct OutputFile {
  std::string option;
  std::string path;
  std::string content;
};

char separator_of(const Arguments& arguments) {
  const std::string given = arguments.value("csv-separator");
  if (given == "\\t") {
    return '\t';
  }
  if (given.size() > 1) {
    throw Error(Status::WrongUsage, "--csv-separator takes one character, or \\t");
  }
  return given.empty() ? ',' : given.front();
}

std::string nir_of(const Shader& shader) {
  for (const Intermediate& form : shader.intermediates) {
    if (form.name.starts_with("NIR")) {
      return form.text;
    }
  }
  throw Error(Status::ToolFailed, "the driver gave no intermediate code for --il");
}

std::string content_of(const std::string& option, const Executable& executable,
                       const Arguments& arguments) {
  const Shader& shader = executable.shader;
  if (option == "isa") {
    return isa_text(executable, arguments.mode, arguments.has("line-numbers"));
  }
  if (option == "il") {
    return nir_of(shader);
  }
  if (option == "analysis") {
    const char separator = separator_of(arguments);
    return arguments.mode == Mode::Dx12
               ? statistics_text(executable)
               : statistics_header(separator) + statistics_row(executable, separator);
  }
  if (option.starts_with("livereg")) {
    return live_registers_text(shader, option == "livereg" ? vgpr_file : sgpr_file);
  }
  return graph_text(shader.listing, option == "cfg-i");
}

void add_stage_files(const Arguments& arguments, const Executable& executable, Stage stage,
                     std::vector<OutputFile>& files) {
  for (const std::string& option : output_options()) {
    if (!arguments.has(option) || option == "binary") {
      continue;
    }
    const std::string path = output_path(arguments, option, executable.device.name, stage);
    // DX11 has one table for all devices.
    if (const auto table = std::ranges::find(files, option, &OutputFile::option);
        option == "analysis" && arguments.mode == Mode::Dx11 && table != files.end()) {
      table->content += statistics_row(executable, separator_of(arguments));
      continue;
    }
    files.push_back({option, path, content_of(option, executable, arguments)});
    if (option == "isa" && arguments.has("parse-isa")) {
      files.push_back({"parse-isa", fs::path(path).replace_extension("csv"),
                       isa_csv(executable.shader, arguments.mode)});
    }
  }
}

/// Stages that the hardware runs as one program each get all of it.
void add_device_files(const Arguments& arguments, const Device& device, const TargetResult& result,
                      std::vector<OutputFile>& files) {
  for (const Shader& shader : result.shaders) {
    for (const Stage stage : shader.is_primary ? shader.stages : std::vector<Stage>()) {
      add_stage_files(arguments, {device, result, shader}, stage, files);
    }
  }
  if (arguments.has("binary")) {
    files.push_back(
        {"binary", output_path(arguments, "binary", device.name, {}), elf_object(result)});
  }
}

}  // namespace

void check_outputs(const Arguments& arguments) {
  if (std::ranges::none_of(output_options(),
                           [&](const auto& each) { return arguments.has(each); })) {
    throw Error(Status::WrongUsage, fmt::format("nothing is asked for; give one of --{}",
                                                fmt::join(output_options(), ", --")));
  }
  if (arguments.has("cfg") && arguments.has("cfg-i")) {
    throw Error(Status::WrongUsage, "give either --cfg or --cfg-i");
  }
  for (const std::string& option : output_options()) {
    const fs::path folder = fs::path(arguments.value(option)).parent_path();
    if (!folder.empty() && !fs::is_directory(folder)) {
      throw Error(Status::WrongUsage, "--" + option + " needs this folder to exist", folder);
    }
  }
  separator_of(arguments);
}

const TargetResult* result_for(const Device& device, const Report& report) {
  const auto found = std::ranges::find_if(report.results, [&](const TargetResult& result) {
    return result.target.name == device.target.name;
  });
  return found == report.results.end() ? nullptr : &*found;
}

void write_outputs(const Arguments& arguments, const std::vector<Device>& devices,
                   const Request& request, const Report& report) {
  std::vector<OutputFile> files;
  for (const Device& device : devices) {
    if (const TargetResult* result = result_for(device, report)) {
      add_device_files(arguments, device, *result, files);
    }
  }
  cli::note_inputs(request);
  cli::note_inputs(report);
  for (const char* option : {"gpso", "rs-hlsl", "dxc-opt-file", "all-hlsl"}) {
    note_read(arguments.value(option));
  }
  std::map<fs::path, std::string> writers;
  for (const OutputFile& file : files) {
    cli::protect_inputs(file.path, "--" + file.option);
    const auto [earlier, is_new] =
        writers.emplace(fs::weakly_canonical(fs::absolute(file.path)), file.option);
    if (!is_new) {
      throw Error(
          Status::WrongUsage,
          fmt::format("--{} would overwrite what --{} writes here", file.option, earlier->second),
          file.path);
    }
  }
  for (const OutputFile& file : files) {
    cli::write_output(file.path, file.content);
  }
}

}  // namespace shaderlens::rga
