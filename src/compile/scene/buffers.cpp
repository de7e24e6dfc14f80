// Zeros would end loops at once and make every lane agree, so made-up values never are. Matrices
// are identities, some uniforms get what their name or use suggests, and the rest is seeded noise.
// A block's type is first laid out as a tree, so that names are looked at once for all elements.
#include "compile/scene/buffers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

#include "compile/scene/suggestions.hpp"
#include "compile/spirv/specialise.hpp"
#include "model/formats.hpp"

// Types nest only as deep as the validator allows, and no chain of pointers repeats a type.
// NOLINTBEGIN(misc-no-recursion)
namespace shaderlens::live {
namespace {

using spirv::Id;
using spv::Decoration;
using spv::Op;

/// An array without a size repeats after so many elements. A prime keeps that from lining up with
/// waves or rows.
constexpr uint64_t period_elements = 4099;
/// Of an array that every invocation goes through from end to end, as with lights.
constexpr uint64_t list_elements = 32;
constexpr uint64_t largest_block_bytes = 64 << 20;
/// A sketch makes up no array that is larger, and nothing that lies further into its block.
constexpr uint64_t largest_sketched_array = 16 << 10;
constexpr uint64_t largest_sketched_block = 256 << 10;
constexpr uint64_t word_bytes = 4;
constexpr uint64_t row_bytes = 16;
/// Beyond so many inputs, pointers of one type share their buffer.
constexpr size_t most_distinct_inputs = 64;

enum class PartKind : uint8_t { Structure, Array, EndlessArray, Numbers, Pointer };

/// A part of a block, which stands for it in all elements of the arrays around it.
struct BlockPart {
  PartKind kind = PartKind::Numbers;
  /// Without the indices of arrays.
  std::string name;
  /// From the start of the part around it.
  uint64_t offset = 0;
  uint64_t bytes = 0;
  /// The user's values for it or for a whole around it.
  const Setting* given = nullptr;
  /// It is within an array without a size.
  bool is_data = false;
  bool is_element = false;
  /// It holds an address or a value of the user's, which even a sketch must write.
  bool is_needed = false;
  Field member;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;

  /// The members, or the element.
  std::vector<BlockPart> parts;
  uint64_t count = 0;
  uint64_t stride = 0;

  const spirv::Operation* scalar = nullptr;
  uint32_t columns = 1;
  uint32_t rows = 1;
  Suggestions suggested;
  std::unique_ptr<std::mt19937_64> random;
  /// The settings that it was noted with; null for none.
  std::vector<const Setting*> noted;
  /// By their offsets in it.
  std::vector<std::pair<uint64_t, uint64_t>> addresses;

  [[nodiscard]] BlockPart inner(const std::string& suffix) const {
    return {.name = name + suffix,
            .given = given,
            .is_data = is_data,
            .is_element = is_element,
            .member = member,
            .matrix_stride = matrix_stride,
            .is_row_major = is_row_major};
  }
};

/// One occurrence of a part.
struct PartPlace {
  uint64_t offset = 0;
  /// With the indices of arrays. Empty unless the user names elements.
  std::string name;
  const Setting* given = nullptr;
  bool makes_up = true;
};

/// What the blocks that one variable leads to have in common.
struct AddressedBuffers {
  std::vector<BoundInput>& inputs;
  /// The types that lead to the block at hand.
  std::set<Id> open;
  std::map<Id, uint64_t> address_by_type;
};

class BlockFiller {
 public:
  BlockFiller(const StageInputs& stage, Id variable, AddressedBuffers& addressed)
      : stage_(stage),
        declared_(stage.declared),
        inputs_(stage.workload_inputs),
        variable_(variable),
        addressed_(addressed),
        names_elements_(std::ranges::any_of(inputs_.workload().values, [](const Setting& each) {
          return each.name.find('[') != std::string::npos;
        })) {}

