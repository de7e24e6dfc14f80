// The findings of `tune`, as edits of whole lines.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "analysis/diff/alignment.hpp"
#include "base/text.hpp"
#include "output/views.hpp"
#include "shaderlens/editor.hpp"
#include "shaderlens/tune.hpp"

namespace shaderlens {
namespace editor {
namespace {

std::vector<std::string> lines_between_ends(const std::string& text) {
  std::vector<std::string> lines;
  for (size_t start = 0; start <= text.size(); start += lines.back().size() + 1) {
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  }
  return lines;
}

/// Such as `saves 31% on Quest 3, with an error of 0.002`.
std::string describe_saving(const TuneCandidate& candidate, const Card& card) {
  const CardTimes& times = candidate.times.front();
  return fmt::format(
      "saves {} on {}, {}", percent(times.before - times.after, times.before), card.title,
      candidate.error == 0 ? "with the same output"
                           : fmt::format("with an error of {:.2g}", candidate.error));
}

bool is_worth_taking(const TuneCandidate& candidate) {
  return candidate.objection.empty() && !candidate.times.empty() &&
         candidate.times.front().after < candidate.times.front().before;
}

/// A menu cuts a long title short, so the change itself comes late.
Patch patch_of(const TuneCandidate& candidate, const Card& card) {
  constexpr size_t longest_change = 120;
  const bool needs_host = !candidate.host.empty();
  return {
      fmt::format("{} {}: {}{}{}", needs_host ? "With a change to the application, this" : "This",
                  describe_saving(candidate, card), shortened(candidate.change, longest_change),
                  needs_host ? ". " : "", fmt::join(candidate.host, " ")),
      candidate.files};
}

std::string summarise_search(const Tuning& tuning, const std::vector<Patch>& patches,
                             const std::string& name, const Card& card) {
  std::string text =
      patches.empty()
          ? fmt::format("No edit that is safe makes `{}` faster on {}.", name, card.title)
          : fmt::format("Found {} for `{}`. {}", counted(patches.size(), "edit"), name,
                        patches.front().title);
  text += text.ends_with('.') ? "" : ".";
  for (const TuneCandidate& candidate : tuning.candidates) {
    if (candidate.files.empty() && is_worth_taking(candidate)) {
      text += fmt::format(" Without an edit, {} {}.", candidate.change,
                          describe_saving(candidate, card));
    }
  }
  if (!patches.empty() && std::ranges::any_of(tuning.inputs, &InputValue::is_synthetic)) {
    text += " The errors were measured on made-up inputs, and yours may show more.";
  }
  return text + (tuning.is_complete ? "" : " The search ended before it had tried everything.");
}

}  // namespace
}  // namespace editor

std::vector<LineEdit> edits_between(const std::string& before, const std::string& after) {
  const std::vector<std::string> old_lines = editor::lines_between_ends(before);
  const std::vector<std::string> new_lines = editor::lines_between_ends(after);
  Pairs pairs = align(old_lines, new_lines);
  pairs.emplace_back(old_lines.size(), new_lines.size());
  std::vector<LineEdit> edits;
  size_t old_start = 0;
  size_t new_start = 0;
  for (const auto& [old_end, new_end] : pairs) {
    if (old_start != old_end || new_start != new_end) {
      const std::span lines = std::span(new_lines).subspan(new_start, new_end - new_start);
      edits.push_back({static_cast<unsigned>(old_start + 1),
                       static_cast<unsigned>(old_end + 1),
                       {lines.begin(), lines.end()}});
    }
    old_start = old_end + 1;
    new_start = new_end + 1;
  }
  return edits;
}

bool can_tune(const EntryView& entry) {
  return entry.shader != nullptr &&
         std::ranges::none_of(entry.report->inputs, [&](const Input& input) {
           return input.stage > entry.shader->stages.back();
         });
}

PatchSearch find_patches(const FileView& view, const EntryView& entry, TuneOptions options) {
  using namespace editor;
  options.edits_headers = view.is_header;
  const Tuning tuning = tune(entry.request, options);
  std::vector<TuneCandidate> candidates = tuning.candidates;
  if (tuning.best) {
    std::erase_if(candidates,
                  [&](const TuneCandidate& each) { return each.change == tuning.best->change; });
    candidates.insert(candidates.begin(), *tuning.best);
  }
  const Card& card = view.cards.front();
  PatchSearch search;
  for (const TuneCandidate& candidate : candidates) {
    if (!candidate.files.empty() && is_worth_taking(candidate)) {
      search.patches.push_back(patch_of(candidate, card));
    }
  }
  search.summary = summarise_search(tuning, search.patches, entry.name, card);
  return search;
}

}  // namespace shaderlens
