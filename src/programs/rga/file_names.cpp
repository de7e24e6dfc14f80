#include "programs/rga/file_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace shaderlens::rga {
namespace {

struct Naming {
  /// Both for where the path given has none.
  std::string stem;
  std::string extension;
  /// These come before and after the stem, with underscores between.
  std::vector<std::string> prefixes;
  std::string suffix;
};

bool is_analysis(const std::string& option) {
  return option.starts_with("livereg") || option.starts_with("cfg");
}

/// The default stem and extension in DX11, which the other modes vary.
Naming plain_naming(const std::string& option) {
  const std::map<std::string, Naming> all = {
      {"isa", {"", "amdisa"}},         {"il", {"", "amdil"}},
      {"analysis", {"stats", "csv"}},  {"binary", {"", "bin"}},
      {"livereg", {"livereg", "txt"}}, {"livereg-sgpr", {"livereg_sgpr", "txt"}},
      {"cfg", {"cfg", "dot"}},         {"cfg-i", {"cfg", "dot"}}};
  return all.at(option);
}

Naming binary_naming(const Arguments& arguments, const std::string& device) {
  return {.extension = arguments.has("no-suffix-bin") ? "" : "bin",
          .prefixes = {arguments.has("no-prefix-device-bin") ? "" : device}};
}

Naming dx11_naming(const Arguments& arguments, const std::string& option,
                   const std::string& device) {
  Naming naming = plain_naming(option);
  if (option != "il" || !arguments.has("no-rename-il")) {
    naming.prefixes = {option == "analysis" ? "all" : device, arguments.value("function")};
  }
  return naming;
}

Naming stage_naming(Mode mode, const std::string& option, const std::string& device,
                    const StageNames& names) {
  Naming naming = plain_naming(option);
  naming.prefixes = {device};
  naming.suffix = mode == Mode::Dx12 ? names.dx12_code : names.vulkan;
  if (is_analysis(option)) {
    naming.suffix = mode == Mode::Dx12 ? names.dx12_analysis : names.vulkan;
    naming.extension = option.starts_with("livereg") ? naming.stem : naming.extension;
    naming.stem = "";
  } else if (mode == Mode::Dx12 || mode == Mode::Vulkan) {
    naming.stem = naming.suffix;
    naming.extension = option == "isa" ? "isa" : naming.extension;
    naming.extension = option == "analysis" && mode == Mode::Dx12 ? "stats" : naming.extension;
  } else if (naming.stem.empty()) {
    naming.stem = option;
  }
  return naming;
}

std::string named_so(const std::filesystem::path& given, const Naming& naming) {
  const bool is_folder = std::filesystem::is_directory(given);
  const std::string name = is_folder ? "" : given.filename().string();
  const size_t dot = std::min(name.rfind('.'), name.size());
  const std::string extension = dot + 1 < name.size() ? name.substr(dot + 1) : naming.extension;
  std::vector<std::string> parts = naming.prefixes;
  parts.push_back(dot == 0 ? naming.stem : name.substr(0, dot));
  parts.push_back(naming.suffix);
  std::erase(parts, "");
  return (is_folder ? given : given.parent_path()) /
         fmt::format("{}{}{}", fmt::join(parts, "_"), extension.empty() ? "" : ".", extension);
}

}  // namespace

const std::vector<std::string>& output_options() {
  static const std::vector<std::string> all = {"isa",     "il",           "analysis", "binary",
                                               "livereg", "livereg-sgpr", "cfg",      "cfg-i"};
  return all;
}

std::string output_path(const Arguments& arguments, const std::string& option,
                        const std::string& device, Stage stage) {
  const std::string given = arguments.value(option);
  if (option == "binary") {
    return named_so(given, binary_naming(arguments, device));
  }
  if (arguments.mode == Mode::Dx11) {
    return named_so(given, dx11_naming(arguments, option, device));
  }
  return named_so(given, stage_naming(arguments.mode, option, device, names_of(stage)));
}

}  // namespace shaderlens::rga