  /// With `pointer`, the block is what pointers of that type point to.
  BufferData run(Id type, const std::string& name, const Setting* given, Id pointer = 0) {
    std::optional<BufferData> file = read_buffer(name, inputs_);
    takes_values_ = !file;
    BlockPart block{.name = name, .given = given};
    lay_out_block(type, pointer, block);
    if (file) {
      data_ = std::move(*file);
      place_addresses(block, 0);
      list_fields(block, 0, {});
      return std::move(data_);
    }
    fill(block, {.name = names_elements_ ? name : "", .given = block.given});
    for (const auto& [setting, values] : given_) {
      if (values.used % values.words.size() != 0 && !values.is_partial) {
        throw Error(Status::WrongUsage, fmt::format("`{}` takes {} values, not {}", setting->name,
                                                    values.used, values.words.size()));
      }
    }
    finish(block.bytes);
    list_fields(block, 0, {});
    return std::move(data_);
  }

 private:
  struct GivenValues {
    std::vector<std::string> words;
    /// The words as values of `scalar`.
    std::vector<std::optional<uint64_t>> bits;
    const spirv::Operation* scalar = nullptr;
    size_t used = 0;
    /// Not all that it is for gets written.
    bool is_partial = false;
  };

  // The layout.

  void lay_out_block(Id type, Id pointer, BlockPart& block) {
    const spirv::Operation* last = &declared_[type];
    while (last->opcode == Op::OpTypeStruct && last->operands.size() > 1) {
      last = &declared_[last->operands.back()];
    }
    const auto step = stage_.uses.steps.find(pointer);
    if (step == stage_.uses.steps.end() || last->opcode == Op::OpTypeRuntimeArray) {
      lay_out(type, block);
      return;
    }
    // A pointer that is moved points into an array.
    lay_out_element(type, true, block);
    block.stride = declared_.decoration(pointer, Decoration::ArrayStride).value_or(0);
    block.stride = std::max({block.stride, block.parts.front().bytes, uint64_t{1}});
    size_endless(step->second / static_cast<double>(block.stride), block);
  }

  void lay_out(Id type_id, BlockPart& part) {
    const Setting* own = takes_values_ ? inputs_.value_for(part.name) : nullptr;
    part.given = own == nullptr ? part.given : own;
    const spirv::Operation& type = declared_[type_id];
    if (type.opcode == Op::OpTypeStruct) {
      lay_out_members(type, part);
    } else if (type.opcode == Op::OpTypeArray || type.opcode == Op::OpTypeRuntimeArray) {
      lay_out_array(type, part);
    } else if (type.opcode == Op::OpTypePointer || type.opcode == Op::OpTypeUntypedPointerKHR) {
      part.kind = PartKind::Pointer;
      part.bytes = sizeof(uint64_t);
      part.addresses = {{0, address_for(type_id, part.name, part.given)}};
    } else {
      lay_out_numbers(type, part);
    }
    part.is_needed |= part.given != nullptr || !part.addresses.empty();
  }

  void lay_out_members(const spirv::Operation& type, BlockPart& whole) {
    const Id id = type.at(0);
    whole.kind = PartKind::Structure;
    // Slang wraps each array in a struct that the user never wrote.
    const bool is_wrapper = declared_.name(id).starts_with("_Array_");
    // So does naga, around a whole variable.
    const bool wraps_variable = declared_.name(id).empty() && !declared_.name(variable_).empty();
    whole.parts.reserve(type.operands.size() - 1);
    for (uint32_t member = 0; member + 1 < type.operands.size(); ++member) {
      const std::string name = declared_.member_name(id, member);
      // The elements of a raw block are its only member, and go by its name.
      const bool is_bare =
          is_wrapper || (name.empty() && (wraps_variable || !stage_.raw_blocks.empty()) &&
                         type.operands.size() == 2);
      BlockPart& part = whole.parts.emplace_back(
          whole.inner(is_bare ? "" : "." + (name.empty() ? std::to_string(member) : name)));
      part.member = {id, member};
      part.offset = declared_.decoration(id, Decoration::Offset, member).value_or(0);
      part.matrix_stride = declared_.decoration(id, Decoration::MatrixStride, member).value_or(0);
      part.is_row_major = declared_.decoration(id, Decoration::RowMajor, member).has_value();
      lay_out(type.at(member + 1), part);
      whole.bytes = std::max(whole.bytes, part.offset + part.bytes);
      whole.is_needed |= part.is_needed;
    }
    join_halves(whole);
  }

