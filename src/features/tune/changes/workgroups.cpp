// The sizes of workgroups and waves, and the layout of shared memory.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {
namespace {

using GroupSize = std::array<uint32_t, 3>;

/// The compilers fold the group's size and its barriers away, so those are sought in the text.
bool knows_its_workgroup(const TunedShader& subject) {
  const spirv::Reflection& reflection = subject.reflection;
  const auto is_about_group = [](spv::BuiltIn built_in) {
    return built_in != spv::BuiltIn::GlobalInvocationId && built_in != spv::BuiltIn::WorkgroupSize;
  };
  const spirv::Module module =
      spirv::from_words(code_of(subject.built.build.job, Stage::Compute).spirv);
  return reflection.shared_bytes != 0 || knows_its_wave(module) ||
         std::ranges::any_of(reflection.built_ins, is_about_group) ||
         std::ranges::count(module.operations, spv::Op::OpControlBarrier,
                            &spirv::Operation::opcode) != 0 ||
         subject.source.files->tree().mentions({"gl_WorkGroupSize"});
}

/// The lexeme of the bracket after `numthreads` or `workgroup_size`, if one belongs to the entry
/// point.
std::optional<size_t> find_size_attribute(const Lexemes& lexemes, std::string_view entry) {
  std::optional<size_t> attribute;
  for (size_t at = 0; at < lexemes.code.size(); ++at) {
    if (is_among(lexemes[at], "numthreads NumThreads workgroup_size")) {
      attribute = at + 1;
    } else if (lexemes[at] == "}") {
      attribute.reset();
    } else if (lexemes[at] == entry && lexemes[at + 1] == "(" && attribute) {
      return attribute;
    }
  }
  return std::nullopt;
}

/// GLSL's.
void edit_local_size(const Lexemes& lexemes, size_t file, const GroupSize& size,
                     std::vector<TextEdit>& edits) {
  const std::vector<Lexeme>& code = lexemes.code;
  const bool has_y = std::ranges::count(code, "local_size_y", &Lexeme::text) != 0;
  for (size_t at = 0; at + 3 < code.size(); ++at) {
    if (!is_among(lexemes[at], "local_size_x local_size_y")) {
      continue;
    }
    size_t last = lexemes.closing(at + 2);
    while (last + 2 < code.size() && !is_among(lexemes[last + 1], ", )")) {
      last = lexemes.closing(last + 1);
    }
    const bool is_x = lexemes[at].ends_with('x');
    edits.push_back(
        {file, code[at + 2].begin, code.at(std::min(last, code.size() - 1)).end(),
         fmt::format("{}{}", size.at(is_x ? 0 : 1),
                     has_y || size[1] == 1 ? "" : fmt::format(", local_size_y = {}", size[1]))});
  }
}

/// None if the size is not written in one place that may be edited.
std::vector<TextEdit> edits_for_size(const TunedShader& subject, const GroupSize& size) {
  std::vector<TextEdit> edits;
  for (size_t file = 0; file < subject.files.size(); ++file) {
    const Lexemes& lexemes = subject.syntax.files[file];
    const std::vector<Lexeme>& code = lexemes.code;
    if (!subject.files[file].is_editable) {
      continue;
    }
    if (const std::optional<size_t> open = find_size_attribute(lexemes, subject.source.entry);
        open && lexemes.closing(*open) < code.size()) {
      const bool is_spaced =
          subject.files[file].text[code[*open + 2].end()] == ' ' || lexemes[*open + 2] != ",";
      const size_t axes = subject.source.language == Language::Wgsl ? 2 : 3;
      edits.push_back(
          {file, code[*open + 1].begin, code[lexemes.closing(*open) - 1].end(),
           fmt::to_string(fmt::join(std::span(size).first(axes), is_spaced ? ", " : ","))});
    }
    edit_local_size(lexemes, file, size, edits);
  }
  return edits.size() > (subject.is_glsl ? 2 : 1) ? std::vector<TextEdit>() : edits;
}

std::string describe_group(const GroupSize& size) {
  return fmt::to_string(fmt::join(std::span(size).first(size[1] > 1 ? 2 : 1), "x"));
}

}  // namespace

