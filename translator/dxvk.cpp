// dxbc-spirv, with the options that DXVK gives it on a Steam Deck.
#include <ir/ir_legalize.h>
#include <ir/passes/ir_pass_lower_io.h>
#include <spirv/spirv_builder.h>

#include "shader.hpp"
#include "tokens.hpp"

namespace shaderlens::direct3d {
namespace {

namespace ir = dxbc_spv::ir;
namespace back_end = dxbc_spv::spirv;

class SlotMapping : public back_end::ResourceMapping {
 public:
  explicit SlotMapping(const Description& description) : description_(description) {}

  back_end::DescriptorBinding mapDescriptor(ir::ScalarType type, uint32_t space,
                                            uint32_t first) override {
    static const std::map<ir::ScalarType, char> kinds = {
        {ir::ScalarType::eCbv, 'b'}, {ir::ScalarType::eSrv, 't'}, {ir::ScalarType::eSampler, 's'}};
    const char kind = kinds.contains(type) ? kinds.at(type) : 'u';
    return {
        static_cast<uint32_t>(type == ir::ScalarType::eUavCounter ? Tag::Counter : Tag::Binding),
        find_binding(description_.bindings, kind, space, first)};
  }

  uint32_t mapPushData(ir::ShaderStageMask /*stages*/) override { return 0; }

 private:
  const Description& description_;
};

ir::Builder legal_form(std::string_view bytecode) {
  ir::CompileOptions options;
  options.arithmeticOptions.lowerF32toF16 = false;
  options.arithmeticOptions.lowerConvertFtoI = false;
  options.min16Options.enableFloat16 = true;
  options.min16Options.enableInt16 = true;
  options.resourceOptions.allowSubDwordScratchAndLds = true;
  options.resourceOptions.flattenLds = false;
  options.resourceOptions.flattenScratch = false;
  options.resourceOptions.structuredCbv = true;
  options.resourceOptions.structuredSrvUav = true;
  options.bufferOptions.useTypedForRaw = false;
  options.bufferOptions.useTypedForStructured = false;
  options.bufferOptions.useTypedForSparseFeedback = true;
  options.bufferOptions.useRawForTypedAtomic = true;
  options.bufferOptions.minStructureAlignment = 4;
  options.scalarizeOptions.subDwordVectors = true;
  options.syncOptions.insertRovLocks = true;
  options.derivativeOptions.hoistNontrivialDerivativeOps = true;
  options.derivativeOptions.hoistNontrivialImplicitLodOps = false;
  options.derivativeOptions.hoistDescriptorLoads = true;
  options.cseOptions.relocateDescriptorLoad = true;
  // DXVK joins neighbouring slots into arrays, which would take their names away.
  options.descriptorIndexing.optimizeDescriptorIndexing = false;
  ir::Builder builder = convert_tokens(bytecode);
  ir::legalizeIr(builder, options);
  return builder;
}

void link(ir::Builder& builder, const Description& description, const Plan& plan) {
  ir::LowerIoPass lowering(builder);
  lowering.lowerSampleCountToSpecConstant(0);
  if (description.profile.starts_with("hs")) {
    lowering.resolvePatchConstantLocations(ir::IoMap::forOutputs(builder, 0));
  }
  if (!plan.previous_bytecode.empty()) {
    const ir::Builder previous = legal_form(plan.previous_bytecode);
    const ir::IoMap outputs = ir::IoMap::forOutputs(previous, 0);
    if (description.format == Format::Direct3d9) {
      lowering.resolveSemanticIo(outputs);
    }
    if (description.profile.starts_with("ds")) {
      lowering.resolvePatchConstantLocations(outputs);
    }
  } else if (description.profile.starts_with("ds")) {
    lowering.resolvePatchConstantLocations(ir::IoMap::forInputs(builder));
  }
}

/// The library takes an input's semantic from a name such as DXC gives it.
void name_by_semantics(ir::Builder& builder) {
  std::map<uint32_t, std::string> names;
  std::vector<ir::SsaDef> old_names;
  for (const ir::Op& op : builder) {
    if (op.getOpCode() == ir::OpCode::eSemantic) {
      names[builder.getOpForOperand(op, 0).getDef().getId()] =
          op.getLiteralString(2) + "_" + std::to_string(static_cast<uint32_t>(op.getOperand(1)));
    }
  }
  for (const ir::Op& op : builder) {
    if (op.getOpCode() == ir::OpCode::eDebugName &&
        names.contains(builder.getOpForOperand(op, 0).getDef().getId())) {
      old_names.push_back(op.getDef());
    }
  }
  for (const ir::SsaDef name : old_names) {
    builder.remove(name);
  }
  for (const auto& [id, name] : names) {
    builder.add(ir::Op::DebugName(ir::SsaDef(id), name.c_str()));
  }
}

}  // namespace

Translation translate_as_dxvk(std::string_view bytecode, const Description& description,
                              const Plan& plan) {
  ir::Builder builder = legal_form(bytecode);
  link(builder, description, plan);
  name_by_semantics(builder);
  const ir::RoundModes rounding = ir::RoundMode::eNearestEven | ir::RoundMode::eZero;
  const ir::DenormModes denormals = ir::DenormMode::eFlush | ir::DenormMode::ePreserve;
  SlotMapping mapping(description);
  back_end::SpirvBuilder writer(builder, mapping,
                                {.dualSourceBlending = plan.has_dual_source,
                                 .floatControls2 = true,
                                 .supportedRoundModesF16 = rounding,
                                 .supportedRoundModesF32 = rounding,
                                 .supportedRoundModesF64 = rounding,
                                 .supportedDenormModesF16 = denormals,
                                 .supportedDenormModesF32 = denormals,
                                 .supportedDenormModesF64 = denormals,
                                 .supportsZeroInfNanPreserveF16 = true,
                                 .supportsZeroInfNanPreserveF32 = true,
                                 .supportsZeroInfNanPreserveF64 = true});
  writer.buildSpirvBinary();
  Translation translation{.spirv = writer.getSpirvBinary()};
  take_origins(translation, true);
  return translation;
}

}  // namespace shaderlens::direct3d
