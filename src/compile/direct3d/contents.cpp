#include "compile/direct3d/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

// NOLINTBEGIN(misc-no-recursion): the translator limits how deep structures nest.
namespace shaderlens::direct3d {
namespace {

using spirv::Id;
using spv::Op;

constexpr unsigned bytes_in_register = 16;
/// As many as an estimate makes up one by one.
constexpr unsigned guessed_registers = 1024;
constexpr unsigned largest_constant_buffer = 1 << 16;

/// Follows each loaded word through the operations that only move it, to those that use it.
class WordFollower {
 public:
  explicit WordFollower(const spirv::Module& module) : module_(module), declared_(module) {}

  std::map<Id, WordUses> run() {
    const std::vector<spirv::Shape> shapes = shapes_of(module_);
    for (size_t at = 0; at < shapes.size(); ++at) {
      const spirv::Operation& operation = module_.operations[at];
      if (operation.opcode == Op::OpLoad) {
        load(operation);
      } else if (!move(operation)) {
        for (size_t index = 0; index < operation.operands.size(); ++index) {
          if (shapes[at].is_id[index]) {
            use(operation.operands[index]);
          }
        }
      }
    }
    return std::move(uses_);
  }

 private:
  using Words = std::vector<spirv::RawPlace>;
  using Components = std::vector<Words>;

  void load(const spirv::Operation& operation) {
    spirv::RawPlace place = place_of(declared_, operation.at(2));
    if (place.variable == 0 || scalar_of(declared_, operation.at(0)).at(1) != 32) {
      return;
    }
    for (uint32_t index = 0; index < component_count(declared_, operation.at(0)); ++index) {
      words_[operation.at(1)].push_back({place});
      place.offset += 4;
    }
  }

  /// For each component of a value, the words that it may be. A value of no words has empty ones.
  [[nodiscard]] Components components_of(Id value) const {
    const auto found = words_.find(value);
    return found != words_.end() ? found->second
                                 : Components(component_count(declared_, declared_[value].at(0)));
  }

  bool move(const spirv::Operation& operation) {
    const std::span<const Id> all = operation.operands;
    Components moved;
    const auto append = [&](std::span<const Id> parts) {
      for (const Id part : parts) {
        std::ranges::move(components_of(part), std::back_inserter(moved));
      }
    };
    const auto choose = [&](std::span<const uint32_t> indices) {
      const Components offered = std::exchange(moved, {});
      for (const uint32_t index : indices) {
        moved.push_back(index < offered.size() ? offered[index] : Words());
      }
    };
    switch (operation.opcode) {
      case Op::OpCompositeConstruct:
      case Op::OpCopyObject:
      case Op::OpBitcast:
        append(all.subspan(2));
        break;
      case Op::OpCompositeExtract:
        append(all.subspan(2, 1));
        choose(all.subspan(3, 1));
        break;
      case Op::OpVectorShuffle:
        append(all.subspan(2, 2));
        choose(all.subspan(4));
        break;
      case Op::OpSelect:
      case Op::OpPhi:
        for (const Id source : all.subspan(2)) {
          merge(source, moved);
        }
        break;
      default:
        return false;
    }
    if (!std::ranges::all_of(moved, &Words::empty)) {
      words_[operation.at(1)] = std::move(moved);
    }
    return true;
  }

  void merge(Id source, Components& merged) const {
    // So that long chains of choices take no more than their length.
    constexpr size_t most_sources = 16;
    const auto found = words_.find(source);
    for (size_t index = 0; found != words_.end() && index < found->second.size(); ++index) {
      merged.resize(std::max(merged.size(), index + 1));
      std::ranges::copy(found->second[index], std::back_inserter(merged[index]));
      merged[index].resize(std::min(merged[index].size(), most_sources));
    }
  }

  void use(Id value) {
    const auto found = words_.find(value);
    if (found == words_.end()) {
      return;
    }
    // Small integers do no harm when read as floats, but the bits of a float make a huge count.
    const bool is_integer = scalar_of(declared_, declared_[value].at(0)).opcode == Op::OpTypeInt;
    for (const spirv::RawPlace& word : found->second | std::views::join) {
      WordUses& own = uses_[word.variable];
      (word.is_dynamic ? own.indexed[word.offset % bytes_in_register] : own.fixed[word.offset]) |=
          is_integer;
    }
  }

  const spirv::Module& module_;
  spirv::Declarations declared_;
  std::unordered_map<Id, Components> words_;
  std::map<Id, WordUses> uses_;
};

Member guess_register(const std::map<uint64_t, bool>& uses, uint64_t offset, uint64_t end) {
  Member whole;
  for (unsigned index = 0; index < 4 && offset + (4ULL * index) < end; ++index) {
    const auto found = uses.find(offset + (4ULL * index));
    whole.members.push_back(
        {.name = {"xyzw"[index]},
         .offset = 4 * index,
         .scalar = found != uses.end() && found->second ? Scalar::Signed : Scalar::Float});
  }
  return whole;
}

class TypeMaker {
 public:
  explicit TypeMaker(spirv::Editor& editor) : editor_(editor) {}

