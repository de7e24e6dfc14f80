#include "compile/spirv/module.hpp"

#include <fmt/format.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {
namespace {

constexpr size_t header_words = 5;
constexpr spv_target_env newest_vulkan = SPV_ENV_VULKAN_1_4;

uint32_t first_word(const std::string& bytes) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data(), std::min(bytes.size(), sizeof(word)));
  return word;
}

Module split(const Words& words, const std::string& file) {
  if (words.size() < header_words) {
    throw Error(Status::InputFailed, "invalid SPIR-V: it ends inside its header", file);
  }
  Module module{.version = words[1], .generator = words[2], .bound = words[3]};
  for (std::span rest = std::span(words).subspan(header_words); !rest.empty();) {
    const uint32_t count = rest[0] >> spv::WordCountShift;
    if (count == 0 || count > rest.size()) {
      throw Error(Status::InputFailed,
                  fmt::format("invalid SPIR-V: the instruction at word {} is {}",
                              words.size() - rest.size(), count == 0 ? "empty" : "cut short"),
                  file);
    }
    module.operations.push_back({static_cast<spv::Op>(rest[0] & spv::OpCodeMask),
                                 Words(rest.begin() + 1, rest.begin() + count)});
    rest = rest.subspan(count);
  }
  return module;
}

/// The version in the comment that spirv-dis writes. The rules for a module differ by version.
std::optional<uint32_t> stated_version(const std::string& text) {
  const std::string label = "; Version: 1.";
  const size_t place = text.find(label);
  const char minor = place == std::string::npos ? '\0' : text[place + label.size()];
  if (minor < '0' || minor > '6') {
    return std::nullopt;
  }
  return 0x10000U | static_cast<uint32_t>(minor - '0') << 8;
}

Stage stage_of(spv::ExecutionModel model) {
  using enum spv::ExecutionModel;
  switch (model) {
    case Vertex:
      return Stage::Vertex;
    case TessellationControl:
      return Stage::Hull;
    case TessellationEvaluation:
      return Stage::Domain;
    case Geometry:
      return Stage::Geometry;
    case Fragment:
      return Stage::Fragment;
    case GLCompute:
      return Stage::Compute;
    case TaskNV:
    case TaskEXT:
      return Stage::Task;
    case MeshNV:
    case MeshEXT:
      return Stage::Mesh;
    case RayGenerationKHR:
      return Stage::RayGeneration;
    case IntersectionKHR:
      return Stage::Intersection;
    case AnyHitKHR:
      return Stage::AnyHit;
    case ClosestHitKHR:
      return Stage::ClosestHit;
    case MissKHR:
      return Stage::Miss;
    default:
      return Stage::Callable;
  }
}

}  // namespace

std::string Operation::string_at(size_t index) const {
  if (index >= operands.size()) {
    return {};
  }
  const auto* start = reinterpret_cast<const char*>(&operands[index]);
  return {start, strnlen(start, (operands.size() - index) * sizeof(uint32_t))};
}

bool is_binary(const std::string& bytes) {
  const uint32_t word = first_word(bytes);
  return word == spv::MagicNumber || __builtin_bswap32(word) == spv::MagicNumber;
}

Module parse(const std::string& bytes, const std::string& file) {
  if (!is_binary(bytes) || bytes.size() % sizeof(uint32_t) != 0) {
    throw Error(Status::InputFailed,
                is_binary(bytes) ? "invalid SPIR-V: its size is not a multiple of 4 bytes"
                                 : "invalid SPIR-V: it does not start with the magic number",
                file);
  }
  Words words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) {
      word = __builtin_bswap32(word);
    }
  }
  return split(words, file);
}

