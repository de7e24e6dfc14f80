#include "features/editor/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "compile/sources/tokens.hpp"
#include "features/editor/stamps.hpp"
#include "output/views.hpp"

namespace shaderlens {
namespace editor {
namespace {

std::vector<std::string> names_for(const Report& report, const std::string& path) {
  std::set<std::string> all;
  std::ranges::copy(std::views::keys(report.sources), std::inserter(all, all.end()));
  std::ranges::transform(report.inputs, std::inserter(all, all.end()), &Input::path);
  std::vector<std::string> names;
  std::ranges::copy_if(all, std::back_inserter(names),
                       [&](const std::string& name) { return true_path(name) == path; });
  return names;
}

/// Of `PASS/FUNCTION`, as Unity's entry points are named.
std::string function_of(const std::string& entry) {
  return entry.empty() ? "main" : entry.substr(entry.rfind('/') + 1);
}

void place_entry(const std::string& text, EntryView& entry) {
  const Shader& shader = *entry.shader;
  const std::vector<Location>& locations = shader.correlation.locations;
  std::set<std::string> names = {function_of(shader.entry)};
  // The outermost function of the user's may be called by one of ours, as on Shadertoy.
  const Location* last = nullptr;
  for (const Location& location : locations) {
    if (!location.caller && is_in_file(entry, location.file) &&
        (last == nullptr || location.line > last->line)) {
      last = &location;
    }
  }
  const bool has_it =
      last != nullptr && std::ranges::any_of(locations, [&](const Location& each) {
        return each.function == function_of(shader.entry) && is_in_file(entry, each.file);
      });
  if (last != nullptr && !has_it) {
    names.insert(last->function);
  }
  entry.name = has_it || last == nullptr || last->function.empty() ? function_of(shader.entry)
                                                                   : last->function;
  if (last != nullptr || is_in_file(entry, shader.file)) {
    entry.line = line_of_definition(text, names, last == nullptr ? 0 : last->line);
  }
}

}  // namespace

unsigned line_of_definition(const std::string& text, const std::set<std::string>& names,
                            unsigned code_line) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<unsigned> definitions;
  unsigned mention = 0;
  unsigned line = 1;
  const char* counted_to = text.data();
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (!names.contains(std::string(tokens[at].text))) {
      continue;
    }
    const char* start = std::to_address(tokens[at].text.begin());
    line += static_cast<unsigned>(std::count(std::exchange(counted_to, start), start, '\n'));
    mention = mention == 0 ? line : mention;
    const Token& before = tokens[at - 1];
    const bool follows_type = (is_word(before) && before.text != "return") || before.text == ">";
    if (follows_type && tokens[at + 1].text == "(" && !tokens[at].in_directive) {
      definitions.push_back(line);
    }
  }
  const auto later = std::ranges::upper_bound(definitions, code_line);
  if (definitions.empty()) {
    return std::max(mention, 1U);
  }
  return later == definitions.begin() ? definitions.front() : *std::prev(later);
}

bool has_code_in_file(const Shader& shader, const EntryView& entry) {
  return std::ranges::any_of(shader.correlation.lines,
                             [&](const SourceLine& line) { return is_in_file(entry, line.file); });
}

bool is_in_file(const EntryView& entry, const std::string& file) {
  return std::ranges::count(entry.file_names, file) != 0;
}

std::vector<EntryView> entries_of(const Request& request,
                                  const std::shared_ptr<const Report>& report,
                                  const std::string& path, const std::string& text) {
  const EntryView blank{
      .request = request, .report = report, .file_names = names_for(*report, true_path(path))};
  std::vector<EntryView> entries;
  if (report->results.empty()) {
    for (const Input& input : report->inputs.empty() ? request.inputs : report->inputs) {
      if (true_path(input.path) == true_path(path)) {
        EntryView& entry = entries.emplace_back(blank);
        entry.name = function_of(input.entry);
        entry.line = line_of_definition(text, {entry.name, "mainImage"});
      }
    }
    return entries.empty() ? std::vector{blank} : entries;
  }
  std::vector<const Shader*> shaders;
  const Shader* last = nullptr;
  for (const Shader& shader : report->results.front().shaders) {
    last = shader.is_primary ? &shader : last;
    if (shader.is_primary && (is_in_file(blank, shader.file) || has_code_in_file(shader, blank))) {
      shaders.push_back(&shader);
    }
  }
  for (const Shader* shader : shaders.empty() ? std::vector{last} : shaders) {
    EntryView& entry = entries.emplace_back(blank);
    entry.shader = shader;
    if (shader != nullptr) {
      place_entry(text, entry);
    }
  }
  return entries;
}

void name_apart(std::vector<EntryView>& entries, const std::vector<std::string>& labels) {
  const auto add_where_alike = [&](const auto& detail_of) {
    std::map<std::string, std::set<std::string>> details;
    for (size_t index = 0; index < entries.size(); ++index) {
      details[entries[index].name].insert(detail_of(index));
    }
    for (size_t index = 0; index < entries.size(); ++index) {
      std::string& name = entries[index].name;
      if (details[name].size() > 1) {
        name = fmt::format("{} {}", detail_of(index), name);
      }
    }
  };
  add_where_alike([&](size_t index) {
    return entries[index].shader == nullptr ? "" : joined_stages(*entries[index].shader);
  });
  add_where_alike([&](size_t index) { return labels[index]; });
}

const Shader* counterpart_of(const Shader& shader, const TargetResult& result) {
  const auto found = std::ranges::find_if(result.shaders, [&](const Shader& each) {
    return each.is_primary && std::ranges::count(each.stages, shader.stages.back()) != 0 &&
           (each.entry == shader.entry || !is_ray_tracing(shader.stages.back()));
  });
  return found == result.shaders.end() ? nullptr : &*found;
}

std::vector<const Shader*> parts_of_entry(const EntryView& entry) {
  std::vector<const Shader*> parts = {entry.shader};
  for (const Shader& shader : entry.report->results.front().shaders) {
    if (shader.is_further_part && shader.stages == entry.shader->stages) {
      parts.push_back(&shader);
    }
  }
  return parts;
}

LineTime time_on(const EntryView& entry, unsigned line) {
  LineTime sum{.line = line};
  if (entry.shader == nullptr) {
    return sum;
  }
  for (const LineTime& each : entry.shader->estimate.lines) {
    if (each.line == line && is_in_file(entry, each.file)) {
      sum.microseconds += each.microseconds;
      sum.inclusive += each.inclusive;
    }
  }
  return sum;
}

}  // namespace editor

const EntryView* entry_at(const FileView& view, unsigned line, const std::string& name) {
  const auto rank = [&](const EntryView& entry) {
    return std::tuple(entry.shader != nullptr, entry.name == name, entry.line == line,
                      editor::time_on(entry, line).inclusive, entry.line <= line ? entry.line : 0);
  };
  const auto best = std::ranges::max_element(view.entries, {}, rank);
  return best == view.entries.end() || best->shader == nullptr ? nullptr : &*best;
}

bool depends_on(const FileView& view, const std::string& path) {
  const std::string real = editor::true_path(path);
  const auto is_it = [&](const std::string& file) { return editor::true_path(file) == real; };
  // A failure may be for want of that file.
  return view.entries.empty() || std::ranges::any_of(view.entries, [&](const EntryView& entry) {
           return entry.shader == nullptr || std::ranges::any_of(entry.report->files_read, is_it) ||
                  std::ranges::count(entry.report->files_missed, path) != 0;
         });
}

}  // namespace shaderlens
