// Looks terms up in data/glossary.
#include "shaderlens/glossary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/text.hpp"
#include "data/glossary_adreno.hpp"
#include "data/glossary_amd.hpp"
#include "data/glossary_general.hpp"
#include "data/glossary_intel.hpp"
#include "data/glossary_limiters.hpp"
#include "data/glossary_mali.hpp"
#include "data/glossary_nvidia.hpp"
#include "data/glossary_statistics.hpp"

namespace shaderlens {
namespace {

/// For a term that ends in `*` and starts `word`, its length; for the word itself, more than any.
size_t closeness(const Explanation& entry, const std::string& word) {
  size_t best = 0;
  for (const std::string& spelled : entry.terms) {
    const std::string term = lower_case(spelled);
    if (term == word) {
      return word.size() + 2;
    }
    if (term.ends_with('*') &&
        word.starts_with(std::string_view(term).substr(0, term.size() - 1))) {
      best = std::max(best, term.size());
    }
  }
  return best;
}

std::vector<Explanation> closest(const std::string& word) {
  std::vector<Explanation> found;
  size_t best = 1;
  for (const Explanation& entry : glossary()) {
    const size_t own = closeness(entry, word);
    if (own > best) {
      found.clear();
      best = own;
    }
    if (own == best) {
      found.push_back(entry);
    }
  }
  return found;
}

/// For instructions that are written like `@p0 r1 = fadd r2 r3`.
std::string without_guard_and_results(const std::string& text) {
  static const std::regex start(R"(^ *(@!?u?p\d )?(([\w.]+ ){1,3}= )?(?=\w))");
  return std::regex_replace(text, start, "", std::regex_constants::format_first_only);
}

/// Of a pasted instruction, without the flags, predicate or slot before it and what comes after it.
std::string opcode_in(std::string text) {
  text.erase(0, text.find_first_not_of(" *+"));
  while (text.starts_with(' ') || (text.starts_with('(') && text.find(')') != std::string::npos)) {
    text.erase(0, text.starts_with(' ') ? 1 : text.find(')') + 1);
  }
  return text.substr(0, text.find_first_of(" ("));
}

}  // namespace

const std::vector<Explanation>& glossary() {
  static const std::vector<Explanation> entries = [] {
    std::vector<Explanation> list;
    for (const char* text : {data::glossary_general, data::glossary_statistics, data::glossary_amd,
                             data::glossary_intel, data::glossary_adreno, data::glossary_nvidia,
                             data::glossary_limiters, data::glossary_mali}) {
      const nlohmann::json file = nlohmann::json::parse(text);
      for (const nlohmann::json& topic : file.at("topics")) {
        for (const nlohmann::json& entry : topic.at("entries")) {
          list.push_back({topic.at("name"), entry.at("terms"), entry.at("text")});
        }
      }
    }
    return list;
  }();
  return entries;
}

std::vector<Explanation> explain(const std::string& term) {
  constexpr std::string_view bound_by = "bound by ";
  const std::string whole = without_guard_and_results(lower_case(term));
  if (whole.starts_with(bound_by)) {
    std::vector<Explanation> found = closest(whole.substr(bound_by.size()));
    std::erase_if(found, [](const Explanation& entry) { return entry.topic != "Limiters"; });
    return found;
  }
  const std::string opcode = opcode_in(whole);
  std::string spaced = whole;
  std::ranges::replace(spaced, '_', ' ');
  std::vector<std::string> words = {whole, spaced, "(" + whole + ")", opcode};
  // Its modifiers go one by one, since `ld.global` is not `ld`.
  while (words.back().find('.') != std::string::npos) {
    words.push_back(words.back().substr(0, words.back().rfind('.')));
  }
  for (const std::string& word : words) {
    if (std::vector<Explanation> found = closest(word); !found.empty()) {
      return found;
    }
  }
  return {};
}

std::vector<std::string> terms_like(const std::string& term) {
  std::set<std::string> found;
  const std::string part = lower_case(term);
  for (const Explanation& entry : glossary()) {
    for (const std::string& known : entry.terms) {
      if (lower_case(known).find(part) != std::string::npos) {
        found.insert(known);
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace shaderlens
