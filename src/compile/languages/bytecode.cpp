// DXIL, DXBC and Direct3D 9 bytecode, which need no compiler. translation.hpp makes SPIR-V of them.
#include "compile/languages/language.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

void prepare_bytecode(Source& source, Report& /*report*/) {
  direct3d::Bytecode& bytecode = source.bytecode;
  if (bytecode.bytes.empty()) {
    throw Error(Status::InputFailed,
                "this is text, not Direct3D bytecode; a disassembly cannot be read back",
                source.path);
  }
  bytecode.description = describe(bytecode, source.time_limit);
}

std::vector<Candidate> bytecode_candidates(Source& source, const Input& input) {
  std::vector<Candidate> candidates;
  const direct3d::Description& description = source.bytecode.description;
  for (const direct3d::Export& each : description.exports) {
    if (const std::optional<Stage> stage =
            each.stage == "node" ? Stage::Compute : stage_named(each.stage)) {
      // Only DXIL knows what its entry point was called.
      const bool takes_name = description.format != direct3d::Format::Dxil && !input.entry.empty();
      candidates.push_back({takes_name ? input.entry : each.name, stage});
    }
  }
  return candidates;
}

}  // namespace

const LanguageDescription bytecode_language = {
    .language = Language::Bytecode,
    .title = "Direct3D",
    .extensions = {"dxil", "dxbc", "cso"},
    .prepare = prepare_bytecode,
    .find_candidates = bytecode_candidates,
    .check = [](const Source&) { return std::vector<Diagnostic>(); },
    .compile = nullptr};

}  // namespace shaderlens
