#include "compile/hlsl/old_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace shaderlens::hlsl {
namespace {

using Stretch = std::span<Word>;

/// The result's type and semantic, and each `out` parameter, of the function named at `name`.
void add_outputs(Words& words, size_t name, std::vector<Stretch>& outputs) {
  const size_t end = after_brackets(words, name + 1);
  outputs.emplace_back(&words[name - 1], 1);
  outputs.emplace_back(&words[end], words[end].text == ":" ? 2 : 0);
  for (size_t start = name + 2, at = start; at < end; at = after_brackets(words, at)) {
    if (words[at].text == "," || at + 1 == end) {
      const Stretch parameter(&words[start], at - start);
      if (std::ranges::count(parameter, "out", &Word::text) != 0) {
        outputs.push_back(parameter);
      }
      start = at + 1;
    }
  }
}

}  // namespace

bool is_old_output(std::string_view semantic) {
  const std::string upper = upper_case(semantic);
  return upper == "DEPTH" || upper == "DEPTH0" || upper == "COLOR" ||
         (upper.size() == 6 && upper.starts_with("COLOR") && upper[5] >= '0' && upper[5] <= '7');
}

std::vector<std::string> rename_old_outputs(Program& program, std::string_view entry) {
  Words& words = program.words;
  std::map<std::string_view, Stretch> structures;
  std::vector<Stretch> waiting;
  for (size_t at = 1; at + 2 < words.size(); at = after_brackets(words, at)) {
    if (words[at - 1].text == "struct" && words[at + 1].text == "{") {
      structures[words[at].text] = {&words[at + 1], after_brackets(words, at + 1) - at - 1};
    } else if (words[at].text == entry && words[at + 1].text == "(") {
      add_outputs(words, at, waiting);
    }
  }
  std::vector<std::string> renamed;
  while (!waiting.empty()) {
    const Stretch stretch = waiting.back();
    waiting.pop_back();
    for (size_t at = 0; at < stretch.size(); ++at) {
      Word& word = stretch[at];
      if (const auto structure = structures.extract(word.text)) {
        waiting.push_back(structure.mapped());
      } else if (at > 0 && stretch[at - 1].text == ":" && is_old_output(word.text)) {
        const bool is_depth = upper_case(word.text).starts_with("DEPTH");
        const char index = word.text.size() == 6 ? word.text[5] : '0';
        word.text = is_depth ? "SV_Depth" : program.keep(fmt::format("SV_Target{}", index));
        renamed.push_back(
            fmt::format("{} is {}", is_depth ? "DEPTH" : fmt::format("COLOR{}", index), word.text));
      }
    }
  }
  return renamed;
}

}  // namespace shaderlens::hlsl