  /// An address may be two members of 32 bits, the low one first.
  void join_halves(BlockPart& whole) {
    for (size_t index = 0; index + 1 < whole.parts.size(); ++index) {
      BlockPart& low = whole.parts[index];
      BlockPart& high = whole.parts[index + 1];
      const auto found = stage_.uses.addresses.find(low.member);
      if (found != stage_.uses.addresses.end() && low.bytes == word_bytes &&
          high.bytes == word_bytes && high.offset == low.offset + word_bytes) {
        whole.addresses.emplace_back(low.offset, address_for(found->second, low.name, low.given));
        low.kind = PartKind::Pointer;
        high.kind = PartKind::Pointer;
      }
    }
  }

  void lay_out_element(Id type, bool is_endless, BlockPart& array) {
    array.kind = is_endless ? PartKind::EndlessArray : PartKind::Array;
    BlockPart& element = array.parts.emplace_back(array.inner(""));
    element.is_element = true;
    element.is_data |= is_endless;
    lay_out(type, element);
    array.is_needed = element.is_needed;
  }

  void lay_out_array(const spirv::Operation& type, BlockPart& array) {
    const bool is_endless = type.opcode == Op::OpTypeRuntimeArray;
    lay_out_element(type.at(1), is_endless, array);
    array.stride =
        std::max(declared_.decoration(type.at(0), Decoration::ArrayStride).value_or(0), 1U);
    if (is_endless) {
      const auto reach = stage_.uses.reaches.find({variable_, type.at(0)});
      const double reached = reach == stage_.uses.reaches.end() ? 0 : reach->second;
      size_endless(reached, array,
                   reached == 0 && stage_.uses.walked.contains({variable_, type.at(0)}));
    } else {
      array.count = declared_.length_of(type.at(0));
      array.bytes = array.count * array.stride;
    }
  }

  void size_endless(double reach, BlockPart& array, bool is_list = false) {
    array.count = inputs_.workload().elements.value_or(
        is_list
            ? list_elements
            : default_elements(inputs_, std::max<double>(reach, period_elements), array.stride));
    array.bytes = array.count * array.stride;
    elements_ = array.count;
  }

  void lay_out_numbers(const spirv::Operation& type, BlockPart& part) {
    const bool is_matrix = type.opcode == Op::OpTypeMatrix;
    const spirv::Operation& column = is_matrix ? declared_[type.at(1)] : type;
    const bool is_vector = column.opcode != Op::OpTypeFloat && column.opcode != Op::OpTypeInt;
    part.scalar = is_vector ? &declared_[column.at(1)] : &column;
    part.columns = is_matrix ? type.at(2) : 1;
    part.rows = column.opcode == Op::OpTypeVector ? column.at(2) : 1;
    part.is_row_major &= is_matrix;
    const unsigned bits = part.scalar->at(1);
    part.bytes = offset_of(part, (part.columns * part.rows) - 1) + (bits / 8);
    const bool is_float = part.scalar->opcode == Op::OpTypeFloat;
    if (!part.is_data && !is_matrix && bits >= 32) {
      const std::string& name = inputs_.known_as(part.name);
      part.suggested =
          suggest_values(name.substr(name.rfind('.') + 1),
                         {is_float ? spirv::Number::Float : spirv::Number::Signed, bits, part.rows},
                         part.is_element ? Field() : part.member, stage_.uses, inputs_);
    }
    for (Field field = part.member; !is_float && field.component < part.rows; ++field.component) {
      const auto found = stage_.uses.addresses.find(field);
      const uint64_t offset = offset_of(part, field.component);
      if (found != stage_.uses.addresses.end() && offset + sizeof(uint64_t) <= part.bytes) {
        const std::string suffix = offset == 0 ? "" : fmt::format(".{}", field.component);
        part.addresses.emplace_back(offset,
                                    address_for(found->second, part.name + suffix, part.given));
      }
    }
    if (part.addresses.size() * sizeof(uint64_t) == part.bytes) {
      part.kind = PartKind::Pointer;
    }
  }

