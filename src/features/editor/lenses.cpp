//   3.25 ms on Steam Deck · as saved · bound by arithmetic · 16 of 16 waves · 1280x800 pixels
//   Quest 3: 5.10 ms
//   within lit: lit.hlsl PS FOG (1 of 6)
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "features/editor/annotations.hpp"
#include "features/editor/entries.hpp"
#include "output/views.hpp"

namespace shaderlens::editor {
namespace {

const char* words_for(TimeVerdict verdict) {
  switch (verdict) {
    case TimeVerdict::Faster:
      return "faster than saved";
    case TimeVerdict::Slower:
      return "slower than saved";
    case TimeVerdict::Same:
      return "about as saved";
    case TimeVerdict::Unclear:
      break;
  }
  return "unclear against saved";
}

/// Such as `12 of 16 waves`.
std::string short_occupancy(const Shader& shader) {
  const Resources& resources = shader.listing.resources;
  return fmt::format("{} of {} {}", shader.occupancy.waves, resources.max_waves,
                     resources.unit.substr(0, resources.unit.find(' ')));
}

std::string title_of_entry(const FileView& view, const EntryView& entry) {
  const bool shares_line = std::ranges::count(view.entries, entry.line, &EntryView::line) > 1;
  const std::string name = shares_line && !entry.name.empty() ? entry.name + ": " : "";
  if (entry.shader == nullptr) {
    return fmt::format("{}no time on {}, since it does not compile", name,
                       view.cards.front().title);
  }
  // An editor cuts a long lens short, so what changes with an edit comes first.
  const Estimate& estimate = entry.shader->estimate;
  return fmt::format("{}{} on {} · {} · bound by {} · {} · {}", name,
                     describe_time(estimate.microseconds), estimate.gpu_title,
                     describe_change(entry), describe_limiter(estimate.limiter),
                     short_occupancy(*entry.shader), estimate.workload);
}

bool is_unused(const FileView& view) {
  return std::ranges::all_of(view.entries, [](const EntryView& entry) {
    return entry.shader != nullptr &&
           std::ranges::none_of(parts_of_entry(entry),
                                [&](const Shader* part) { return has_code_in_file(*part, entry); });
  });
}

void add_other_cards(const FileView& view, const EntryView& entry, std::vector<Lens>& lenses) {
  const std::vector<TargetResult>& results = entry.other_cards->results;
  for (const Card& card : view.cards | std::views::drop(1)) {
    const auto result = std::ranges::find(results, card.name,
                                          [](const TargetResult& each) { return each.card.name; });
    const Shader* shader =
        result == results.end() ? nullptr : counterpart_of(*entry.shader, *result);
    const bool has_failed =
        std::ranges::any_of(entry.other_cards->diagnostics, [&](const Diagnostic& each) {
          return each.severity == Severity::Error && each.target == card.target;
        });
    if (shader != nullptr || has_failed) {
      const std::string time =
          shader == nullptr ? "no time" : describe_time(shader->estimate.microseconds);
      lenses.push_back({entry.line, card.title + ": " + time, Lens::Action::ChooseCard, card.name});
    }
  }
}

}  // namespace

std::string describe_change(const EntryView& entry) {
  if (!entry.saved) {
    return "as saved";
  }
  const std::vector<TargetResult>& results = entry.saved->results;
  const Shader* saved = results.empty() ? nullptr : counterpart_of(*entry.shader, results.front());
  if (saved == nullptr) {
    return "no saved time";
  }
  const TimeChange change = judge_change(saved->estimate, entry.shader->estimate);
  if (change.before == change.after && change.verdict == TimeVerdict::Same) {
    return "as saved";
  }
  const std::string& workload = saved->estimate.workload;
  return fmt::format("{}: {:+}% from {}{}", words_for(change.verdict),
                     std::lround(100 * ((change.after / change.before) - 1)),
                     describe_time(change.before),
                     workload == entry.shader->estimate.workload ? "" : " for " + workload);
}

std::vector<Lens> lenses_of_failure(const std::string& text,
                                    const std::vector<std::string>& names) {
  std::vector<Lens> lenses;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    lenses.push_back({line_of_definition(text, {name}), "no time, because of an error"});
  }
  return lenses;
}

std::vector<Lens> lenses_of(const FileView& view) {
  std::vector<Lens> lenses;
  for (const EntryView& entry : view.entries) {
    lenses.push_back({entry.line, title_of_entry(view, entry), Lens::Action::Explore, entry.name});
    if (entry.shader != nullptr && entry.other_cards) {
      add_other_cards(view, entry, lenses);
    }
  }
  const size_t count = view.shaders.size();
  if (view.is_header && view.entries.empty()) {
    lenses.push_back(
        {1, "no time: this file has no entry point, and no shader was found that includes it",
         Lens::Action::ChooseShader});
  } else if (!view.entries.empty() && (view.is_header || count > 1)) {
    const auto place = std::ranges::find(view.shaders, view.shader) - view.shaders.begin() + 1;
    const Lens choice{
        view.is_header ? 1 : view.entries.front().line,
        fmt::format("within {}{}{}", view.shader,
                    view.is_header && is_unused(view) ? ", which has no code from this file" : "",
                    count > 1 ? fmt::format(" ({} of {})", place, count) : ""),
        Lens::Action::ChooseShader};
    lenses.insert(view.is_header ? lenses.begin() : lenses.end(), choice);
  }
  return lenses;
}

}  // namespace shaderlens::editor
