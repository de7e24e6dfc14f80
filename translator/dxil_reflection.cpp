// `dx.resources` gives each resource its name and type, and `dx.typeAnnotations` gives the fields
// of each structure their names and their offsets in a constant buffer.
#include <algorithm>
#include <span>

#include "bitcode.hpp"
#include "reflection.hpp"

// NOLINTBEGIN(misc-no-recursion): the depth is limited.
namespace shaderlens::direct3d {
namespace {

// The tags of a field's annotation.
constexpr uint32_t matrix_tag = 2;
constexpr uint32_t offset_tag = 3;
constexpr uint32_t name_tag = 6;
constexpr uint32_t component_tag = 7;

constexpr uint32_t structured_buffer = 12;
constexpr unsigned register_bytes = 16;

unsigned aligned(unsigned size, unsigned step) {
  return (size + step - 1) / step * step;
}

struct Extent {
  unsigned bytes = 0;
  unsigned alignment = 1;
};

class DxilReflector {
 public:
  explicit DxilReflector(const Bytes& part) : module_(part) {
    for (const uint64_t list : module_.named("dx.typeAnnotations")) {
      const auto& operands = module_.node(list).ops;
      for (size_t at = 1; module_.number(operands.at(0)) == 0 && at + 1 < operands.size();
           at += 2) {
        annotations_[type_of(operands[at])] = &module_.node(operands[at + 1]);
      }
    }
  }

  std::vector<Binding> run() {
    std::vector<Binding> all;
    for (const uint64_t lists : module_.named("dx.resources")) {
      for (size_t kind = 0; kind < 4; ++kind) {
        for (const uint64_t resource : module_.node(module_.node(lists).ops.at(kind)).ops) {
          all.push_back(read_resource("tubs"[kind], module_.node(resource)));
        }
      }
    }
    return all;
  }

 private:
  [[nodiscard]] uint64_t type_of(uint64_t value) const { return module_.node(value).ops.at(0); }

  /// Its operands are an id, a value of its type, its name, its space and its register.
  Binding read_resource(char kind, const Record& resource) {
    const auto& operands = resource.ops;
    Binding binding{.kind = kind,
                    .space = module_.number(operands.at(3)),
                    .first = module_.number(operands.at(4)),
                    .name = module_.text(operands.at(2))};
    is_packed_ = kind != 'b';
    if (kind == 's' || (is_packed_ && module_.number(operands.at(6)) != structured_buffer)) {
      return binding;
    }
    uint64_t type = type_of(operands.at(1));
    type = is(module_.type(type), TypeCode::Pointer) ? module_.type(type).ops.at(0) : type;
    Member whole;
    const Extent extent = read_type(type, whole, 0);
    binding.members = std::move(whole.members);
    if (is_packed_ && binding.members.size() == 1) {
      Member& element = binding.members.front();
      element.name.clear();
      element.stride =
          element.count == 0 ? extent.bytes / std::max(whole.count, 1U) : element.stride;
      element.count = 0;
    }
    return binding;
  }

  /// `member` has the shape of its matrix already, if it is one.
  Extent read_type(uint64_t index, Member& member, unsigned depth) {
    if (depth > deepest_structure) {
      throw Damage("its structures nest too deep");
    }
    const bool is_matrix = member.matrix_stride == 0;
    const Record* type = &module_.type(index);
    unsigned count = 0;
    for (; is(*type, TypeCode::Array); type = &module_.type(index)) {
      count = std::max(count, 1U) * static_cast<unsigned>(type->ops.at(0));
      index = type->ops.at(1);
    }
    Extent extent;
    if (is(*type, TypeCode::Structure) && !is_matrix) {
      extent = read_fields(index, member, depth);
    } else {
      // A matrix is an array of its rows or columns, or a structure around that.
      const unsigned vectors = member.is_row_major ? member.rows : member.columns;
      if (is_matrix && !is(*type, TypeCode::Structure)) {
        count = count > vectors ? count / vectors : 0;
      }
      extent = read_numbers(*type, member, is_matrix);
    }
    member.count = count;
    if (count != 0) {
      member.stride = aligned(extent.bytes, is_packed_ ? extent.alignment : register_bytes);
      extent.bytes = member.stride * count;
    }
    return extent;
  }