std::vector<ProposedChange> resize_workgroups(const TunedShader& subject) {
  const GroupSize& old = subject.reflection.workgroup_size;
  if (subject.source.stage != Stage::Compute || old[2] > 1 || knows_its_workgroup(subject)) {
    return {};
  }
  const bool is_flat = subject.groups[1] * old[1] > 1;
  const bool writes_buffer =
      std::ranges::any_of(subject.reflection.resources, [](const spirv::Resource& each) {
        return (each.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && !each.read_only) ||
               each.type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
      });
  const std::vector<GroupSize> flat = {{8, 8, 1},  {16, 8, 1}, {16, 16, 1},
                                       {32, 4, 1}, {32, 8, 1}, {8, 16, 1}};
  std::vector<ProposedChange> changes;
  for (const GroupSize& size :
       is_flat ? flat : std::vector<GroupSize>{{64, 1, 1}, {128, 1, 1}, {256, 1, 1}}) {
    GroupSize groups = subject.groups;
    bool divides = true;
    for (size_t axis = 0; axis < 2; ++axis) {
      const uint64_t invocations = uint64_t{groups.at(axis)} * old.at(axis);
      divides &= invocations % size.at(axis) == 0;
      groups.at(axis) = static_cast<uint32_t>((invocations + size.at(axis) - 1) / size.at(axis));
    }
    const Workload& workload = subject.built.request.workload;
    const bool has_dispatch = workload.dispatch || workload.replay;
    ProposedChange change{
        "workgroup",
        fmt::format("workgroups of {}, not {}", describe_group(size), describe_group(old)),
        "workgroup", edits_for_size(subject, size)};
    change.is_exact = true;
    change.adjust = [=](Request& request) {
      request.workload.dispatch = has_dispatch ? std::optional(groups) : std::nullopt;
    };
    change.host = {fmt::format(
        "Divide the size of the work by {} and round up: dispatch {} workgroups where it "
        "dispatched {}.",
        describe_group(size), fmt::join(groups, "x"), fmt::join(subject.groups, "x"))};
    if (writes_buffer && (old[0] % size[0] != 0 || old[1] % size[1] != 0)) {
      change.host.emplace_back(
          "If that rounds up, more invocations run beyond the end, so the shader must check its "
          "id.");
    }
    if (size != old && !change.edits.empty() && (divides || !has_dispatch)) {
      changes.push_back(std::move(change));
    }
  }
  return changes;
}

std::vector<ProposedChange> resize_waves(const TunedShader& subject, const Report& report) {
  std::vector<ProposedChange> changes;
  if (knows_its_wave(
          spirv::from_words(code_of(subject.built.build.job, subject.source.stage).spirv)) ||
      !subject.built.build.wave_size_attribute.empty()) {
    return changes;
  }
  for (const TargetResult& result : report.results) {
    const Shader* shader = primary_shader(result, subject.source.stage);
    for (const unsigned size : result.target.wave_sizes) {
      if (shader == nullptr || size == shader->listing.wave_size) {
        continue;
      }
      const std::string card = result.card.name;
      changes.push_back(
          {.kind = "wave_size",
           .text = fmt::format("waves of {} lanes on {}, not {}", size, card,
                               shader->listing.wave_size),
           .slot = "wave " + card,
           .adjust =
               [=](Request& request) {
                 request.wave_size = size;
                 request.targets = {card};
               },
           .host = {fmt::format(
               "On {}, make the pipeline with a requiredSubgroupSize of {}{}.", result.card.title,
               size,
               subject.source.language == Language::Hlsl && subject.source.stage == Stage::Compute
                   ? fmt::format(", or compile it with [WaveSize({})]", size)
                   : "")}});
    }
  }
  return changes;
}

std::vector<ProposedChange> pad_shared_arrays(const TunedShader& subject) {
  std::vector<ProposedChange> changes;
  for (size_t file = 0; file < subject.files.size(); ++file) {
    const Lexemes& lexemes = subject.syntax.files[file];
    for (size_t at = 0; subject.files[file].is_editable && at < lexemes.code.size(); ++at) {
      if (!is_among(lexemes[at], "shared groupshared") || lexemes[at + 3] != "[") {
        continue;
      }
      const size_t open = lexemes.closing(at + 3) + 1;
      const size_t close = lexemes.closing(open);
      if (lexemes[open] != "[" || lexemes[close + 1] != ";") {
        continue;
      }
      const size_t begin = lexemes.code[open + 1].begin;
      const size_t end = lexemes.code[close - 1].end();
      const std::string length = subject.files[file].text.substr(begin, end - begin);
      changes.push_back({.kind = "form",
                         .text = fmt::format("one more element in each row of `{}`, at {}",
                                             lexemes[at + 2], subject.place_of(file, at)),
                         .slot = "padding " + subject.place_of(file, at),
                         .edits = {{file, begin, end,
                                    (close == open + 2 ? length : "(" + length + ")") + " + 1"}},
                         .is_exact = true});
    }
  }
  return changes;
}

}  // namespace shaderlens::tuning
