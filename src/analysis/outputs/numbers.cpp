// The errors of a buffer or an image of integers, member by member.
#include "analysis/outputs/differences.hpp"
#include "analysis/outputs/error_sums.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens::outputs {
namespace {

/// Calls `visit` with the start of the field's element in each combination of its arrays' indices.
template <typename Visit>
// NOLINTNEXTLINE(misc-no-recursion): only as deep as arrays nest.
void visit_elements(std::span<const std::pair<uint64_t, uint64_t>> arrays, uint64_t start,
                    uint64_t end, const Visit& visit) {
  if (arrays.empty()) {
    visit(start);
    return;
  }
  const auto [length, stride] = arrays.front();
  for (uint64_t index = 0; index < length && start + (index * stride) < end; ++index) {
    visit_elements(arrays.subspan(1), start + (index * stride), end, visit);
  }
}

/// Calls `visit` with the old and the new value of each of its scalars.
template <typename Visit>
void visit_field(const NumberField& field, const std::string& before, const std::string& after,
                 const Visit& visit) {
  const TexelCodec codec(field.format);
  visit_elements(field.arrays, 0, before.size(), [&](uint64_t start) {
    for (const uint64_t offset : field.offsets) {
      if (const uint64_t at = start + offset; at + codec.bytes() <= before.size()) {
        const Texel old = codec.read(&before[at]);
        const Texel now = codec.read(&after[at]);
        for (size_t channel = 0; channel < codec.channels(); ++channel) {
          visit(old.at(channel), now.at(channel));
        }
      }
    }
  });
}

}  // namespace

void compare_numbers(const Output& before, const Output& after, OutputDiff& diff) {
  const Texture& own = after.written.texture;
  const std::string& now = own.levels.front();
  const Texture alike = converted(before.written.texture, own.format);
  const std::string& old = alike.levels.front();
  std::vector<NumberField> fields = after.fields;
  if (own.format != VK_FORMAT_UNDEFINED) {
    fields = {{own.format, {0}, {{now.size(), TexelCodec(own.format).bytes()}}}};
  }
  std::vector<ErrorSums> parts;
  bool has_differed = false;
  for (const NumberField& field : fields) {
    ErrorSums& sums = parts.emplace_back();
    visit_field(field, old, now, [&](double one, double other) {
      sums.add(one, other);
      has_differed |= one != other && !(std::isnan(one) && std::isnan(other));
    });
    if (sums.largest == 0) {
      continue;
    }
    // A count, an index or packed bits may mean anything if they are off by one.
    if (describe_format(field.format).is_integer()) {
      diff.error = diff.worst_error = 1;
      continue;
    }
    diff.error = std::max(diff.error, relative(sums.errors, sums.sizes));
    visit_field(field, old, now, [&](double one, double other) {
      diff.worst_error = std::max(
          diff.worst_error, relative(std::abs(other - one), std::abs(one) + sums.mean_size()));
    });
  }
  take_totals(parts, 0, diff);
  diff.identical = !has_differed;
}

}  // namespace shaderlens::outputs
