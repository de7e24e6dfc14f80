#include "programs/rga/spirv_text.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace shaderlens::rga {
namespace {

/// An instruction's words, from its opcode on, without quotes.
using Words = std::vector<std::string>;

class Declarations {
 public:
  explicit Declarations(const Intermediate& spirv) {
    std::istringstream lines(spirv.text);
    std::string line;
    while (std::getline(lines, line) && line.find("= OpFunction ") == std::string::npos) {
      std::istringstream stream(line);
      Words words;
      for (std::string word; stream >> std::quoted(word);) {
        words.push_back(word);
      }
      if (words.size() > 2 && words[1] == "=") {
        definitions_[words.front()] = Words(words.begin() + 2, words.end());
      } else {
        others_.push_back(words);
      }
    }
  }

  [[nodiscard]] const std::map<std::string, Words>& definitions() const { return definitions_; }

  /// The first instruction without a result that starts so, where an empty word stands for any.
  /// Empty if there is none.
  [[nodiscard]] Words find(const Words& start) const {
    const auto fits = [](const std::string& wanted, const std::string& word) {
      return wanted.empty() || wanted == word;
    };
    const auto found = std::ranges::find_if(others_, [&](const Words& words) {
      return words.size() >= start.size() &&
             std::equal(start.begin(), start.end(), words.begin(), fits);
    });
    return found == others_.end() ? Words() : *found;
  }

  /// The value of a literal, or of a constant's id.
  [[nodiscard]] std::optional<unsigned> number(const std::string& word) const {
    const auto found = definitions_.find(word);
    std::istringstream digits(found == definitions_.end() ? word : found->second.back());
    unsigned value = 0;
    const bool is_literal = found == definitions_.end() || found->second[0].ends_with("Constant");
    return is_literal && digits >> value ? std::optional(value) : std::nullopt;
  }

 private:
  std::map<std::string, Words> definitions_;
  std::vector<Words> others_;
};

/// The instruction that ends in the three sizes. The built-in overrides an execution mode.
Words size_instruction(const Declarations& module, const std::string& entry) {
  const Words built_in = module.find({"OpDecorate", "", "BuiltIn", "WorkgroupSize"});
  if (!built_in.empty() && module.definitions().contains(built_in[1])) {
    return module.definitions().at(built_in[1]);
  }
  Words point = module.find({"OpEntryPoint", "", "", entry});
  point = point.empty() ? module.find({"OpEntryPoint", "", ""}) : point;
  if (point.empty()) {
    return {};
  }
  const Words literals = module.find({"OpExecutionMode", point[2], "LocalSize"});
  return literals.empty() ? module.find({"OpExecutionModeId", point[2], "LocalSizeId"}) : literals;
}

/// Unless it is asked for reflection, DXC has a semantic only in the variable's name.
std::string semantic_of(const Declarations& module, const std::string& variable) {
  constexpr std::string_view prefix = "in.var.";
  if (const Words words = module.find({"", variable, "UserSemantic", ""}); !words.empty()) {
    return words[3];
  }
  const Words words = module.find({"OpName", variable, ""});
  return !words.empty() && words[2].starts_with(prefix) ? words[2].substr(prefix.size()) : "";
}

}  // namespace

std::optional<std::array<unsigned, 3>> workgroup_size(const Shader& shader) {
  const Stage stage = shader.stages.back();
  if (stage != Stage::Compute && stage != Stage::Task && stage != Stage::Mesh) {
    return std::nullopt;
  }
  const Declarations module(shader.intermediates.at(0));
  const Words words = size_instruction(module, shader.entry);
  std::array<unsigned, 3> size{};
  if (words.size() < size.size()) {
    return std::nullopt;
  }
  for (size_t axis = 0; axis < size.size(); ++axis) {
    const std::optional<unsigned> value = module.number(words[words.size() - size.size() + axis]);
    if (!value) {
      return std::nullopt;
    }
    size.at(axis) = *value;
  }
  return size;
}

std::map<unsigned, std::string> input_semantics(const Shader& shader) {
  const Declarations module(shader.intermediates.at(0));
  std::map<unsigned, std::string> semantics;
  for (const auto& [id, words] : module.definitions()) {
    if (words.front() != "OpVariable" || words.back() != "Input") {
      continue;
    }
    if (const Words place = module.find({"OpDecorate", id, "Location", ""}); !place.empty()) {
      semantics[static_cast<unsigned>(std::stoul(place[3]))] = semantic_of(module, id);
    }
  }
  return semantics;
}

}  // namespace shaderlens::rga
