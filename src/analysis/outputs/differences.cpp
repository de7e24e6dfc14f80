#include "analysis/outputs/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens {
namespace outputs {
namespace {

std::string describe_output(const Output& output) {
  const Texture& texture = output.written.texture;
  return output.is_buffer()
             ? fmt::format("{} bytes", texture.levels.front().size())
             : fmt::format("{} {}", describe_size(texture), describe_format(texture.format).name);
}

bool has_same_layout(const NumberField& one, const NumberField& other) {
  return one.format == other.format && one.offsets == other.offsets && one.arrays == other.arrays;
}

/// Empty if they can be compared.
std::string problem_with(const Output& before, const Output& after) {
  const Texture& old = before.written.texture;
  const Texture& now = after.written.texture;
  const bool are_alike =
      before.is_buffer()
          ? old.levels.front().size() == now.levels.front().size() && old.format == now.format
          : old.extent == now.extent && old.layers == now.layers &&
                describe_format(old.format).is_integer() ==
                    describe_format(now.format).is_integer();
  if (!are_alike) {
    return fmt::format("it was {}, and is {}", describe_output(before), describe_output(after));
  }
  return old.levels == now.levels ||
                 std::ranges::equal(before.fields, after.fields, has_same_layout)
             ? ""
             : "its members have other types or places than before";
}

}  // namespace

std::vector<OutputPair> pair_outputs(const std::vector<Output>& before,
                                     const std::vector<Output>& after) {
  std::list<const Output*> unpaired;
  std::ranges::transform(before, std::back_inserter(unpaired),
                         [](const Output& each) { return &each; });
  std::vector<OutputPair> pairs;
  std::ranges::transform(after, std::back_inserter(pairs),
                         [](const Output& each) { return OutputPair{nullptr, &each}; });
  for (const bool needs_name : {true, false}) {
    for (OutputPair& pair : pairs) {
      const Written& own = pair.after->written;
      const auto found = std::ranges::find_if(unpaired, [&](const Output* old) {
        return old->written.kind == own.kind &&
               (own.kind == Written::Kind::RenderTarget
                    ? old->written.index == own.index
                    : !needs_name || old->name == pair.after->name);
      });
      if (pair.before == nullptr && found != unpaired.end()) {
        pair.before = *found;
        unpaired.erase(found);
      }
    }
  }
  for (const Output* old : unpaired) {
    pairs.push_back({old, nullptr});
  }
  return pairs;
}

OutputDiff compare_pair(const OutputPair& pair, Coverage coverage) {
  const Output& named = pair.after != nullptr ? *pair.after : *pair.before;
  OutputDiff diff{.name = named.name, .description = describe_output(named)};
  if (pair.before == nullptr || pair.after == nullptr) {
    diff.problem = fmt::format("only the {} side has it", pair.after == nullptr ? "old" : "new");
    diff.error = diff.worst_error = 1;
    return diff;
  }
  const Output& before = *pair.before;
  const Texture& old = before.written.texture;
  const Texture& now = named.written.texture;
  const bool is_picture = !named.is_buffer() && !describe_format(now.format).is_integer();
  diff.problem = problem_with(before, named);
  if (!diff.problem.empty()) {
    diff.error = diff.worst_error = 1;
  } else if (old.format == now.format && old.levels == now.levels) {
    diff.identical = true;
    diff.flip = is_picture ? std::optional(0.0) : std::nullopt;
  } else if (is_picture) {
    compare_pictures(old, now, coverage, diff);
  } else {
    compare_numbers(before, named, diff);
  }
  if (named.hidden_non_finite > before.hidden_non_finite &&
      describe_format(old.format).is_normalised()) {
    diff.new_non_finite += named.hidden_non_finite - before.hidden_non_finite;
  }
  return diff;
}

std::vector<OutputDiff> compare_all(const std::vector<Output>& before,
                                    const std::vector<Output>& after, Coverage coverage) {
  std::vector<OutputDiff> diffs;
  std::ranges::transform(pair_outputs(before, after), std::back_inserter(diffs),
                         [&](const OutputPair& pair) { return compare_pair(pair, coverage); });
  return diffs;
}

bool is_flat(const Output& output) {
  const Texture& texture = output.written.texture;
  const std::string_view bytes = texture.levels.front();
  const size_t step = output.is_buffer() ? sizeof(uint32_t) : TexelCodec(texture.format).bytes();
  return bytes.size() > step && bytes.substr(step) == bytes.substr(0, bytes.size() - step);
}

}  // namespace outputs

bool OutputDiff::is_within(double tolerance) const {
  constexpr double local_allowance = 10;
  return problem.empty() && new_non_finite == 0 && error <= tolerance &&
         worst_error <= local_allowance * tolerance;
}

}  // namespace shaderlens