  Id structure(const std::vector<Member>& members) {
    spirv::Words types;
    for (const Member& member : members) {
      types.push_back(type_of(member));
    }
    const Id type = editor_.new_type(Op::OpTypeStruct, types);
    for (uint32_t index = 0; index < members.size(); ++index) {
      const Member& member = members[index];
      editor_.name_member(type, index, member.name);
      editor_.decorate_member(type, index, spv::Decoration::Offset, member.offset);
      if (is_matrix(member)) {
        editor_.decorate_member(type, index, spv::Decoration::MatrixStride, member.matrix_stride);
        // As DXC has it, HLSL's rows are SPIR-V's columns.
        editor_.decorate_member(
            type, index,
            member.is_row_major ? spv::Decoration::ColMajor : spv::Decoration::RowMajor);
      }
      if (member.count == 0 && member.stride != 0) {
        editor_.decorate(type, spv::Decoration::Block);
      }
    }
    return type;
  }

 private:
  static bool is_matrix(const Member& member) {
    return member.rows > 1 && member.columns > 1 && member.scalar == Scalar::Float;
  }

  Id array_of(Id element, unsigned count, unsigned stride) {
    const Id type = count == 0 ? editor_.new_type(Op::OpTypeRuntimeArray, {element})
                               : editor_.new_type(Op::OpTypeArray, {element, editor_.word(count)});
    editor_.decorate(type, spv::Decoration::ArrayStride, {stride});
    return type;
  }

  Id numbers(const Member& member) {
    const bool is_float = member.scalar == Scalar::Float;
    if (member.bits != 32) {
      using enum spv::Capability;
      const auto [narrow, wide] = is_float ? std::pair(Float16, Float64) : std::pair(Int16, Int64);
      editor_.require(member.bits == 16 ? narrow : wide);
    }
    const Id scalar =
        is_float
            ? editor_.type(Op::OpTypeFloat, {member.bits})
            : editor_.type(Op::OpTypeInt, {member.bits, member.scalar == Scalar::Signed ? 1U : 0U});
    const auto vector = [&](unsigned size) {
      return size == 1 ? scalar : editor_.type(Op::OpTypeVector, {scalar, size});
    };
    if (is_matrix(member)) {
      return editor_.type(Op::OpTypeMatrix, {vector(member.columns), member.rows});
    }
    const auto [count, size] = member.is_row_major ? std::pair(member.rows, member.columns)
                                                   : std::pair(member.columns, member.rows);
    return count == 1 ? vector(size) : array_of(vector(size), count, member.matrix_stride);
  }

  Id type_of(const Member& member) {
    const Id element = member.members.empty() ? numbers(member) : structure(member.members);
    return member.stride == 0 ? element : array_of(element, member.count, member.stride);
  }

  spirv::Editor& editor_;
};

void mark_floats(const Member& member, uint64_t start, std::vector<bool>& words) {
  start += member.offset;
  for (unsigned element = 0;
       element < std::max(member.count, 1U) && start < largest_constant_buffer;
       ++element, start += std::max(member.stride, 1U)) {
    for (const Member& inner : member.members) {
      mark_floats(inner, start, words);
    }
    const unsigned count = member.is_row_major ? member.rows : member.columns;
    for (unsigned index = 0; member.members.empty() && index < member.rows * member.columns;
         ++index) {
      const uint64_t word = (start + (uint64_t{index} % count * member.matrix_stride) +
                             (index / count * member.bits / 8)) /
                            4;
      words.resize(std::max<size_t>(words.size(), word + 1));
      words[word] = member.scalar == Scalar::Float && member.bits == 32;
    }
  }
}

}  // namespace

void WordUses::add(const WordUses& other) {
  for (const auto& [offset, is_integer] : other.fixed) {
    fixed[offset] |= is_integer;
  }
  for (const auto& [offset, is_integer] : other.indexed) {
    indexed[offset] |= is_integer;
  }
}

std::map<Id, WordUses> find_word_uses(const spirv::Module& module) {
  return WordFollower(module).run();
}

std::vector<Member> guess_registers(const WordUses& uses, uint64_t begin, uint64_t end) {
  std::vector<Member> members;
  if (!uses.indexed.empty() && end - begin >= bytes_in_register) {
    Member& all = members.emplace_back(guess_register(uses.indexed, 0, bytes_in_register));
    all.name = "c";
    all.count = static_cast<unsigned>(
        std::min<uint64_t>((end - begin) / bytes_in_register, guessed_registers));
    all.stride = bytes_in_register;
  }
  for (auto word = uses.fixed.lower_bound(begin); word != uses.fixed.end() && word->first < end;) {
    const auto offset =
        static_cast<unsigned>((word->first - begin) / bytes_in_register * bytes_in_register);
    Member& own = members.emplace_back(guess_register(uses.fixed, begin + offset, end));
    own.name = fmt::format("c{}", offset / bytes_in_register);
    own.offset = offset;
    word = uses.fixed.lower_bound(begin + offset + bytes_in_register);
  }
  return members;
}

Member guess_elements(const WordUses& uses) {
  const auto is_integer = [](const auto& word) { return word.second; };
  const bool has_integers =
      std::ranges::any_of(uses.fixed, is_integer) || std::ranges::any_of(uses.indexed, is_integer);
  const bool has_floats = !uses.fixed.empty() || !uses.indexed.empty();
  return {.stride = 4, .scalar = has_floats && !has_integers ? Scalar::Float : Scalar::Unsigned};
}

spirv::Contents declare_contents(const std::vector<Member>& members, spirv::Editor& editor) {
  spirv::Contents contents{TypeMaker(editor).structure(members)};
  for (const Member& member : members) {
    mark_floats(member, 0, contents.float_words);
    if (member.count == 0 && member.stride != 0) {
      contents.float_words.resize(std::min(member.stride, largest_constant_buffer) / 4);
    }
  }
  return contents;
}

}  // namespace shaderlens::direct3d
// NOLINTEND(misc-no-recursion)