  /// Of a matrix, by columns.
  static uint64_t offset_of(const BlockPart& part, uint32_t index) {
    const uint64_t bytes = part.scalar->at(1) / 8;
    return (index / part.rows * (part.is_row_major ? bytes : part.matrix_stride)) +
           (index % part.rows * (part.is_row_major ? part.matrix_stride : bytes));
  }

  /// A pointer to a type that leads to it is null, so that lists and trees end.
  uint64_t address_for(Id pointer, const std::string& name, const Setting* given) {
    const Id type = declared_[pointer].at(2);
    if (type == 0 || addressed_.open.contains(type)) {
      return 0;
    }
    std::vector<BoundInput>& inputs = addressed_.inputs;
    const auto shared = addressed_.address_by_type.find(type);
    if (shared != addressed_.address_by_type.end() && inputs.size() >= most_distinct_inputs) {
      return shared->second;
    }
    // Another stage may have made it.
    const auto index =
        static_cast<size_t>(std::ranges::find_if(inputs,
                                                 [&](const BoundInput& each) {
                                                   return each.is_addressed() && each.name == name;
                                                 }) -
                            inputs.begin());
    if (index == inputs.size()) {
      inputs.push_back({.set = no_set, .name = name, .is_read_only = is_read_only(type)});
    }
    addressed_.open.insert(type);
    BufferData data = BlockFiller(stage_, 0, addressed_).run(type, name, given, pointer);
    addressed_.open.erase(type);
    if (data.size > inputs[index].buffer.size) {
      inputs[index].buffer = std::move(data);
    }
    return addressed_.address_by_type[type] = (index + 1) << address_shift;
  }

  [[nodiscard]] bool is_read_only(Id type) const {
    const spirv::Operation& block = declared_[type];
    bool are_all = block.opcode == Op::OpTypeStruct;
    for (uint32_t member = 0; member + 1 < block.operands.size(); ++member) {
      are_all &= declared_.decoration(type, Decoration::NonWritable, member).has_value();
    }
    return are_all;
  }

  /// `arrays` are those around the part. Addresses are left out, since they differ between runs.
  void list_fields(const BlockPart& part, uint64_t offset,
                   std::vector<std::pair<uint64_t, uint64_t>> arrays) {
    if (part.kind == PartKind::Numbers && (!inputs_.is_sketch || inputs_.replay)) {
      const char* whole = part.scalar->at(2) != 0 ? "SINT" : "UINT";
      const std::optional<FormatInfo> format = format_named(fmt::format(
          "R{}_{}", part.scalar->at(1), part.scalar->opcode == Op::OpTypeFloat ? "SFLOAT" : whole));
      NumberField& field = data_.fields.emplace_back(format ? format->format : VK_FORMAT_R8_UINT,
                                                     std::vector<uint64_t>(), arrays);
      for (uint32_t index = 0; index < part.columns * part.rows; ++index) {
        field.offsets.push_back(offset + offset_of(part, index));
      }
    } else if (part.kind == PartKind::Array || part.kind == PartKind::EndlessArray) {
      arrays.emplace_back(part.kind == PartKind::Array ? part.count : data_.size, part.stride);
    }
    for (const BlockPart& inner : part.parts) {
      list_fields(inner, offset + inner.offset, arrays);
    }
  }

  // The contents.

  void extend(uint64_t end) {
    if (data_.bytes.size() < end) {
      data_.bytes.resize(end);
      data_.sources.resize((end + word_bytes - 1) / word_bytes);
    }
  }

