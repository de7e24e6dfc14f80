#include "compile/direct3d/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compile/direct3d/container.hpp"
#include "compile/direct3d/root_blob.hpp"
#include "compile/pipeline/pipeline.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::direct3d {
namespace {

/// Direct3D's limit, where a table takes one and a root descriptor two.
constexpr unsigned most_root_words = 64;
/// Of an inferred signature. Five stages leave room for their tables.
constexpr unsigned most_root_buffers = 16;

std::string own_signature(const Bytecode& bytecode) {
  if (!bytecode.description.root_signature.empty()) {
    return root_signature_text(bytecode.description.root_signature, bytecode.file);
  }
  return is_container(bytecode.bytes) ? root_signature_text(bytecode.bytes, bytecode.file) : "";
}

std::string embedded_signature(const std::vector<PlacedStage>& stages) {
  std::string found;
  const Bytecode* owner = nullptr;
  for (const PlacedStage& stage : stages) {
    const std::string own = own_signature(stage.bytecode);
    if (!own.empty() && owner != nullptr && own != found) {
      refuse_state("root_signature",
                   fmt::format("{} and {} have different ones", owner->file, stage.bytecode.file));
    }
    if (!own.empty()) {
      found = own;
      owner = &stage.bytecode;
    }
  }
  return found;
}

std::string visibility_of(Stage stage) {
  // D3D12_SHADER_VISIBILITY, by our stages.
  constexpr std::array visibilities = {1U, 2U, 3U, 4U, 6U, 7U, 5U};
  return stage < Stage::Compute ? visibility_clause(visibilities.at(static_cast<size_t>(stage)))
                                : "";
}

/// As many engines have it: constant buffers in the root, a table of views and one of samplers.
void infer_clauses(Stage stage, const std::vector<const Binding*>& bindings, unsigned& root_buffers,
                   std::vector<std::string>& clauses) {
  static const std::map<char, const char*> names = {
      {'b', "CBV"}, {'t', "SRV"}, {'u', "UAV"}, {'s', "Sampler"}};
  // Unbounded ranges all start at the beginning of a table of their own.
  std::map<std::pair<bool, bool>, std::vector<std::string>> tables;
  for (const Binding* binding : bindings) {
    std::string text =
        open_clause(names.at(binding->kind), binding->kind, binding->first, binding->space);
    const bool is_rooted = binding->kind == 'b' || binding->shape == Shape::AccelerationStructure;
    if (is_rooted && binding->count == 1 && root_buffers < most_root_buffers) {
      ++root_buffers;
      clauses.push_back(text + visibility_of(stage) + ")");
      continue;
    }
    if (binding->count != 1) {
      text += ", numDescriptors=" +
              (binding->count == 0 ? "unbounded, offset=0" : std::to_string(binding->count));
    }
    tables[{binding->kind == 's', binding->count == 0}].push_back(text + ")");
  }
  for (const auto& [kind, ranges] : tables) {
    clauses.push_back(
        fmt::format("DescriptorTable({}{})", fmt::join(ranges, ", "), visibility_of(stage)));
  }
}

RegisterRange range_of(const Binding& binding) {
  return {binding.kind, binding.first, binding.space, std::max(binding.count, 1U)};
}

/// For the bindings that `signature` lacks. A library's shaders have them in local signatures.
std::vector<std::string> infer_missing(const std::vector<PlacedStage>& stages,
                                       const std::string& signature) {
  std::vector<std::string> clauses;
  unsigned root_buffers = signature.empty() ? 0 : most_root_buffers;
  RootSignature known = parse_root_signature(signature);
  for (const PlacedStage& stage : stages) {
    std::vector<const Binding*> missing;
    for (const Binding& binding : stage.bytecode.description.bindings) {
      if (!find_home(known, range_of(binding), stage.stage).problem.empty()) {
        missing.push_back(&binding);
      }
    }
    infer_clauses(stage.stage, missing, root_buffers, clauses);
    known = parse_root_signature(fmt::format("{}, {}", signature, fmt::join(clauses, ", ")));
  }
  return clauses;
}

void choose_signature(Layout& layout, const std::optional<std::string>& given) {
  const bool is_given = given && given != "none";
  std::string& text = layout.root_signature;
  text = given ? given.value() : embedded_signature(layout.stages);
  text = given && !is_given ? "" : text;
  layout.origin = is_given ? "as given" : "the shader's own";
  if (text.empty() || is_ray_tracing(layout.stages.front().stage)) {
    const std::vector<std::string> clauses = infer_missing(layout.stages, text);
    if (text.empty()) {
      layout.origin = "inferred, with constant buffers in the root and the rest in tables";
    } else if (!clauses.empty()) {
      layout.origin += ", with tables for what local signatures would hold";
      text += ", ";
    }
    text += fmt::to_string(fmt::join(clauses, ", "));
    text = text.empty() ? "RootFlags(0)" : text;
  }
}

/// Gives each parameter its index among the addresses, or its first word.
std::vector<Placement> lay_out_parameters(const RootSignature& signature, Layout& layout) {
  std::vector<Placement> all;
  uint64_t words = 0;
  for (const RootParameter& parameter : signature) {
    Placement& own = all.emplace_back();
    if (parameter.kind == RootParameter::Kind::Descriptor) {
      own = {Placement::Kind::Address, layout.root_addresses++};
    } else if (parameter.kind == RootParameter::Kind::Constants) {
      own = {Placement::Kind::Constants, static_cast<unsigned>(words)};
      words += parameter.constant_words;
    } else if (parameter.kind == RootParameter::Kind::Table) {
      own = {Placement::Kind::Table, layout.tables++};
    }
  }
  if (const uint64_t total = words + layout.tables + (2ULL * layout.root_addresses);
      total > most_root_words) {
    refuse_state("root_signature",
                 fmt::format("it takes {} words, and Direct3D allows {}", total, most_root_words));
  }
  layout.constant_words = static_cast<unsigned>(words);
  for (Placement& own : all) {
    own.index += own.kind == Placement::Kind::Table ? layout.constant_words : 0;
  }
  return all;
}

void place_in_signature(Layout& layout) {
  const RootSignature signature = parse_root_signature(layout.root_signature);
  const std::vector<Placement> parameters = lay_out_parameters(signature, layout);
  for (PlacedStage& stage : layout.stages) {
    const std::vector<Binding>& bindings = stage.bytecode.description.bindings;
    for (unsigned index = 0; index < bindings.size(); ++index) {
      const Binding& binding = bindings[index];
      RegisterHome home = find_home(signature, range_of(binding), stage.stage);
      const bool is_buffer = binding.kind == 'b' || binding.shape >= Shape::RawBuffer;
      if (home.problem.empty() && !is_buffer &&
          parameters[home.parameter].kind == Placement::Kind::Address) {
        home.problem = "a root descriptor must be a raw or structured buffer, unlike";
      }
      if (!home.problem.empty()) {
        refuse_state("root_signature",
                     fmt::format("{} {}{}, which the {} shader of {} uses", home.problem,
                                 binding.name.empty() ? "" : "`" + binding.name + "` at ",
                                 register_name(range_of(binding)), shaderlens::name_of(stage.stage),
                                 stage.bytecode.file));
      }
      stage.placements[index] = parameters[home.parameter];
      stage.placements[index].offset = home.offset;
      if (signature[home.parameter].kind == RootParameter::Kind::Constants) {
        stage.constant_words[index] = signature[home.parameter].constant_words;
      } else if (signature[home.parameter].kind == RootParameter::Kind::StaticSampler) {
        stage.static_samplers[index] = signature[home.parameter].sampler;
      }
    }
  }
}

}  // namespace

