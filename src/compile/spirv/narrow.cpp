// SPIRV-Tools does the conversion. What it inserts has no line, and belongs to what follows it.
#include <ranges>
#include <spirv-tools/optimizer.hpp>

#include "compile/spirv/specialise.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {

Module narrow_relaxed(const Module& module) {
  std::string complaint;
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { complaint = message; });
  optimizer.RegisterPass(spvtools::CreateConvertRelaxedToHalfPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  const Words wide = to_words(module);
  Words words;
  const bool has_worked = optimizer.Run(wide.data(), wide.size(), &words, options);
  Module narrowed = has_worked ? from_words(words) : Module();
  if (const std::optional<std::string> violation =
          has_worked ? find_violation(narrowed) : complaint) {
    throw Error(Status::ToolFailed,
                "SPIRV-Tools could not make relaxed precision 16-bit: " + *violation);
  }
  const Operation* next_line = nullptr;
  for (Operation& operation : std::views::reverse(narrowed.operations)) {
    if (operation.opcode == spv::Op::OpLine) {
      next_line = &operation;
    } else if (operation.opcode == spv::Op::OpNoLine && next_line != nullptr) {
      operation = *next_line;
    }
  }
  return narrowed;
}

}  // namespace shaderlens::spirv
