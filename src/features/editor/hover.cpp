//   0.84 ms, 26% of `main` on Steam Deck
//   It makes 12 instructions, which take 39 cycles a wave if each runs once. Up to 23 vgpr are ...
//   cycles vgpr sgpr
//        1   23    8  v_fma_f32 v1, v2, v3, v4
//   Live registers after the last: v0-v3 v7 s0-s3
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "features/editor/annotations.hpp"
#include "features/editor/code_rows.hpp"
#include "features/editor/entries.hpp"
#include "output/markdown.hpp"
#include "output/views.hpp"

namespace shaderlens {
namespace editor {
namespace {

constexpr size_t most_instructions = 24;
constexpr size_t most_assumptions = 4;

/// Paragraphs, in which the user's names stay text.
class HoverText {
 public:
  explicit HoverText(bool is_markdown) : is_markdown_(is_markdown) {}

  void heading(const std::string& text) {
    paragraphs_.push_back(is_markdown_ ? "**" + markdown_text(text) + "**" : text);
  }

  void paragraph(const std::string& text) { paragraphs_.push_back(prose(text)); }

  void list(const std::vector<std::string>& items) {
    const auto lines =
        items | std::views::transform([&](const std::string& item) { return "- " + prose(item); });
    paragraphs_.push_back(fmt::to_string(fmt::join(lines, "\n")));
  }

  void code(const std::vector<std::string>& rows) {
    const std::string text = fmt::to_string(fmt::join(rows, "\n"));
    paragraphs_.push_back(is_markdown_ ? code_block(text) : text);
  }

  [[nodiscard]] std::string text() const { return fmt::to_string(fmt::join(paragraphs_, "\n\n")); }

 private:
  [[nodiscard]] std::string prose(const std::string& text) const {
    return is_markdown_ ? markdown_text(text) : text;
  }

  bool is_markdown_;
  std::vector<std::string> paragraphs_;
};

void add_entry_point(const FileView& view, const EntryView& entry, HoverText& hover) {
  const Shader& shader = *entry.shader;
  const Estimate& estimate = shader.estimate;
  const TargetResult& result = entry.report->results.front();
  hover.heading(describe_estimate(estimate));
  std::vector<std::string> facts = {
      "Range: " + describe_range_and_basis({*entry.report, result, shader}),
      "Occupancy: " + describe_occupancy(shader),
      fmt::format("Code: {}, by {} and {}", title_of(shader), result.frontend, result.backend),
      "Settings: " + (view.settings_file.empty() ? "inferred" : view.settings_file)};
  if (entry.saved) {
    facts.insert(facts.begin(), "Change: " + describe_change(entry));
  }
  if (!view.inferred_folders.empty()) {
    facts.push_back(
        fmt::format("Inferred include folders: {}", fmt::join(view.inferred_folders, ", ")));
  }
  std::ranges::copy(estimate.assumptions | std::views::take(most_assumptions),
                    std::back_inserter(facts));
  for (const Diagnostic& diagnostic : entry.report->diagnostics) {
    if (diagnostic.severity == Severity::Note || !diagnostic.unread_input.empty()) {
      facts.push_back("Note: " + diagnostic.message);
    }
  }
  hover.list(facts);
}

void add_instructions(const Shader& shader, const std::vector<Index>& instructions,
                      const std::string& owner, HoverText& hover) {
  const Listing& listing = shader.listing;
  double cycles = 0;
  unsigned needed = 0;
  std::vector<std::string> rows = {code_heading(shader)};
  for (const Index at : instructions) {
    cycles += shader.cost.instructions[at].cycles;
    needed = std::max(needed, shader.liveness.instructions[at].pressure.front());
    if (rows.size() <= most_instructions) {
      rows.push_back(code_row(shader, at));
    }
  }
  if (instructions.size() > most_instructions) {
    rows.push_back(fmt::format("and {} more", instructions.size() - most_instructions));
  }
  hover.paragraph(
      fmt::format("{} {}, which take {} a wave if each runs once. Up to {} {} are live here, and "
                  "{} at the shader's peak.",
                  owner, counted(instructions.size(), "instruction"), figure_of(cycles, "cycle"),
                  needed, listing.files.front().name, shader.liveness.peaks.front().live));
  hover.code(rows);
  RegisterSet allocated;
  for (const Index file : allocated_files(listing)) {
    allocated |= registers_of(listing.files[file]);
  }
  const RegisterSet live = shader.liveness.instructions[instructions.back()].after & allocated;
  hover.paragraph("Live registers after the last: " +
                  (live.none() ? "none" : register_ranges(listing, live)));
}

const SourceLine* code_on(const EntryView& entry, const Shader& part, unsigned line) {
  const auto found = std::ranges::find_if(part.correlation.lines, [&](const SourceLine& each) {
    return each.line == line && is_in_file(entry, each.file);
  });
  return found == part.correlation.lines.end() ? nullptr : &*found;
}

bool has_code_on(const EntryView& entry, unsigned line) {
  return entry.shader != nullptr &&
         std::ranges::any_of(parts_of_entry(entry),
                             [&](const Shader* part) { return code_on(entry, *part, line); });
}

void add_line(const EntryView& entry, unsigned line, HoverText& hover) {
  const Estimate& estimate = entry.shader->estimate;
  const LineTime time = time_on(entry, line);
  const std::string whole = fmt::format("`{}` on {}", entry.name, estimate.gpu_title);
  if (time.inclusive == 0) {
    hover.heading(fmt::format("None of the time of {}, which is bound by {}", whole,
                              describe_limiter(estimate.limiter)));
  } else if (time.microseconds == 0) {
    hover.heading(fmt::format("{} in its calls, {} of {}", describe_time(time.inclusive),
                              percent(time.inclusive, estimate.microseconds), whole));
  } else {
    hover.heading(
        fmt::format("{}, {} of {}{}", describe_time(time.microseconds),
                    percent(time.microseconds, estimate.microseconds), whole,
                    time.inclusive > time.microseconds * 1.01
                        ? fmt::format("; {} with its calls", describe_time(time.inclusive))
                        : ""));
  }
  for (const Shader* part : parts_of_entry(entry)) {
    const SourceLine* code = code_on(entry, *part, line);
    if (code != nullptr && !code->instructions.empty()) {
      add_instructions(*part, code->instructions, "It makes", hover);
    } else if (code != nullptr && !code->inlined.empty()) {
      add_instructions(*part, code->inlined, "Its calls make", hover);
    }
  }
}

bool is_removed_from(const EntryView& entry, unsigned line) {
  return std::ranges::any_of(entry.shader->cost.lines, [&](const LineCost& each) {
    return each.line == line && each.fate == LineFate::Removed && is_in_file(entry, each.file);
  });
}

}  // namespace
}  // namespace editor

std::string describe_line(const FileView& view, unsigned line, bool as_markdown) {
  using namespace editor;
  HoverText hover(as_markdown);
  const EntryView* entry = entry_at(view, line);
  if (entry == nullptr) {
    return "";
  }
  if (entry->line == line) {
    add_entry_point(view, *entry, hover);
  }
  const auto other = std::ranges::find_if(
      view.entries, [&](const EntryView& each) { return has_code_on(each, line); });
  if (other != view.entries.end()) {
    add_line(has_code_on(*entry, line) ? *entry : *other, line, hover);
  } else if (is_removed_from(*entry, line)) {
    hover.paragraph("This line has no machine code of its own: it was removed or merged.");
  }
  return hover.text();
}

}  // namespace shaderlens
