#include "compile/spirv/module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::spirv {
namespace {

constexpr size_t header_words = 5;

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

Module from_words(const Words& words) {
  return split(words, "");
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

void add_decoration(Module& module, Id target, spv::Decoration which, const Words& values) {
  Words operands = values;
  operands.insert(operands.begin(), {target, static_cast<uint32_t>(which)});
  module.operations.insert(
      std::ranges::find(module.operations, spv::Op::OpDecorate, &Operation::opcode),
      {spv::Op::OpDecorate, std::move(operands)});
}

std::vector<spv::Capability> capabilities_of(const Module& module) {
  std::vector<spv::Capability> capabilities;
  for (const Operation& operation : module.operations) {
    if (operation.opcode == spv::Op::OpCapability) {
      capabilities.push_back(static_cast<spv::Capability>(operation.at(0)));
    }
  }
  return capabilities;
}

std::vector<std::string> extensions_of(const Module& module) {
  std::vector<std::string> extensions;
  for (const Operation& operation : module.operations) {
    if (operation.opcode == spv::Op::OpExtension) {
      extensions.push_back(operation.string_at(0));
    }
  }
  return extensions;
}

EntryPoint entry_point_of(const Module& module, const StageCode& code) {
  const std::vector<EntryPoint> entries = entry_points(module);
  return *std::ranges::find_if(entries, [&](const EntryPoint& entry) {
    return entry.name == code.entry && vulkan_stage(entry.stage) == code.stage;
  });
}

bool knows_its_wave(const Module& module) {
  return std::ranges::any_of(capabilities_of(module), [](spv::Capability capability) {
    using enum spv::Capability;
    return (capability >= GroupNonUniform && capability <= GroupNonUniformQuad) ||
           capability == SubgroupBallotKHR || capability == SubgroupVoteKHR ||
           capability == CooperativeMatrixKHR || capability == ComputeDerivativeGroupQuadsKHR ||
           capability == ComputeDerivativeGroupLinearKHR;
  });
}

}  // namespace shaderlens::spirv
