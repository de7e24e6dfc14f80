#include "programs/rga/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "shaderlens/files.hpp"

namespace shaderlens::rga {
namespace {

std::vector<Input> vulkan_inputs(const Arguments& arguments) {
  const std::optional<Language> of_mode =
      arguments.mode == Mode::SpirvOffline ? std::optional(Language::Spirv) : std::nullopt;
  const std::map<std::string, std::optional<Language>> by_suffix = {
      {"", of_mode}, {"-glsl", Language::Glsl}, {"-spvas", Language::Spirv}};
  std::vector<Input> inputs;
  for (const StageNames& names : stage_names()) {
    for (const auto& [suffix, language] : by_suffix) {
      if (arguments.has(names.vulkan + suffix)) {
        inputs.push_back({arguments.value(names.vulkan + suffix), language, names.stage});
      }
    }
  }
  if (inputs.empty() && arguments.files.size() == 1) {
    return {{arguments.files.front(), of_mode}};
  }
  if (inputs.empty() || !arguments.files.empty()) {
    throw Error(Status::WrongUsage,
                "give either one file alone, or each stage with --vert, --frag, --comp and so on");
  }
  return inputs;
}

Input dx11_input(const Arguments& arguments) {
  if (arguments.files.size() != 1) {
    throw Error(Status::WrongUsage, "DX11 takes one file");
  }
  if (!arguments.has("profile") && !arguments.has("dxbc")) {
    throw Error(Status::WrongUsage, "DX11 needs -p with a profile, such as ps_5_0, or --dxbc");
  }
  return {.path = arguments.files.front(),
          .language = arguments.has("dxbc") ? Language::Bytecode : Language::Hlsl,
          .entry = arguments.value("function"),
          .profile = arguments.value("profile")};
}

std::vector<Input> dx12_inputs(const Arguments& arguments) {
  std::vector<Input> inputs;
  for (const StageNames& names : stage_names()) {
    const std::string& option = names.direct3d;
    Input input{arguments.value(option), Language::Hlsl, names.stage,
                arguments.value(option + "-entry"), arguments.value(option + "-model")};
    if (arguments.has(option + "-blob")) {
      if (!input.path.empty()) {
        throw Error(Status::WrongUsage, fmt::format("give --{0} or --{0}-blob, not both", option));
      }
      inputs.push_back({arguments.value(option + "-blob"), Language::Bytecode, names.stage});
      continue;
    }
    if (input.path.empty() && input.entry.empty()) {
      continue;
    }
    input.path = input.path.empty() ? arguments.value("all-hlsl") : input.path;
    if (input.path.empty()) {
      throw Error(Status::WrongUsage, fmt::format("--{0}-entry needs --{0} or --all-hlsl", option));
    }
    if (input.profile.empty() && arguments.has("all-model")) {
      input.profile = option + "_" + arguments.value("all-model");
    }
    inputs.push_back(input);
  }
  if (inputs.empty() || !arguments.files.empty()) {
    throw Error(Status::WrongUsage,
                "DX12 takes its files with --vs, --ps, --cs-blob and so on, or with --all-hlsl and "
                "each stage's entry point");
  }
  return inputs;
}

/// The flags of fxc that these bits of D3DCompile stand for.
std::vector<std::string> flags_of_bits(const std::string& number) {
  // Bits 14 and 15 hold the level of optimisation together.
  constexpr unsigned level_shift = 14;
  const std::vector<std::string> levels = {"-O1", "-O0", "-O3", "-O2"};
  const std::map<unsigned, std::string> by_bit = {{0, "-Zi"},
                                                  {1, "-Vd"},
                                                  {2, "-Od"},
                                                  {3, "-Zpr"},
                                                  {4, "-Zpc"},
                                                  {5, "-Gpp"},
                                                  {6, "-Od"},
                                                  {7, "-Od"},
                                                  {8, "-Op"},
                                                  {9, "-Gfa"},
                                                  {10, "-Gfp"},
                                                  {11, "-Ges"},
                                                  {12, "-Gec"},
                                                  {13, "-Gis"},
                                                  {18, "-WX"},
                                                  {19, "-res-may-alias"},
                                                  {20, "-enable_unbounded_descriptor_tables"},
                                                  {21, "-all-resources-bound"},
                                                  {22, "-Zss"},
                                                  {23, "-Zsb"}};
  unsigned bits = 0;
  if (!CLI::detail::lexical_cast(number, bits)) {
    throw Error(Status::WrongUsage, "--DXFlags takes a number, not `" + number + "`");
  }
  std::vector<std::string> flags;
  if (const unsigned level = (bits >> level_shift) & 3U; level != 0) {
    flags.push_back(levels[level]);
    bits &= ~(3U << level_shift);
  }
  for (const auto& [bit, flag] : by_bit) {
    if ((bits & (1U << bit)) != 0) {
      flags.push_back(flag);
      bits &= ~(1U << bit);
    }
  }
  if (bits != 0) {
    throw Error(Status::WrongUsage,
                fmt::format("--DXFlags has bits that D3DCompile lacks: {:#x}", bits));
  }
  return flags;
}

std::vector<std::string> compiler_flags(const Arguments& arguments) {
  if (arguments.has("DXFlags")) {
    return flags_of_bits(arguments.value("DXFlags"));
  }
  // Scripts wrap glslang's flags in @, to keep them from RGA's parser.
  std::string text = arguments.value("glslang-opt");
  std::erase(text, '@');
  text += arguments.value("dxc-opt");
  if (arguments.has("dxc-opt-file")) {
    text += "\n" + read_text(arguments.value("dxc-opt-file"));
  }
  return split_command(text);
}

void apply_compiler_flags(const std::vector<std::string>& flags, Request& request) {
  const std::vector<Input> before = request.inputs;
  apply_compiler_command(flags, request);
  if (!std::ranges::equal(before, request.inputs, {}, &Input::path, &Input::path)) {
    throw Error(Status::WrongUsage, "the compiler's flags may not name a further file or stage");
  }
}

/// A macro in a file of its own is expanded by compiling that file with an empty shader added.
void apply_root_signature(const Arguments& arguments, Request& request) {
  if (arguments.has("rs-bin")) {
    request.pipeline.root_signature = read_root_signature(arguments.value("rs-bin"));
    return;
  }
  const std::string file = arguments.value("rs-hlsl");
  if (!arguments.has("rs-macro")) {
    if (!file.empty()) {
      throw Error(Status::WrongUsage, "--rs-hlsl needs --rs-macro");
    }
    return;
  }
  const std::vector<std::string> flags = {"-rootsig-define", arguments.value("rs-macro")};
  if (file.empty()) {
    std::ranges::copy(flags, std::back_inserter(request.options.flags));
    return;
  }
  const std::string entry = "shaderlens_holds_root_signature";
  Request holder{.inputs = {{file, Language::Hlsl, Stage::Compute, entry}},
                 .options = request.options,
                 .targets = request.targets};
  holder.texts[file] =
      fmt::format("{}\n[numthreads(1, 1, 1)] void {}() {{}}\n", read_text(file), entry);
  std::ranges::copy(flags, std::back_inserter(holder.options.flags));
  request.pipeline.root_signature = try_first_target(holder).state.root_signature;
}

}  // namespace

Report try_first_target(Request request) {
  request.targets.resize(1);
  Report report = analyze(request);
  if (report.status != Status::Done) {
    throw Error(report.status, report.diagnostics);
  }
  return report;
}

Request make_request(const Arguments& arguments, const std::vector<Device>& devices) {
  Request request{.options = {.defines = arguments.values("define"),
                              .include_folders = arguments.values("IncludePath")},
                  .targets = {},
                  .keep_intermediates = true};
  for (const Device& device : devices) {
    request.targets.push_back(device.target.name);
  }
  request.targets = canonical_targets(request.targets);
  if (arguments.mode == Mode::Dx11) {
    request.inputs = {dx11_input(arguments)};
  } else {
    request.inputs =
        arguments.mode == Mode::Dx12 ? dx12_inputs(arguments) : vulkan_inputs(arguments);
  }
  apply_compiler_flags(compiler_flags(arguments), request);
  apply_root_signature(arguments, request);
  // HLSL can share a pipeline with bytecode only as DXIL.
  if (std::ranges::count(request.inputs, Language::Bytecode, &Input::language) != 0 &&
      std::ranges::count(request.inputs, Language::Hlsl, &Input::language) != 0) {
    request.options.route = Route::Dxil;
  }
  if (const std::string path = arguments.value("gpso"); !path.empty()) {
    apply_gpso(read_text(path), path, request);
  }
  return request;
}

}  // namespace shaderlens::rga
