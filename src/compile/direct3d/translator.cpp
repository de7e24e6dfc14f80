#include "compile/direct3d/translator.hpp"

#include <fmt/format.h>

#include "base/process.hpp"
#include "base/tools.hpp"
#include "compile/direct3d/container.hpp"
#include "compile/direct3d/protocol_json.hpp"
#include "model/message.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::direct3d {
namespace {

Reply ask_translator(const Bytecode& bytecode, std::vector<Plan> plan,
                     std::chrono::seconds time_limit) {
  if (!is_translator_built()) {
    provision("translator");
  }
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  // It gets none of our variables, since some change what it makes.
  const Completion completion =
      run({.program = tool_path("translator/shaderlens-translator"),
           .input = to_bytes(Order{bytecode.bytes, bytecode.debug_file, std::move(plan)}),
           .folder = "/",
           .environment = std::vector<std::string>(),
           .time_limit = time_limit});
  if (completion.exit_status) {
    if (completion.exit_status != 0) {
      throw Error(Status::ToolFailed, "the translator does not run: " + completion.errors);
    }
  } else if (std::chrono::steady_clock::now() < deadline) {
    throw Error(
        Status::InputFailed,
        "this bytecode is damaged, or beyond the translator, which " + completion.termination,
        bytecode.file);
  } else {
    throw Error(Status::ToolFailed, "the translator " + completion.termination, bytecode.file);
  }
  auto reply = from_bytes<Reply>(completion.output);
  if (!reply.error.empty()) {
    throw Error(Status::InputFailed, reply.error, bytecode.file);
  }
  return reply;
}

/// The parts that make a container something else than a shader.
void refuse_other_containers(const Bytecode& bytecode) {
  const auto has = [&](const char* tag) { return find_part(bytecode.bytes, tag).has_value(); };
  if (has("DXIL") || has("SHEX") || has("SHDR")) {
    return;
  }
  if (has("FX10") || has("LIBF")) {
    throw Error(Cause::Unsupported,
                fmt::format("this is a compiled {}; compile each of its shaders with its own "
                            "profile, or give the HLSL",
                            has("FX10") ? "effect" : "library of FXC's"),
                bytecode.file);
  }
  throw Error(Cause::NoEntryPoint,
              has("RTS0") ? "this holds a root signature and no shader; --root-signature takes it"
                          : "this container holds no shader's code",
              bytecode.file);
}

}  // namespace

bool is_bytecode(std::string_view bytes) {
  return is_container(bytes) || is_direct3d9(bytes);
}

bool is_translator_built() {
  return std::filesystem::exists(tool_path("translator/.complete"));
}

std::string translator_name(bool is_direct3d12) {
  // As translator/build.sh pins it.
  return is_direct3d12 ? "dxil-spirv 2.72.1" : "dxbc-spirv of dxil-spirv 2.72.1";
}

Description describe(const Bytecode& bytecode, std::chrono::seconds time_limit) {
  try {
    if (is_container(bytecode.bytes)) {
      refuse_other_containers(bytecode);
    }
  } catch (const Damage& damage) {
    throw Error(Status::InputFailed, std::string("it is damaged: ") + damage.what(), bytecode.file);
  }
  return ask_translator(bytecode, {}, time_limit).description;
}

Translation translate(const Bytecode& bytecode, const Plan& plan, std::chrono::seconds time_limit) {
  return ask_translator(bytecode, {plan}, time_limit).translation;
}

}  // namespace shaderlens::direct3d