std::string name_of(const Binding& binding) {
  if (!binding.name.empty()) {
    return binding.name;
  }
  return fmt::format("{}{}{}", binding.kind, binding.first,
                     binding.space == 0 ? "" : fmt::format("_space{}", binding.space));
}

Layout place_resources(std::vector<PlacedStage> stages, const std::optional<std::string>& given) {
  Layout layout{.stages = std::move(stages), .is_direct3d12 = given && given != "none"};
  const Bytecode* legacy = nullptr;
  bool has_container = false;
  for (PlacedStage& stage : layout.stages) {
    const Description& description = stage.bytecode.description;
    stage.placements.resize(description.bindings.size());
    legacy = description.format == Format::Direct3d9 ? &stage.bytecode : legacy;
    has_container |= description.format != Format::Direct3d9;
    layout.is_direct3d12 |= description.format == Format::Dxil ||
                            description.profile.ends_with("5_1") ||
                            (!given && !own_signature(stage.bytecode).empty());
  }
  if (legacy != nullptr && (has_container || layout.is_direct3d12)) {
    throw Error(Status::WrongUsage,
                has_container ? "Direct3D 9 bytecode cannot share a pipeline with later bytecode"
                              : "Direct3D 9 has no root signatures",
                legacy->file);
  }
  if (layout.is_direct3d12) {
    choose_signature(layout, given);
    place_in_signature(layout);
  }
  return layout;
}

}  // namespace shaderlens::direct3d