  void write(uint64_t offset, uint64_t bits, uint64_t bytes, WordSource source) {
    extend(offset + bytes);
    std::memcpy(&data_.bytes[offset], &bits, bytes);
    data_.sources[offset / word_bytes] = source;
    data_.sources[(offset + bytes - 1) / word_bytes] = source;
  }

  /// A file cannot know our addresses, so they take the place of its own.
  void place_addresses(const BlockPart& part, uint64_t offset) {
    for (const auto& [within, address] : part.addresses) {
      if (offset + within + sizeof(address) <= data_.bytes.size()) {
        std::memcpy(&data_.bytes[offset + within], &address, sizeof(address));
        data_.addresses.push_back(offset + within);
      }
    }
    const uint64_t end = part.kind == PartKind::EndlessArray
                             ? data_.bytes.size()
                             : std::min<uint64_t>(offset + part.bytes, data_.bytes.size());
    for (const BlockPart& inner : part.parts) {
      for (uint64_t at = offset + inner.offset; inner.is_needed && at < end;
           at += part.kind == PartKind::Structure ? end : part.stride) {
        place_addresses(inner, at);
      }
    }
  }

  void fill(BlockPart& part, const PartPlace& place) {
    if (part.kind == PartKind::Structure) {
      for (BlockPart& member : part.parts) {
        fill(member, within(place, member, member.offset,
                            std::string_view(member.name).substr(part.name.size())));
      }
    } else if (part.kind == PartKind::Array) {
      fill_sized(part, place);
    } else if (part.kind == PartKind::EndlessArray) {
      fill_endless(part, place);
    } else if (part.kind == PartKind::Numbers) {
      fill_numbers(part, place);
    }
    for (const auto& [offset, address] : part.addresses) {
      if (place.offset < largest_block_bytes) {
        write(place.offset + offset, address, sizeof(address), WordSource::Known);
        data_.addresses.push_back(place.offset + offset);
      }
    }
  }

  PartPlace within(const PartPlace& outer, const BlockPart& part, uint64_t offset,
                   std::string_view suffix) {
    PartPlace place{
        .offset = outer.offset + offset, .given = part.given, .makes_up = outer.makes_up};
    place.makes_up &= !inputs_.is_sketch || place.offset < largest_sketched_block;
    if (names_elements_) {
      place.name = outer.name + std::string(suffix);
      place.given = outer.given;
      for (const std::string* name :
           {suffix.starts_with('.') ? &part.name : &place.name, &std::as_const(place.name)}) {
        const Setting* own = inputs_.value_for(*name);
        place.given = own == nullptr ? place.given : own;
      }
    }
    return place;
  }

  void fill_elements(BlockPart& array, uint64_t count, const PartPlace& place) {
    for (uint64_t index = 0; index < count; ++index) {
      fill(array.parts.front(), within(place, array.parts.front(), index * array.stride,
                                       names_elements_ ? fmt::format("[{}]", index) : ""));
    }
  }

  void fill_sized(BlockPart& array, PartPlace place) {
    const bool fits = place.offset + array.bytes <= largest_block_bytes;
    if (!fits && !inputs_.is_sketch) {
      throw Error(Status::InputFailed, "`" + array.name + "` is too large to make up");
    }
    place.makes_up &= !inputs_.is_sketch || array.bytes <= largest_sketched_array;
    // The first element alone gives the notes.
    const bool is_whole = fits && (place.makes_up || array.is_needed || names_elements_);
    is_partial_ |= !is_whole;
    fill_elements(array, is_whole ? array.count : 1, place);
  }

