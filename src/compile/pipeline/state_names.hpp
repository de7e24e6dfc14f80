// The words that pipeline state is given in, and what they are to Vulkan.
#pragma once

#include <string>
#include <vector>

#include "compile/spirv/reflection.hpp"
#include "model/formats.hpp"

namespace shaderlens {

/// Big enough that no driver treats the array as a small one.
constexpr uint32_t unbounded_array_size = 1024;

/// The position of `name`, in any letter case. Throws Error about `field`, listing the names.
size_t position_among(const std::vector<std::string>& names, const std::string& name,
                      const std::string& field);

/// The names of an enumeration's values from 0 on, and of one that an extension added.
template <typename Enum>
struct Vocabulary {
  std::vector<std::string> names;
  /// The value of the last name, if that is out of sequence.
  std::optional<Enum> last;

  [[nodiscard]] Enum value_of(const std::string& name, const std::string& field) const {
    const size_t position = position_among(names, name, field);
    return last && position + 1 == names.size() ? *last : static_cast<Enum>(position);
  }

  [[nodiscard]] std::string name_of(Enum value) const {
    return value == last ? names.back() : names.at(value);
  }
};

extern const Vocabulary<VkDescriptorType> descriptor_types;
extern const Vocabulary<VkPrimitiveTopology> topologies;
extern const Vocabulary<VkCompareOp> comparisons;

/// Throws Error about `field` if it has no such name, or is not of the kind asked for.
FormatInfo read_format(const std::string& name, bool is_depth, const std::string& field);

/// Throws Error about `field`.
VkPipelineColorBlendAttachmentState read_blend(const RenderTarget& target,
                                               const std::string& field);

/// What read_blend() takes for Vulkan's two factors and operation, of the colour and then of alpha.
/// Empty if one of them has no name.
std::optional<std::string> name_of_blend(const std::array<uint32_t, 6>& equation);

/// The format that holds exactly this type, and a short name such as `RGBA16F`.
std::pair<VkFormat, std::string> plain_format(spirv::VectorType type);

}  // namespace shaderlens