  Extent read_numbers(const Record& whole, Member& member, bool is_matrix) {
    const Record* type = &whole;
    if (is(*type, TypeCode::Vector) && !is_matrix) {
      member.columns = static_cast<unsigned>(type->ops.at(0));
    }
    for (int depth = 0; depth < 3 && type->ops.size() > 1; ++depth) {
      type = &module_.type(type->ops[1]);
    }
    if (is(*type, TypeCode::Integer)) {
      member.bits = std::max(static_cast<unsigned>(type->ops.at(0)), 16U);
    } else {
      member.scalar = Scalar::Float;
      member.bits = is(*type, TypeCode::Half) ? 16 : 32;
      member.bits *= is(*type, TypeCode::Double) ? 2 : 1;
    }
    const unsigned bytes = member.bits / 8;
    const unsigned vector_bytes = bytes * (member.is_row_major ? member.columns : member.rows);
    const unsigned vectors = member.is_row_major ? member.rows : member.columns;
    member.matrix_stride = aligned(vector_bytes, is_packed_ ? bytes : register_bytes);
    return {(member.matrix_stride * (vectors - 1)) + vector_bytes, bytes};
  }

  Extent read_fields(uint64_t index, Member& whole, unsigned depth) {
    const auto annotation = annotations_.find(index);
    const std::span types = std::span(module_.type(index).ops).subspan(1);
    Extent extent;
    for (size_t field = 0; field < types.size(); ++field) {
      // Without annotations, only a packed structure's offsets are known.
      if (annotation == annotations_.end() && !is_packed_) {
        break;
      }
      Member member{.scalar = Scalar::Unsigned};
      if (annotation != annotations_.end() && field + 1 < annotation->second->ops.size()) {
        annotate(module_.node(annotation->second->ops[field + 1]), member);
      }
      const Extent own = read_type(types[field], member, depth + 1);
      member.offset = is_packed_ ? aligned(extent.bytes, own.alignment) : member.offset;
      extent = {std::max(extent.bytes, member.offset + own.bytes),
                std::max(extent.alignment, own.alignment)};
      if (own.bytes != 0) {
        whole.members.push_back(std::move(member));
      }
    }
    extent.bytes = aligned(extent.bytes, is_packed_ ? extent.alignment : 1);
    return extent;
  }

  void annotate(const Record& annotation, Member& member) const {
    for (size_t at = 0; at + 1 < annotation.ops.size(); at += 2) {
      const uint32_t tag = module_.number(annotation.ops[at]);
      const uint64_t value = annotation.ops[at + 1];
      if (tag == name_tag) {
        member.name = module_.text(value);
      } else if (tag == offset_tag) {
        member.offset = module_.number(value);
      } else if (tag == component_tag) {
        // After bool, the integers are signed and unsigned in turn.
        member.scalar = module_.number(value) % 2 == 0 ? Scalar::Signed : Scalar::Unsigned;
      } else if (tag == matrix_tag) {
        const auto& shape = module_.node(value).ops;
        member.rows = std::clamp(module_.number(shape.at(0)), 1U, 4U);
        member.columns = std::clamp(module_.number(shape.at(1)), 1U, 4U);
        member.is_row_major = module_.number(shape.at(2)) == 1;
        member.matrix_stride = 0;
      }
    }
  }

  Bitcode module_;
  /// By type.
  std::map<uint64_t, const Record*> annotations_;
  /// The buffer at hand is laid out as in C, and not in registers.
  bool is_packed_ = false;
};

}  // namespace

std::vector<Binding> reflect_dxil(const Bytes& part) {
  return DxilReflector(part).run();
}

}  // namespace shaderlens::direct3d
// NOLINTEND(misc-no-recursion)