  /// The first period stands apart, so that a value for one element is not repeated.
  void fill_endless(BlockPart& array, PartPlace place) {
    uint64_t multiple = 1;
    for (const Setting& setting : inputs_.workload().values) {
      multiple = std::min(std::lcm(multiple, split_values(setting.value).size()), period_elements);
    }
    place.makes_up &= !inputs_.is_sketch;
    const uint64_t most = std::max<uint64_t>(largest_block_bytes / 4 / array.stride, 1);
    const uint64_t least =
        place.makes_up || names_elements_ ? std::min(period_elements, most) : word_bytes;
    multiple = std::lcm(multiple, place.makes_up ? 1 : word_bytes);
    const uint64_t period = (least + multiple - 1) / multiple * multiple;
    const bool is_whole =
        place.makes_up || ((array.is_needed || names_elements_) &&
                           place.offset + (period * array.stride) <= largest_block_bytes);
    const uint64_t written = is_whole ? std::min(array.count, 2 * period) : 1;
    is_partial_ = true;
    fill_elements(array, written, place);
    data_.size = place.offset + array.bytes;
    data_.may_shrink = !inputs_.workload().elements;
    if (is_whole) {
      extend(place.offset + (written * array.stride));
      data_.repeat_from = place.offset + (std::min(array.count, period) * array.stride);
      is_complete_ = true;
    }
  }

  /// What a sketch left out at the end is one unwritten row, again and again.
  void finish(uint64_t bytes) {
    const auto whole_rows = [](uint64_t size) {
      return (size + row_bytes - 1) / row_bytes * row_bytes;
    };
    if (data_.size == 0) {
      data_.size = std::max(row_bytes, whole_rows(bytes));
    }
    if (!inputs_.is_sketch && !is_complete_) {
      extend(data_.size);
    } else if (!is_complete_) {
      data_.repeat_from = std::min(whole_rows(data_.bytes.size()), data_.size);
      extend(std::min(data_.repeat_from + row_bytes, data_.size));
    }
  }

  double made_up(BlockPart& part) {
    if (!part.random) {
      // A count keeps its value under another name. Floats must differ, or differences would be 0.
      const bool is_count = !part.is_data && part.scalar->opcode != Op::OpTypeFloat;
      part.random = std::make_unique<std::mt19937_64>(inputs_.seed_for(is_count ? "" : part.name));
    }
    const double fraction = next_fraction(*part.random);
    if (part.scalar->opcode == Op::OpTypeFloat) {
      return part.is_data ? fraction
                          : inputs_.scale_for(part.name) * std::round(25 + (75 * fraction)) / 100;
    }
    // Small, since they are often counts and indices.
    return std::floor(part.is_data ? 64 * fraction : 4 + (5 * fraction));
  }

  /// Gives the text too.
  std::pair<uint64_t, const std::string*> next_given(const Setting& setting,
                                                     const spirv::Operation& scalar) {
    GivenValues& own = given_[&setting];
    if (own.words.empty()) {
      own.words = split_values(setting.value);
    }
    if (std::exchange(own.scalar, &scalar) != &scalar) {
      own.bits.assign(own.words.size(), std::nullopt);
    }
    own.is_partial |= is_partial_;
    const size_t index = own.used++ % own.words.size();
    std::optional<uint64_t>& bits = own.bits[index];
    if (!bits) {
      // The type of a word of bytecode may be only our guess.
      const bool is_bare_word =
          !stage_.raw_blocks.empty() && scalar.at(1) == 32 &&
          (own.words[index].ends_with('u') || own.words[index].starts_with("0x"));
      const spirv::Words words =
          spirv::literal(is_bare_word ? spirv::Operation{Op::OpTypeInt, {0, 32, 0}} : scalar,
                         own.words[index], setting);
      bits = words.front() | (words.size() > 1 ? uint64_t{words.back()} << 32 : 0);
    }
    return {*bits, &own.words[index]};
  }

  Suggestion next_value(BlockPart& part, uint32_t index) {
    if (part.columns > 1) {
      return {index / part.rows == index % part.rows ? 1.0 : 0.0};
    }
    const std::optional<Suggestion> suggested =
        index < part.suggested.size() ? part.suggested.at(index) : std::nullopt;
    return suggested ? *suggested : Suggestion{made_up(part)};
  }

