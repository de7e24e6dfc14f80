// The way from a file's text to its view: the analyses of its pipelines on the card in view, and
// then those of the saved files and of the other cards.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/cancellation.hpp"
#include "base/parallel.hpp"
#include "features/editor/annotations.hpp"
#include "features/editor/entries.hpp"
#include "features/editor/finder.hpp"
#include "shaderlens/tools.hpp"

namespace shaderlens {
namespace editor {
namespace {

std::shared_ptr<const Report> report_in(const std::shared_ptr<const Analysis>& analysis) {
  return {analysis, &analysis->report};
}

/// The card in view comes first.
std::vector<Card> cards_for(const Request& request, const EditorState& state) {
  std::vector<std::string> names = request.targets;
  if (!state.card.empty()) {
    // The default card is of no interest beside one that was chosen.
    if (names == canonical_cards(Request().targets)) {
      names.clear();
    }
    names.insert(names.begin(), state.card);
  }
  std::vector<Card> found;
  std::ranges::transform(canonical_cards(names), std::back_inserter(found), find_card);
  return found;
}

void warn_of_drivers(const std::vector<Card>& cards, const AnnotatorCalls& calls) {
  for (const Target& target : targets()) {
    if (const auto card = std::ranges::find(cards, target.name, &Card::target);
        card != cards.end() && calls.warn_of_wait && !is_ready(target)) {
      calls.warn_of_wait(fmt::format(
          "The driver for the {} is being built. That takes some minutes, once.", card->title));
    }
  }
}

/// Gives the analyses, one for each pipeline.
SharedAnalyses add_entries(const std::vector<Pipeline>& pipelines, const std::string& text,
                           const UnsavedTexts& texts, Analyses& analyses, FileView& view) {
  SharedAnalyses made(pipelines.size());
  std::vector<Request> requests(pipelines.size());
  run_in_parallel(pipelines.size(), [&](size_t index) {
    requests[index] = pipelines[index].request;
    requests[index].targets = {view.cards.front().name};
    made[index] = analyses.get(requests[index], texts);
  });
  std::vector<std::string> labels;
  for (size_t index = 0; index < made.size(); ++index) {
    for (EntryView& entry : entries_of(requests[index], report_in(made[index]), view.path, text)) {
      view.entries.push_back(std::move(entry));
      labels.push_back(pipelines[index].label);
    }
  }
  name_apart(view.entries, labels);
  return made;
}

/// Adds the reports of the saved files and of the other cards, and gives their analyses.
SharedAnalyses add_comparisons(const SharedAnalyses& current, const UnsavedTexts& texts,
                               Analyses& analyses, FileView& view) {
  SharedAnalyses made(2 * current.size());
  run_in_parallel(made.size(), [&](size_t index) {
    const Analysis& analysis = *current[index / 2];
    const bool is_for_saved = index % 2 == 0;
    if (analysis.report.results.empty() ||
        (is_for_saved ? !analysis.reads_unsaved_text : view.cards.size() == 1)) {
      return;
    }
    auto own = view.entries | std::views::filter([&](const EntryView& entry) {
                 return entry.report.get() == &analysis.report;
               });
    Request request = own.front().request;
    // Counts that fit only the saved text would make any edit look like a change.
    if (!analysis.report.profile) {
      request.saved_profile.clear();
    }
    if (!is_for_saved) {
      request.targets.clear();
      std::ranges::transform(view.cards | std::views::drop(1), std::back_inserter(request.targets),
                             &Card::name);
    }
    made[index] = analyses.get(request, is_for_saved ? UnsavedTexts() : texts);
    for (EntryView& entry : own) {
      (is_for_saved ? entry.saved : entry.other_cards) = report_in(made[index]);
    }
  });
  std::erase(made, nullptr);
  return made;
}

void note_stamps(const SharedAnalyses& made, ViewGrounds& grounds) {
  for (const std::shared_ptr<const Analysis>& analysis : made) {
    (analysis->reads_unsaved_text ? grounds.stamps : grounds.saved_stamps)
        .insert(analysis->stamps.begin(), analysis->stamps.end());
  }
}

}  // namespace
}  // namespace editor

struct Annotator::Parts {
  explicit Parts(AnnotatorOptions options) : finder(std::move(options)) {}

