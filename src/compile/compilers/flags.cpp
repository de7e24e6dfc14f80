#include "compile/compilers/flags.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compile/compilers/compiler.hpp"
#include "data/compiler_flags.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

struct Row {
  Flag flag;
  /// The values that follow as words. A single one may also be joined to the flag.
  size_t value_count = 0;
  /// The rest of the word is its value.
  bool is_prefix = false;
};

std::vector<Row> read_table() {
  std::vector<Row> rows;
  const nlohmann::json table = nlohmann::json::parse(data::compiler_flags);
  for (const nlohmann::json& group : table.at("groups")) {
    for (const std::string name : group.at("flags")) {
      Row row{.value_count = group.value("values", 0U), .is_prefix = name.ends_with('*')};
      row.flag.name = name.substr(0, name.find('*'));
      row.flag.sets = group.value("sets", "");
      row.flag.route = route_named(group.value("route", ""));
      row.flag.choice = group.value("choice", "");
      for (const CompilerDescription* description : all_compilers()) {
        const Compiler compiler = description->compiler;
        if (const auto spelling = group.find(name_of(compiler)); spelling != group.end()) {
          row.flag.spellings[compiler] =
              *spelling == "same" ? row.flag.name : std::string(*spelling);
        }
      }
      rows.push_back(std::move(row));
    }
  }
  // The longest name that fits wins, so that -Fre is not -F with a value.
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Row& row) { return row.flag.name.size(); });
  return rows;
}

void append(const Flag& flag, const std::string& spelling, std::vector<std::string>& words) {
  const std::vector<std::string> spelled = split_command(spelling);
  words.insert(words.end(), spelled.begin(), spelled.end());
  // A joined value stays joined if the flag keeps its spelling.
  const bool joined = flag.length == 1 && spelling == flag.name;
  for (const std::string& value : flag.values) {
    if (joined) {
      words.back() += value;
    } else if (!spelled.empty()) {
      // glslc's -std=450core is glslang's --glsl-version 450.
      words.push_back(flag.name == "-std=" ? value.substr(0, value.find("co")) : value);
    }
  }
}

/// A flag, or a word that the table lacks, with the words that it takes.
struct GivenFlag {
  std::optional<Flag> flag;
  std::span<const std::string> words;
};

/// Without those that a later one overrules, which DXC would refuse.
std::vector<GivenFlag> flags_in_force(const std::vector<std::string>& flags) {
  std::vector<GivenFlag> all;
  for (std::span rest(flags); !rest.empty(); rest = rest.subspan(all.back().words.size())) {
    std::optional<Flag> flag = rest.front().starts_with('-') ? read_flag(rest) : std::nullopt;
    if (flag && !flag->choice.empty()) {
      std::erase_if(all, [&](const GivenFlag& each) {
        return each.flag && each.flag->choice == flag->choice;
      });
    }
    const auto words = rest.first(flag ? flag->length : 1);
    all.push_back({std::move(flag), words});
  }
  return all;
}

/// DXC refuses FXC's -Gec with any version of HLSL after 2016.
bool is_ruled_out(const Flag& flag, const std::vector<GivenFlag>& all) {
  return flag.name == "-Gec" && std::ranges::any_of(all, [](const GivenFlag& other) {
           return other.flag && other.flag->name == "-HV" && other.flag->values.front() != "2016";
         });
}

}  // namespace

std::optional<Flag> read_flag(std::span<const std::string> words) {
  static const std::vector<Row> table = read_table();
  std::string word = words.front();
  if (word.starts_with('/')) {
    word.front() = '-';
  }
  for (const Row& row : table) {
    Flag flag = row.flag;
    if (word == flag.name && !row.is_prefix) {
      if (words.size() <= row.value_count) {
        throw Error(Status::WrongUsage, words.front() + " needs a value");
      }
      const auto values = words.subspan(1, row.value_count);
      flag.values.assign(values.begin(), values.end());
      flag.length += row.value_count;
      return flag;
    }
    if (word.starts_with(flag.name) && (row.is_prefix || row.value_count == 1)) {
      flag.values = {word.substr(flag.name.size())};
      return flag;
    }
  }
  return std::nullopt;
}

Translation flags_for(Compiler compiler, const std::vector<std::string>& flags, Route route) {
  Translation result;
  const std::vector<GivenFlag> all = flags_in_force(flags);
  for (const auto& [flag, words] : all) {
    if (!flag) {
      result.words.push_back(words.front());
    } else if (flag->spellings.contains(compiler) && flag->route.value_or(route) == route &&
               !is_ruled_out(*flag, all)) {
      append(*flag, flag->spellings.at(compiler), result.words);
    } else if (flag->sets != "ignore" && flag->sets != "route") {
      result.dropped.insert(result.dropped.end(), words.begin(), words.end());
    }
  }
  return result;
}

bool has_flag(const CompileOptions& options, const std::string& prefix) {
  return std::ranges::any_of(options.flags,
                             [&](const std::string& flag) { return flag.starts_with(prefix); });
}

}  // namespace shaderlens