Module assemble(const std::string& text, const std::string& file) {
  std::vector<Diagnostic> problems;
  spvtools::SpirvTools tools(newest_vulkan);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t& place, const char* message) {
        problems.push_back({Severity::Error, message, file, static_cast<unsigned>(place.line + 1),
                            static_cast<unsigned>(place.column + 1)});
      });
  Words words;
  if (!tools.Assemble(text, &words)) {
    problems.resize(1, {.message = "this is not SPIR-V assembly", .file = file});
    throw Error(Status::InputFailed, problems);
  }
  Module module = split(words, file);
  if (const std::optional<uint32_t> version = stated_version(text)) {
    module.version = *version;
  } else if (find_violation(module)) {
    // Before 1.4, entry points list fewer variables and buffers may be BufferBlock.
    Module older = module;
    older.version = 0x10300;
    return find_violation(older) ? module : older;
  }
  return module;
}

std::optional<std::string> find_violation(const Module& module) {
  std::string violation;
  spvtools::SpirvTools tools(newest_vulkan);
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (violation.empty() && level <= SPV_MSG_ERROR) {
          violation = message;
        }
      });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  options.SetAllowOffsetTextureOperand(true);
  const Words words = to_words(module);
  if (tools.Validate(words.data(), words.size(), options)) {
    return std::nullopt;
  }
  violation.erase(violation.find_last_not_of(" \n") + 1);
  return violation;
}

Module from_words(const Words& words) {
  return parse({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)}, "");
}

Words to_words(const Module& module) {
  Words words = {spv::MagicNumber, module.version, module.generator, module.bound, 0};
  for (const Operation& operation : module.operations) {
    const auto count = static_cast<uint32_t>(operation.operands.size() + 1);
    words.push_back(count << spv::WordCountShift | static_cast<uint32_t>(operation.opcode));
    words.insert(words.end(), operation.operands.begin(), operation.operands.end());
  }
  return words;
}

std::string disassemble(const Module& module) {
  std::string text;
  spvtools::SpirvTools(newest_vulkan)
      .Disassemble(to_words(module), &text,
                   SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  return text;
}

std::vector<unsigned> lines_of_operations(const std::string& text) {
  std::vector<unsigned> lines;
  unsigned line = 1;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool starts_word = at == 0 || std::isspace(static_cast<unsigned char>(text[at - 1])) != 0;
    if (quoted && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      quoted = !quoted;
    } else if (!quoted && text[at] == ';') {
      at = std::min(text.find('\n', at), text.size());
    } else if (!quoted && starts_word && text.compare(at, 2, "Op") == 0 &&
               std::isupper(static_cast<unsigned char>(text[at + 2])) != 0) {
      lines.push_back(line);
    }
    line += at < text.size() && text[at] == '\n' ? 1 : 0;
  }
  return lines;
}

std::vector<Shape> shapes_of(const Module& module) {
  std::vector<Shape> shapes;
  const auto on_header = [](spv_endianness_t, const spv_parsed_header_t&) { return SPV_SUCCESS; };
  const auto on_instruction = [&](const spv_parsed_instruction_t& instruction) {
    Shape& shape =
        shapes.emplace_back(instruction.result_id, std::vector<bool>(instruction.num_words - 1));
    for (const auto& operand : std::span(instruction.operands, instruction.num_operands)) {
      shape.is_id[operand.offset - 1] =
          operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID ||
          operand.type == SPV_OPERAND_TYPE_RESULT_ID || operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
          operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
    }
    return SPV_SUCCESS;
  };
  spvtools::SpirvTools(newest_vulkan).Parse(to_words(module), on_header, on_instruction);
  return shapes;
}

std::vector<EntryPoint> entry_points(const Module& module) {
  std::vector<EntryPoint> entries;
  for (const Operation& operation : module.operations) {
    if (operation.opcode == spv::Op::OpEntryPoint) {
      const std::string name = operation.string_at(2);
      const std::span interface = std::span(operation.operands).subspan(3 + (name.size() / 4));
      entries.push_back({name, stage_of(static_cast<spv::ExecutionModel>(operation.at(0))),
                         operation.at(1), Words(interface.begin(), interface.end())});
    }
  }
  return entries;
}

}  // namespace shaderlens::spirv