  void fill_numbers(BlockPart& part, const PartPlace& place) {
    const unsigned width = part.scalar->at(1);
    const bool is_float = part.scalar->opcode == Op::OpTypeFloat;
    const bool is_new = std::ranges::count(part.noted, place.given) == 0;
    std::vector<std::string> texts;
    for (uint32_t index = 0; index < part.columns * part.rows; ++index) {
      const uint64_t offset = place.offset + offset_of(part, index);
      if (place.given != nullptr) {
        const auto [bits, text] = next_given(*place.given, *part.scalar);
        if (offset < 2 * largest_block_bytes) {
          write(offset, bits, width / 8, WordSource::Known);
        }
        if (is_new) {
          texts.push_back(*text);
        }
      } else if (place.makes_up) {
        const auto [value, is_known] = next_value(part, index);
        write(offset, is_float ? spirv::float_bits(value, width) : static_cast<uint64_t>(value),
              width / 8, is_known && !inputs_.replay ? WordSource::Known : WordSource::MadeUp);
        if (is_new && part.columns == 1) {
          texts.push_back(is_float ? fmt::format("{:g}", value) : fmt::format("{:.0f}", value));
        }
      }
    }
    if (is_new) {
      part.noted.push_back(place.given);
      note(part, place, fmt::to_string(fmt::join(texts, ",")));
    }
  }

  void note(const BlockPart& part, const PartPlace& place, const std::string& values) {
    if (place.given != nullptr && place.given->name.find('[') != std::string::npos) {
      inputs_.note(place.name, values, false);
      return;
    }
    std::string text = values + (part.is_element ? ",..." : "");
    if (place.given != nullptr) {
      text = place.given->value;
    } else if (part.columns > 1) {
      text = "identity";
    } else if (part.is_data) {
      text = part.scalar->opcode == Op::OpTypeFloat ? "noise from 0 to 1" : "noise from 0 to 63";
    } else if (values.empty()) {
      text = "noise";
    }
    if (part.is_data) {
      text += fmt::format(" in {} elements", elements_);
    }
    inputs_.note(part.name, text, place.given == nullptr);
  }

  const StageInputs& stage_;
  const spirv::Declarations& declared_;
  WorkloadInputs& inputs_;
  /// 0 behind an address, and for the contents of a raw block.
  Id variable_;
  AddressedBuffers& addressed_;
  bool names_elements_;
  bool takes_values_ = true;
  std::map<const Setting*, GivenValues> given_;
  /// Of the array without a size.
  uint64_t elements_ = 0;
  /// Elements have been passed over, so the user's values need not come out even.
  bool is_partial_ = false;
  /// The bytes and what repeats of them make the whole buffer.
  bool is_complete_ = false;
  BufferData data_;
};

}  // namespace

std::optional<BufferData> read_buffer(const std::string& name, WorkloadInputs& workload_inputs) {
  const Setting* file = workload_inputs.file_for(name);
  if (file == nullptr) {
    return std::nullopt;
  }
  BufferData data{.bytes = workload_inputs.contents_of(*file)};
  data.size = data.bytes.size();
  if (data.size == 0) {
    throw Error(Status::InputFailed, "it is empty", file->value);
  }
  workload_inputs.note(name, file->value, false);
  return data;
}

BufferData fill_block(const StageInputs& stage, Id variable, const std::string& name,
                      std::vector<BoundInput>& inputs) {
  const spirv::Operation* block = &stage.declared.pointee(variable);
  while (block->opcode == Op::OpTypeArray || block->opcode == Op::OpTypeRuntimeArray) {
    block = &stage.declared[block->at(1)];
  }
  AddressedBuffers addressed{inputs};
  if (const auto raw = stage.raw_blocks.find(variable); raw != stage.raw_blocks.end()) {
    BufferData data = BlockFiller(stage, 0, addressed).run(raw->second.type, name, nullptr);
    data.float_words = raw->second.float_words;
    for (const spirv::NamedPart& part : innermost_members(stage.declared, raw->second.type)) {
      data.member_names[part.offset] = part.path;
    }
    return data;
  }
  return BlockFiller(stage, variable, addressed).run(block->at(0), name, nullptr);
}

}  // namespace shaderlens::live
// NOLINTEND(misc-no-recursion)
