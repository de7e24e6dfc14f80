#include "compile/scene/suggestions.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace shaderlens::live {
namespace {

/// `g_RcpBufferDim` has `g`, `rcp`, `buffer` and `dim`.
std::vector<std::string> words_in(const std::string& name) {
  std::vector<std::string> words(1);
  bool was_lower = false;
  for (const unsigned char letter : name) {
    const bool is_letter = std::isalpha(letter) != 0;
    if ((!is_letter || (was_lower && std::isupper(letter) != 0)) && !words.back().empty()) {
      words.emplace_back();
    }
    if (is_letter) {
      words.back() += static_cast<char>(std::tolower(letter));
    }
    was_lower = std::islower(letter) != 0;
  }
  return words;
}

class NameReader {
 public:
  NameReader(const std::string& name, spirv::VectorType type, std::array<uint32_t, 2> size)
      : name_(name),
        words_(words_in(name)),
        count_(type.components),
        is_float_(type.number == spirv::Number::Float),
        width_(size[0]),
        height_(size[1]) {}

  [[nodiscard]] std::vector<double> sizes() const {
    if (is_float_ && hints_at(name_, {"aspect"})) {
      return {is_inverse() ? height_ / width_ : width_ / height_};
    }
    return count_ == 1 ? one_size() : several_sizes();
  }

  [[nodiscard]] std::vector<double> fair_values(bool is_harsh) const {
    constexpr double hour = 3600;
    if (is_float_ && hints_at(name_, {"mouse"})) {
      return {width_ / 2, height_ / 2, 0, 0};
    }
    if (is_float_ && (hints_at(name_, {"delta"}) || name_ == "dt")) {
      return {1.0 / 60};
    }
    if (is_harsh && is_float_ && count_ == 1 && hints_at(name_, {"rough", "gloss", "smoothness"})) {
      return {hints_at(name_, {"rough"}) ? 0.06 : 0.94};
    }
    if (is_harsh && count_ == 1 && has({"frame"}) && !has({"direction", "rate"})) {
      return {60 * hour};
    }
    return is_float_ && hints_at(name_, {"time"}) ? std::vector{is_harsh ? hour : 10.0}
                                                  : std::vector<double>();
  }

 private:
  [[nodiscard]] bool has(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::find_first_of(words_, wanted) != words_.end();
  }

  [[nodiscard]] bool is_inverse() const {
    return hints_at(name_, {"inv", "rcp", "recip", "oneover", "one_over"});
  }

  [[nodiscard]] bool is_of_picture() const {
    return has({"screen", "viewport", "frame", "image", "texture", "tex", "buffer", "target", "rt",
                "source", "src", "input", "output", "dst", "dest", "render", "window"});
  }

  [[nodiscard]] std::vector<double> one_size() const {
    const bool is_width = hints_at(name_, {"width"});
    const bool is_height = hints_at(name_, {"height"});
    if (!is_float_ && (is_width || is_height)) {
      return {is_width ? width_ : height_};
    }
    const double side = is_height || has({"y"}) ? height_ : width_;
    const bool is_side = is_width || is_height || has({"resolution"});
    if (is_float_ && ((has({"texel"}) && (is_side || has({"size"}) || words_.back() == "texel")) ||
                      (is_side && is_inverse() && (is_of_picture() || words_.size() <= 2)))) {
      return {1 / side};
    }
    return is_side && (is_of_picture() || has({"resolution"})) ? std::vector{side}
                                                               : std::vector<double>();
  }

  [[nodiscard]] std::vector<double> several_sizes() const {
    const bool is_size = hints_at(name_, {"resolution", "screen", "extent", "dimension", "size"}) ||
                         has({"dim", "dims", "res"});
    const bool is_step = is_inverse() || hints_at(name_, {"texel", "pixel"});
    // As in `sizeAndInvSize`, whose first half is the size.
    const bool has_both = count_ == 4 && has({"and"}) &&
                          std::ranges::find(words_, "and") < std::ranges::find(words_, "inv");
    if (is_float_ && !has_both &&
        ((is_size && is_step) || (is_inverse() && is_of_picture()) || words_.back() == "texel")) {
      return {1 / width_, 1 / height_, width_, height_};
    }
    if (is_size || (count_ == 2 && words_.back() == "viewport")) {
      return count_ == 4 && is_float_ ? std::vector{width_, height_, 1 / width_, 1 / height_}
                                      : std::vector{width_, height_, 1.0};
    }
    return count_ == 2 && hints_at(name_, {"width"}) && hints_at(name_, {"height"})
               ? std::vector{width_, height_}
               : std::vector<double>();
  }

  const std::string& name_;
  std::vector<std::string> words_;
  unsigned count_;
  bool is_float_;
  double width_;
  double height_;
};

}  // namespace

Suggestions suggest_values(const std::string& name, spirv::VectorType type, Field member,
                           const Uses& uses, const WorkloadInputs& workload_inputs) {
  const NameReader reader(
      name, type,
      name == "iChannelResolution" ? workload_inputs.texture_size : workload_inputs.resolution);
  const std::vector<double> sizes = reader.sizes();
  const std::vector<double> named =
      sizes.empty() ? reader.fair_values(workload_inputs.is_harsh) : sizes;
  const bool is_float = type.number == spirv::Number::Float;
  constexpr double largest_integer = std::numeric_limits<int32_t>::max();
  Suggestions all;
  for (; member.component < std::min<size_t>(type.components, all.size()); ++member.component) {
    std::optional<Suggestion>& own = all.at(member.component);
    const auto sure = uses.sizes.find(member);
    const auto likely = uses.likely_sizes.find(member);
    if (sure != uses.sizes.end() && (!is_float || named.empty())) {
      own = {std::min(sure->second, largest_integer), true};
    } else if (!named.empty()) {
      own = {named[member.component % named.size()], !sizes.empty()};
    } else if (likely != uses.likely_sizes.end() && (is_float || likely->second >= 1)) {
      own = {std::min(likely->second, largest_integer), true};
    }
  }
  return all;
}

}  // namespace shaderlens::live