  void catch_up(const EditorState& state) {
    if (std::exchange(saves, state.saves) != state.saves) {
      finder.look_again(state);
      std::erase_if(grounds, [&](const auto& each) { return !state.texts.contains(each.first); });
    }
  }

  void fill_view(const EditorState& state, const AnnotatorCalls& calls, FileView& view) {
    using namespace editor;
    const UnsavedTexts texts(state.texts);
    ViewGrounds& own = grounds[view.path];
    own.stamps = {{view.path, texts.stamp(view.path)}};
    own.saved_stamps.clear();
    Selection selection = finder.select(view.path, state, texts, own.stamps);
    view.is_header = selection.is_header;
    view.shaders = std::move(selection.shaders);
    view.shader = std::move(selection.shader);
    view.settings_file = std::move(selection.settings_file);
    view.inferred_folders = std::move(selection.inferred_folders);
    if (selection.pipelines.empty()) {
      return;
    }
    view.cards = cards_for(selection.pipelines.front().request, state);
    warn_of_drivers(view.cards, calls);
    SharedAnalyses made =
        add_entries(selection.pipelines, state.texts.at(view.path), texts, analyses, view);
    own.entry_names.clear();
    for (const EntryView& entry : view.entries) {
      own.entry_names.push_back(entry.name.substr(entry.name.rfind(' ') + 1));
    }
    view.remarks = remarks_of(view, {});
    view.hints = hints_of(view);
    calls.take(std::make_shared<const FileView>(view));

    std::ranges::move(add_comparisons(made, texts, analyses, view), std::back_inserter(made));
    note_stamps(made, own);
    if (std::ranges::count(view.entries, nullptr, &EntryView::shader) == 0) {
      own.kept = std::move(made);
    }
  }

  editor::PipelineFinder finder;
  editor::Analyses analyses;
  /// By the paths of the open files.
  std::map<std::string, editor::ViewGrounds> grounds;
  unsigned saves = 0;
};

Annotator::Annotator(AnnotatorOptions options) {
  canonical_cards(options.given.targets);
  parts_ = std::make_unique<Parts>(std::move(options));
}

Annotator::~Annotator() = default;

void Annotator::annotate(const std::string& path, const EditorState& state,
                         const AnnotatorCalls& calls) {
  const CancellationScope scope(calls.is_cancelled);
  parts_->catch_up(state);
  FileView view{.path = path};
  try {
    parts_->fill_view(state, calls, view);
  } catch (const Error& error) {
    if (is_work_cancelled()) {
      return;
    }
    view.remarks = editor::remarks_of(view, error.diagnostics());
  } catch (const std::exception& error) {
    view.remarks = editor::remarks_of(view, {{.message = error.what()}});
  }
  if (!is_work_cancelled()) {
    view.lenses =
        view.entries.empty() && !view.remarks.empty()
            ? editor::lenses_of_failure(state.texts.at(path), parts_->grounds[path].entry_names)
            : editor::lenses_of(view);
    view.is_complete = true;
    calls.take(std::make_shared<const FileView>(std::move(view)));
  }
}

std::vector<std::string> Annotator::find_outdated(const EditorState& state) {
  parts_->catch_up(state);
  const editor::UnsavedTexts texts(state.texts);
  std::vector<std::string> outdated;
  for (const auto& [path, own] : parts_->grounds) {
    if (editor::have_changed(own.stamps, texts) || editor::have_changed(own.saved_stamps, {}) ||
        parts_->finder.has_other_settings(path)) {
      outdated.push_back(path);
    }
  }
  return outdated;
}

}  // namespace shaderlens
