// Each of RGA's options is a row of one of three tables: honoured, noted or refused.
#include "programs/rga/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "programs/cli/definition.hpp"

namespace shaderlens::rga {
namespace {

const std::map<std::string, Mode> modes = {{"vk-offline", Mode::GlslOffline},
                                           {"vk-spv-offline", Mode::SpirvOffline},
                                           {"vk-spv-txt-offline", Mode::SpirvOffline},
                                           {"vulkan", Mode::Vulkan},
                                           {"dx11", Mode::Dx11},
                                           {"hlsl", Mode::Dx11},
                                           {"dx12", Mode::Dx12}};

struct OptionRow {
  /// As CLI11 takes them, the long name last.
  std::string flags;
  /// What its value is; empty for a flag.
  std::string form;
  /// What it does; or why it changes nothing, or cannot be honoured.
  std::string text;
  /// Those that it applies to; all if empty.
  std::vector<Mode> modes;

  [[nodiscard]] std::string name() const { return flags.substr(flags.find("--") + 2); }
};

void add_stage_rows(const StageNames& names, std::vector<OptionRow>& rows) {
  const std::string shader = fmt::format("The {} shader", name_of(names.stage));
  const std::vector vulkan = {Mode::GlslOffline, Mode::SpirvOffline, Mode::Vulkan};
  rows.push_back({"--" + names.vulkan, "FILE", shader + ", for Vulkan", vulkan});
  if (names.direct3d.empty()) {
    return;
  }
  rows.insert(rows.end(),
              {{"--" + names.vulkan + "-glsl", "FILE", shader + " as GLSL", vulkan},
               {"--" + names.vulkan + "-spvas", "FILE", shader + " as SPIR-V text", vulkan},
               {"--" + names.direct3d, "FILE", shader + ", for DX12", {Mode::Dx12}},
               {"--" + names.direct3d + "-blob", "FILE", shader + " as DXIL or DXBC", {Mode::Dx12}},
               {"--" + names.direct3d + "-entry", "NAME", shader + "'s entry point", {Mode::Dx12}},
               {"--" + names.direct3d + "-model", "PROFILE", shader + "'s profile", {Mode::Dx12}}});
}

std::vector<OptionRow> honoured_options() {
  using enum Mode;
  std::vector<OptionRow> rows = {
      {"-s,--source-kind", "MODE", fmt::to_string(fmt::join(cli::keys_of(modes), ", "))},
      {"-c,--asic", "DEVICE,...", "The GPUs; the default is all, or for DX12 the newest"},
      {"-l,--list-asics", "", "List the GPUs"},
      {"--version", "", "Print the version of shaderlens"},
      {"--isa", "PATH", "Write the disassembly"},
      {"--parse-isa", "", "Write it as CSV too"},
      {"--line-numbers", "", "Name the source lines in it"},
      {"--il", "PATH", "Write the compiler's intermediate code, which is NIR"},
      {"--no-rename-il", "", "Keep that file's name as given", {Dx11}},
      {"-a,--analysis", "PATH", "Write the statistics"},
      {"--csv-separator", "CHARACTER", "Between their columns"},
      {"-b,--binary", "PATH", "Write the machine code as ELF"},
      {"--no-prefix-device-bin", "", "Leave the GPU out of that file's name", {Vulkan}},
      {"--no-suffix-bin", "", "Add no extension to it", {Vulkan}},
      {"--livereg", "PATH", "Write the live VGPRs of each instruction"},
      {"--livereg-sgpr", "PATH", "The same for SGPRs"},
      {"--cfg", "PATH", "Write the control-flow graph of the blocks"},
      {"--cfg-i", "PATH", "The same with a node for each instruction"},
      {"-D,--define", "NAME[=VALUE]", "Define a macro"},
      {"-I,--IncludePath", "DIR", "Add an include folder"},
      {"-f,--function", "NAME", "The entry point, for DX11", {Dx11}},
      {"-p,--profile", "PROFILE", "The profile, for DX11", {Dx11}},
      {"--dxbc", "", "The file is DXBC, for DX11", {Dx11}},
      {"--DXFlags", "N", "D3DCompile's flags, for DX11", {Dx11}},
      {"--glslang-opt", "\"WORDS\"", "Flags for glslang", {GlslOffline, Vulkan}},
      {"--dxc-opt", "\"WORDS\"", "Flags for DXC", {Dx12}},
      {"--dxc-opt-file", "FILE", "The same from a file", {Dx12}},
      {"--all-hlsl", "FILE", "The source of each stage that has an entry point", {Dx12}},
      {"--all-model", "MODEL", "The shader model of all stages, such as 6_0", {Dx12}},
      {"--rs-macro", "NAME", "The macro that holds the root signature", {Dx12}},
      {"--rs-hlsl", "FILE", "Where that macro is defined", {Dx12}},
      {"--rs-bin", "FILE", "The serialised root signature", {Dx12}},
      {"--gpso", "FILE", "DX12's input layout, topology and render targets", {Dx12}},
  };
  for (const StageNames& names : stage_names()) {
    add_stage_rows(names, rows);
  }
  return rows;
}

std::vector<OptionRow> noted_options() {
  const std::string intrinsics = "AMD's intrinsics stay the UAV accesses that encode them";
  const std::string optimises = "the driver always optimises";
  const std::string own_compilers = "shaderlens runs its own compilers";
  const std::string no_driver = "no installed driver is used";
  return {
      {"--intrinsics", "", intrinsics},
      {"--UAVSlot", "N", intrinsics},
      {"--O0", "", optimises},
      {"--O1", "", optimises},
      {"--O2", "", optimises},
      {"--O3", "", optimises},
      {"--DXLocation", "FILE", own_compilers},
      {"--compiler-bin", "DIR", own_compilers},
      {"--dxc", "DIR", "the variable SHADERLENS_DXC chooses the DXC"},
      {"--offline", "", no_driver},
      {"--amdxc", "FILE", no_driver},
      {"--icd", "FILE", no_driver},
      {"--set-adapter", "N", no_driver},
      {"--loader-debug", "LEVEL", no_driver},
      {"--debug-layer", "", no_driver},
      {"--no-debug-output", "", no_driver},
      {"--validation", "", "SPIR-V and pipeline state are always checked"},
      {"--rs-macro-version", "NAME", "root signatures of every version are read alike"},
      {"--autogen-dir", "DIR", "what a pipeline lacks is made up in memory"},
      {"--retain", "", "no temporary files are left"},
      {"-v,--verbose", "", "the compilers' command lines are not shown"},
      {"-w,--warnings", "", "warnings are always shown"},
  };
}

/// Parsing stops at the first of these, so none needs its value.
std::vector<OptionRow> refused_options() {
  std::vector<OptionRow> rows;
  const auto refuse = [&rows](const std::vector<std::string>& all, const std::string& reason) {
    for (const std::string& flags : all) {
      rows.push_back({flags, "", reason});
    }
  };
  const std::string no_listing = "Microsoft's compilers write that; use fxc or dxc with -Fc";
  refuse({"--FXC"}, "FXC does not run here; give what it makes with --dxbc");
  refuse({"--DumpMSIntermediate"}, no_listing);
  for (const StageNames& names : stage_names()) {
    if (!names.direct3d.empty()) {
      refuse({"--" + names.direct3d + "-dxil-dis"}, no_listing);
    }
  }
  refuse({"--pso"}, "Vulkan pipeline state is inferred, or given in a project for `analyze`");
  refuse({"--gpso-template"}, "state that no --gpso file gives is inferred");
  refuse({"--elf-dis"}, "run llvm-objdump on the file of -b");
  refuse({"--disassemble-spv", "--assemble-spv", "--parse-spv"}, "use SPIRV-Tools");
  refuse({"--adapters", "--validation-file"}, "no installed driver is used");
  refuse({"-u,--updates", "--version-info", "--session-metadata", "--log"},
         "it serves RGA's own installation and window");
  refuse({"-k,--kernel", "-m,--metadata", "--list-kernels", "--OpenCLoption", "--compiler-inc",
          "--compiler-lib"},
         "it is for OpenCL");
  refuse({"--hlsl", "--dxr-model", "--state-desc"}, "it is for DXR; use `shaderlens analyze`");
  refuse({"--co", "--disassemble"}, "it is for code that is already compiled");
  return rows;
}

CLI::Option* add_row(CLI::App& command, const OptionRow& row,
                     const std::function<void(const std::string&)>& take) {
  if (!row.form.empty()) {
    return cli::add_repeated(command, row.flags, row.form, take, row.text);
  }
  return command.add_flag_callback(row.flags, [take] { take(""); }, row.text)->trigger_on_parse();
}

Mode mode_named(const std::string& name) {
  const auto found = modes.find(CLI::detail::to_lower(name));
  if (found == modes.end()) {
    throw Error(Status::WrongUsage,
                fmt::format("{}; the modes are {}",
                            name.empty() ? "-s is missing" : "-s " + name + " is not supported",
                            fmt::join(cli::keys_of(modes), ", ")));
  }
  return found->second;
}

}  // namespace

const std::vector<StageNames>& stage_names() {
  static const std::vector<StageNames> all = {
      {Stage::Vertex, "vert", "vs", "vert", "vertex", 0x2},
      {Stage::Hull, "tesc", "hs", "hull", "hull", 0x4},
      {Stage::Domain, "tese", "ds", "domain", "domain", 0x8},
      {Stage::Geometry, "geom", "gs", "geom", "geometry", 0x10},
      {Stage::Task, "task"},
      {Stage::Mesh, "mesh"},
      {Stage::Fragment, "frag", "ps", "pixel", "pixel", 0x20},
      {Stage::Compute, "comp", "cs", "comp", "compute", 0x1}};
  return all;
}

const StageNames& names_of(Stage stage) {
  const auto found = std::ranges::find(stage_names(), stage, &StageNames::stage);
  if (found == stage_names().end()) {
    throw Error(Status::WrongUsage,
                fmt::format("this mode has no {} stage; use `shaderlens analyze`", name_of(stage)));
  }
  return *found;
}

std::vector<std::string> Arguments::values(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>();
}

std::string Arguments::value(const std::string& name) const {
  return has(name) ? options.at(name).back() : "";
}

void define_options(CLI::App& command, Arguments& arguments) {
  const auto keep = [&](const OptionRow& row) {
    return add_row(command, row, [&arguments, row](const std::string& value) {
      if (row.form.empty() || !value.empty()) {
        arguments.options[row.name()].push_back(value);
      }
    });
  };
  for (const OptionRow& row : honoured_options()) {
    keep(row);
  }
  for (const OptionRow& row : noted_options()) {
    keep(row)->group("");
  }
  for (const OptionRow& row : refused_options()) {
    const auto refuse = [row](const std::string&) {
      throw Error(Status::WrongUsage,
                  fmt::format("--{} is not supported: {}", row.name(), row.text));
    };
    command.add_option_function<std::string>(row.flags, refuse)
        ->expected(0, 1)
        ->trigger_on_parse()
        ->group("");
  }
  const auto add_file = [&arguments](const std::string& path) { arguments.files.push_back(path); };
  add_row(command, {"--input", "FILE"}, add_file)->group("");
  command.add_option("FILE", "The HLSL or DXBC for DX11, or one Vulkan shader")
      ->expected(0, -1)
      ->allow_extra_args()
      ->each(add_file);
  cli::suggest(*command.get_option("-s"), [] { return cli::keys_of(modes); });
}

std::vector<Diagnostic> settle_mode(Arguments& arguments) {
  const std::string mode_name = arguments.value("source-kind");
  arguments.mode = mode_named(mode_name);
  std::vector<Diagnostic> notes;
  const auto pass_over = [&](const OptionRow& row, const std::string& reason) {
    if (arguments.options.erase(row.name()) != 0) {
      notes.push_back(
          {Severity::Note, fmt::format("--{} changes nothing: {}", row.name(), reason)});
    }
  };
  for (const OptionRow& row : honoured_options()) {
    if (!row.modes.empty() && std::ranges::count(row.modes, arguments.mode) == 0) {
      pass_over(row, "it is no option of -s " + mode_name);
    }
  }
  for (const OptionRow& row : noted_options()) {
    pass_over(row, row.text);
  }
  if (!arguments.has("isa")) {
    pass_over({"--parse-isa"}, "it goes with --isa");
    pass_over({"--line-numbers"}, "it goes with --isa");
  }
  return notes;
}

}  // namespace shaderlens::rga
