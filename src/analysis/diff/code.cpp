// Instructions are compared without their register numbers, labels and scheduling hints. One that
// leaves a place and appears in another has moved.
#include <array>
#include <map>
#include <regex>

#include "analysis/diff/alignment.hpp"
#include "analysis/diff/snapshot.hpp"
#include "model/targets.hpp"

namespace shaderlens {
namespace {

/// The pattern matcher recurses on each character, and no real instruction is this long.
constexpr size_t longest_instruction = 1000;

std::vector<std::string> essentials(const SavedShader& shader, const std::string& target) {
  std::vector<std::string> texts;
  texts.reserve(shader.instructions.size());
  for (const SavedInstruction& instruction : shader.instructions) {
    texts.push_back(instruction.text.substr(0, longest_instruction));
  }
  for (const Device& device : devices()) {
    for (size_t index = 0; device.target.name == target && index < device.incidental.size();
         ++index) {
      const std::regex pattern(device.incidental[index].first);
      for (std::string& text : texts) {
        text = std::regex_replace(text, pattern, device.incidental[index].second);
      }
    }
  }
  return texts;
}

}  // namespace

std::string_view name_of(Edit edit) {
  constexpr std::array names = {"same", "removed", "added", "moved"};
  return names.at(static_cast<size_t>(edit));
}

std::vector<InstructionChange> compare_code(const SavedShader& before, const SavedShader& after,
                                            const std::string& target) {
  const std::vector<std::string> old_texts = essentials(before, target);
  const std::vector<std::string> new_texts = essentials(after, target);
  Pairs pairs = align(old_texts, new_texts);
  // For each text, how many have moved: those that both sides have left over.
  std::map<std::string, std::pair<long, long>> spare;
  for (const std::string& text : old_texts) {
    ++spare[text].first;
  }
  for (const std::string& text : new_texts) {
    ++spare[text].second;
  }
  for (const auto& [old_at, new_at] : pairs) {
    --spare[old_texts[old_at]].first;
    --spare[new_texts[new_at]].second;
  }
  for (auto& [text, counts] : spare) {
    counts.first = counts.second = std::min(counts.first, counts.second);
  }

  std::vector<InstructionChange> changes;
  const auto add = [&](Edit edit, const SavedInstruction& instruction, std::string old_text = {}) {
    changes.push_back(
        {edit, instruction.text, instruction.place, instruction.index, std::move(old_text)});
  };
  // By essential text: the old instructions that moved, and the changes that they became.
  std::map<std::string, std::pair<std::vector<size_t>, std::vector<size_t>>> moves;
  pairs.emplace_back(old_texts.size(), new_texts.size());
  size_t old_at = 0;
  size_t new_at = 0;
  for (const auto& [old_end, new_end] : pairs) {
    for (; old_at < old_end; ++old_at) {
      if (spare[old_texts[old_at]].first-- <= 0) {
        add(Edit::Removed, before.instructions[old_at]);
      } else {
        moves[old_texts[old_at]].first.push_back(old_at);
      }
    }
    for (; new_at < new_end; ++new_at) {
      const bool has_moved = spare[new_texts[new_at]].second-- > 0;
      if (has_moved) {
        moves[new_texts[new_at]].second.push_back(changes.size());
      }
      add(has_moved ? Edit::Moved : Edit::Added, after.instructions[new_at]);
    }
    if (old_at < old_texts.size()) {
      add(Edit::Same, after.instructions[new_at++], before.instructions[old_at++].text);
    }
  }
  for (const auto& [text, move] : moves) {
    for (size_t index = 0; index < move.second.size(); ++index) {
      changes[move.second[index]].old_text = before.instructions[move.first[index]].text;
    }
  }
  return changes;
}

}  // namespace shaderlens
