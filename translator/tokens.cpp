#include "tokens.hpp"

#include <dxbc/dxbc_api.h>
#include <dxbc/dxbc_disasm.h>
#include <fmt/format.h>
#include <sm3/sm3_converter.h>
#include <sm3/sm3_disasm.h>

#include <set>
#include <sstream>

#include "origin.hpp"
#include "shader.hpp"
#include "tracing.hpp"

namespace shaderlens::direct3d {
namespace {

namespace ir = dxbc_spv::ir;
namespace dxbc = dxbc_spv::dxbc;
namespace sm3 = dxbc_spv::sm3;
using dxbc_spv::util::ByteReader;

/// While one exists, it gets the library's messages.
class Complaints : public dxbc_spv::util::Logger {
 public:
  void message(dxbc_spv::util::LogLevel /*severity*/, const char* text) override {
    log_complaint(text);
  }
  dxbc_spv::util::LogLevel getMinimumSeverity() override {
    return dxbc_spv::util::LogLevel::eError;
  }
};

/// Every member of the state is 0 but these.
ir::SsaDef default_state(ir::Builder& builder, ir::BuiltIn state, const ir::Op& load) {
  const ir::Op& address = builder.getOpForOperand(load, 1);
  const auto member = static_cast<uint32_t>(address.getOperand(address.getOperandCount() - 1));
  if (state == ir::BuiltIn::eLegacyAlphaTest &&
      member == static_cast<uint32_t>(ir::LegacyAlphaTestLayout::eAlphaCompareOp)) {
    return builder.makeConstant(static_cast<uint32_t>(sm3::AlphaTestComparisonMode::eAlways));
  }
  const bool is_size = state == ir::BuiltIn::eLegacyPointArgs && member != 0;
  if (is_size) {
    return builder.makeConstant(
        member == static_cast<uint32_t>(ir::LegacyPointArgsLayout::ePointSizeMax) ? 64.0F : 1.0F);
  }
  return builder.makeConstantZero(load.getType());
}

/// DXVK has this state in specialisation constants, so the driver sees it as constants too.
void settle_legacy_state(ir::Builder& builder) {
  std::vector<std::pair<ir::SsaDef, ir::BuiltIn>> loads;
  for (const ir::Op& op : builder) {
    if (op.getOpCode() != ir::OpCode::eInputLoad) {
      continue;
    }
    const ir::Op& input = builder.getOpForOperand(op, 0);
    const auto state = ir::BuiltIn(input.getOperand(input.getFirstLiteralOperandIndex()));
    if (input.getOpCode() == ir::OpCode::eDclInputBuiltIn &&
        state >= ir::BuiltIn::eLegacyAlphaTest && state <= ir::BuiltIn::eLegacySamplerState) {
      loads.emplace_back(op.getDef(), state);
    }
  }
  for (const auto& [load, state] : loads) {
    builder.rewriteDef(load, default_state(builder, state, ir::Op(builder.getOp(load))));
  }
  ir::LowerIoPass lowering(builder);
  for (const auto& [input, buffer] :
       {std::pair(ir::BuiltIn::eLegacyConstBool, LegacyBuffer::Booleans),
        {ir::BuiltIn::eLegacyConstInt, LegacyBuffer::Integers},
        {ir::BuiltIn::eLegacyConstFloat, LegacyBuffer::Floats},
        {ir::BuiltIn::eLegacyTextureStage, LegacyBuffer::BumpMaps}}) {
    lowering.lowerLegacyBuiltInToCbv(input, 0, static_cast<uint32_t>(buffer));
  }
}

struct LegacyCode {
  sm3::ShaderInfo info;
  std::vector<sm3::Instruction> instructions;
  /// By the offsets of the instructions.
  std::map<uint64_t, unsigned> origins;
  /// By their first four letters.
  std::map<std::string, Bytes> comments;
  sm3::ConstantTable constants;
};

LegacyCode parse_legacy(std::string_view bytecode) {
  sm3::Parser parser(ByteReader(bytecode.data(), bytecode.size()));
  LegacyCode code{parser.getShaderInfo()};
  while (parser) {
    const size_t offset = parser.getByteOffset();
    code.origins.emplace(offset, code.origins.size() + 1);
    const sm3::Instruction& own = code.instructions.emplace_back(parser.parseInstruction());
    if (!own) {
      throw Damage(fmt::format("there is no instruction at byte {}", offset));
    }
    if (own.getOpCode() == sm3::OpCode::eComment && own.getCommentDataSize() >= 4) {
      const Bytes comment = Bytes{bytecode, "it"}.slice(offset + 4, own.getCommentDataSize());
      code.comments[std::string(comment.slice(0, 4).data)] = comment.from(4);
      if (comment.data.starts_with("CTAB")) {
        code.constants = sm3::ConstantTable(ByteReader(comment.data.data(), comment.data.size()));
      }
    }
  }
  return code;
}

/// `entry` is a D3DXSHADER_CONSTANTINFO of `table`. Each row or column takes a register.
Member legacy_member(const Bytes& table, const Bytes& entry) {
  const std::set<unsigned> matrix_classes = {2, 3};
  const auto set = static_cast<sm3::ConstantType>(entry.at<uint16_t>(4));
  const unsigned bytes = set == sm3::ConstantType::eBool ? 4 : 16;
  const unsigned registers = entry.at<uint16_t>(8);
  const unsigned kind = table.at<uint16_t>(entry.at(12));
  Member member{.name = table.text_at(entry.at(0)),
                .offset = entry.at<uint16_t>(6) * bytes,
                .scalar = set == sm3::ConstantType::eFloat4 ? Scalar::Float : Scalar::Signed,
                .columns = bytes / 4};
  if (matrix_classes.contains(kind) && registers == 4) {
    member.rows = 4;
  } else if (registers > 1) {
    member.count = registers;
    member.stride = bytes;
  }
  return member;
}

/// The library reads the constant table only if FXC wrote it.
void name_legacy_bindings(const LegacyCode& code, std::vector<Binding>& bindings) {
  constexpr std::array buffer_names = {"booleans", "integers", "constants", "bump_maps"};
  constexpr uint64_t entry_bytes = 20;
  const auto found = code.comments.find("CTAB");
  const Bytes table = found == code.comments.end() ? Bytes() : found->second;
  for (Binding& binding : bindings) {
    binding.name = binding.kind == 'b' ? buffer_names.at(binding.first) : "";
    for (unsigned index = 0; !table.data.empty() && index < table.at(12); ++index) {
      const Bytes entry = table.from(table.at(16) + (index * entry_bytes));
      const unsigned set = entry.at<uint16_t>(4);
      const bool is_sampler = static_cast<sm3::ConstantType>(set) == sm3::ConstantType::eSampler;
      if (is_sampler && binding.kind != 'b' && entry.at<uint16_t>(6) == binding.first) {
        binding.name = table.text_at(entry.at(0)) + (binding.kind == 's' ? "_sampler" : "");
      } else if (!is_sampler && binding.kind == 'b' && set == binding.first) {
        binding.members.push_back(legacy_member(table, entry));
      }
    }
  }
}

void add_binding(const ir::Op& op, char kind, std::vector<Binding>& bindings) {
  Binding binding{kind, static_cast<uint32_t>(op.getOperand(1)),
                  static_cast<uint32_t>(op.getOperand(2)), static_cast<uint32_t>(op.getOperand(3))};
  if (kind == 't' || kind == 'u') {
    const auto resource = ir::ResourceKind(op.getOperand(4));
    binding.shape = resource < ir::ResourceKind::eImage1D ? Shape::RawBuffer : Shape::Other;
    binding.shape = resource == ir::ResourceKind::eBufferTyped ? Shape::TypedBuffer : binding.shape;
  }
  if (find_binding(bindings, kind, binding.space, binding.first) == bindings.size()) {
    bindings.push_back(binding);
  }
}

}  // namespace

ir::Builder convert_tokens(std::string_view bytecode) {
  if (!is_container(bytecode) &&
      bytecode.rfind(std::string_view("\xff\xff\0\0", 4)) == std::string_view::npos) {
    throw Damage("its code is cut short");
  }
  const Complaints complaints;
  ir::Builder builder;
  const ByteReader reader(bytecode.data(), bytecode.size());
  // The class instances of interfaces are in the first slot that a shader cannot name.
  const bool has_worked =
      is_container(bytecode)
          ? dxbc::Converter(dxbc::Container(reader),
                            {.includeDebugNames = true, .classInstanceRegisterIndex = 15})
                .convertShader(builder)
          : sm3::Converter(reader, {.includeDebugNames = true}).convertShader(builder);
  if (!has_worked) {
    fail("dxbc-spirv cannot read its code, which may be damaged");
  }
  if (!is_container(bytecode)) {
    settle_legacy_state(builder);
  }
  return builder;
}

Description describe_tokens(std::string_view bytecode) {
  static const std::map<ir::OpCode, char> kinds = {{ir::OpCode::eDclCbv, 'b'},
                                                   {ir::OpCode::eDclSrv, 't'},
                                                   {ir::OpCode::eDclUav, 'u'},
                                                   {ir::OpCode::eDclSampler, 's'}};
  constexpr std::array profiles = {"ps", "vs", "gs", "hs", "ds", "cs"};
  Description description;
  for (const ir::Op& op : convert_tokens(bytecode)) {
    if (const auto kind = kinds.find(op.getOpCode()); kind != kinds.end()) {
      add_binding(op, kind->second, description.bindings);
    }
  }
  if (const std::optional<Bytes> part = token_part(bytecode)) {
    const uint32_t version = part->at(0);
    description.format = Format::Dxbc;
    description.profile =
        fmt::format("{}_{}_{}", profiles.at(version >> 16), version >> 4 & 0xf, version & 0xf);
  } else {
    description.format = Format::Direct3d9;
    description.profile = fmt::format("{}_{}_{}", bytecode[2] == '\xff' ? "ps" : "vs",
                                      int{bytecode[1]}, int{bytecode[0]});
    name_legacy_bindings(parse_legacy(bytecode), description.bindings);
  }
  description.exports = {{.name = "main", .stage = description.profile.substr(0, 2)}};
  return description;
}

Trace disassemble_tokens(std::string_view bytecode) {
  std::ostringstream text;
  unsigned count = 0;
  if (const std::optional<Bytes> part = token_part(bytecode)) {
    dxbc::Parser parser(dxbc::Container(bytecode.data(), bytecode.size()).getCodeChunk());
    dxbc::Disassembler::Options options;
    options.indent = true;
    dxbc::Disassembler disassembler(options, parser.getShaderInfo());
    while (parser) {
      mark(text.tellp(), ++count);
      disassembler.disassembleOp(text, parser.parseInstruction());
      text << '\n';
    }
    return take_listing(text.str());
  }
  const LegacyCode code = parse_legacy(bytecode);
  sm3::Disassembler::Options options;
  options.indent = true;
  sm3::Disassembler disassembler(options, code.info);
  for (const sm3::Instruction& instruction : code.instructions) {
    ++count;
    if (instruction.getOpCode() != sm3::OpCode::eComment) {
      mark(text.tellp(), count);
      disassembler.disassembleOp(text, instruction, code.constants);
      text << '\n';
    }
  }
  return take_listing(text.str());
}

Trace trace_comment(std::string_view bytecode) {
  const LegacyCode code = parse_legacy(bytecode);
  const auto comment = code.comments.find("DBUG");
  return comment == code.comments.end() ? Trace() : trace_direct3d9(comment->second, code.origins);
}

}  // namespace shaderlens::direct3d
