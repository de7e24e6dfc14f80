#include "programs/cli/arguments.hpp"

#include <algorithm>
#include <filesystem>

#include "shaderlens/shaderlens.hpp"

namespace shaderlens::cli {
namespace {

constexpr unsigned nesting_limit = 8;

/// A whole command line that reached us as one word, because it was pasted between quotes.
bool is_whole_command(const std::string& word, bool is_pasted) {
  std::error_code ignored;
  const std::vector<std::string> words = split_command(word);
  return words.size() > 1 && !std::filesystem::exists(word, ignored) &&
         (is_compiler_name(words.front()) ||
          (is_pasted && word.starts_with('-') && word.find(" -") != std::string::npos));
}

/// How many words belong to our option that `words` starts with; 0 if it is none of ours.
size_t option_length(std::span<const std::string> words, const OptionLookup& lookup) {
  const std::string& word = words.front();
  const std::string name =
      word.substr(0, word.starts_with("--") ? word.find('=') : std::string::npos);
  const std::optional<bool> takes_value = lookup(name);
  if (!takes_value) {
    return 0;
  }
  return *takes_value && name == word ? std::min<size_t>(2, words.size()) : 1;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
void sort_into(std::span<const std::string> words, bool is_pasted, unsigned depth,
               const OptionLookup& lookup, SortedArguments& sorted) {
  if (depth > nesting_limit) {
    throw Error(Status::WrongUsage, "response files name each other without end");
  }
  while (!words.empty()) {
    const std::string& word = words.front();
    const size_t own = is_pasted && word == "-o" ? 0 : option_length(words, lookup);
    size_t length = 1;
    std::vector<std::string>* side = nullptr;
    if (word == "--" || is_compiler_name(word)) {
      is_pasted = true;
      side = word == "--" ? nullptr : &sorted.command;
    } else if (word.starts_with('@')) {
      const std::string text = read_text(word.substr(1));
      sort_into(split_command(text), true, depth + 1, lookup, sorted);
    } else if (is_whole_command(word, is_pasted)) {
      sort_into(split_command(word), true, depth + 1, lookup, sorted);
    } else if (own != 0) {
      length = own;
      side = &sorted.own;
    } else {
      // -oFILE is ours, but -opt-disable NAME is not.
      const bool is_our_output = word.starts_with("-o") && !is_pasted && flag_length(words) == 1;
      const size_t known = is_our_output ? 0 : flag_length(words);
      length = std::max<size_t>(known, 1);
      side = known == 0 && word.starts_with('-') && !is_pasted ? &sorted.own : &sorted.command;
    }
    if (side != nullptr) {
      std::ranges::copy(words.first(length), std::back_inserter(*side));
    }
    words = words.subspan(length);
  }
}

}  // namespace

SortedArguments sort_arguments(const std::vector<std::string>& words, const OptionLookup& lookup) {
  SortedArguments sorted;
  sort_into(words, false, 0, lookup, sorted);
  return sorted;
}

SortedArguments pick_options(const std::vector<std::string>& words, const OptionLookup& lookup) {
  SortedArguments sorted;
  for (std::span rest(words); !rest.empty();) {
    const size_t own = rest.front() == "--" ? 0 : option_length(rest, lookup);
    const size_t length = rest.front() == "--" ? rest.size() : std::max<size_t>(own, 1);
    std::ranges::copy(rest.first(length),
                      std::back_inserter(own == 0 ? sorted.command : sorted.own));
    rest = rest.subspan(length);
  }
  return sorted;
}

}  // namespace shaderlens::cli
