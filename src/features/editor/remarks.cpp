// Errors, warnings and advice, each at a line of a file that the user can open.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "features/editor/annotations.hpp"
#include "features/editor/entries.hpp"
#include "features/editor/stamps.hpp"
#include "features/project/includes.hpp"

namespace shaderlens::editor {
namespace {

namespace fs = std::filesystem;

/// The line of `from` whose includes lead to `file`; 0 if there is none.
unsigned line_that_includes(const std::vector<UsedFile>& files, const std::string& from,
                            const std::string& file) {
  std::map<std::string, const UsedFile*> unseen;
  for (const UsedFile& each : files) {
    unseen[true_path(each.path)] = &each;
  }
  const auto own = unseen.extract(from);
  for (const IncludeLine& first : own ? own.mapped()->includes : std::vector<IncludeLine>()) {
    for (std::vector<IncludeLine> open = {first}; !open.empty();) {
      const std::string path = true_path(open.back().path);
      open.pop_back();
      if (path == file) {
        return first.line;
      }
      if (const auto next = unseen.extract(path)) {
        std::ranges::copy(next.mapped()->includes, std::back_inserter(open));
      }
    }
  }
  return 0;
}

std::string describe_advice(const Advice& advice, const Estimate& estimate) {
  const std::string saving =
      advice.microseconds == 0
          ? "may help on " + estimate.gpu_title
          : fmt::format("could save {} of {} on {}", describe_time(advice.microseconds),
                        describe_time(estimate.microseconds), estimate.gpu_title);
  return fmt::format("{} ({})\nTry: {}", advice.message, saving, advice.remedy);
}

class RemarkList {
 public:
  explicit RemarkList(const FileView& view) : view_(view) {}

  /// One without a line goes to that of `entry`, which may be null. Another file's first error is
  /// also shown in the view's, since it is why that has no times.
  void add(Remark remark, const EntryView* entry) {
    Diagnostic& diagnostic = remark.diagnostic;
    const std::string file = diagnostic.file.empty() ? path_ : true_path(diagnostic.file);
    // All entry points say the same of a mistake that they share, and of a crash.
    if (!seen_.emplace(file, diagnostic.line, diagnostic.column, diagnostic.message).second) {
      return;
    }
    const unsigned entry_line = entry == nullptr ? 1 : entry->line;
    if (file == path_) {
      diagnostic.file = view_.path;
      diagnostic.line = diagnostic.line == 0 ? entry_line : diagnostic.line;
      remarks_.push_back(std::move(remark));
      return;
    }
    std::error_code ignored;
    const bool can_be_opened = diagnostic.line != 0 && fs::is_regular_file(file, ignored);
    if (can_be_opened) {
      remarks_.emplace_back(remark).diagnostic.file = file;
    }
    if (!can_be_opened ||
        (diagnostic.severity == Severity::Error && files_with_errors_.insert(file).second)) {
      const unsigned line = entry == nullptr || !can_be_opened
                                ? 0
                                : line_that_includes(files_used_by(entry->request), path_, file);
      Remark here{
          {diagnostic.severity, with_place(diagnostic), view_.path, line == 0 ? entry_line : line},
          remark.rule};
      here.elsewhere = can_be_opened ? std::optional(remarks_.back().diagnostic) : std::nullopt;
      remarks_.push_back(std::move(here));
    }
  }

  void add_advice(const EntryView& entry) {
    for (const Shader* part : parts_of_entry(entry)) {
      for (const Advice& advice : part->advice) {
        const Location place =
            advice.location ? part->correlation.locations[*advice.location] : Location();
        if (advised_.emplace(place.file, place.line == 0 ? entry.line : place.line, advice.message)
                .second) {
          add({{Severity::Note, describe_advice(advice, entry.shader->estimate), place.file,
                place.line},
               advice.id},
              &entry);
        }
      }
    }
  }

  std::vector<Remark> take() { return std::move(remarks_); }

 private:
  static std::string with_place(const Diagnostic& diagnostic) {
    return fmt::format("{}{}: {}", fs::path(diagnostic.file).filename().string(),
                       diagnostic.line == 0 ? "" : fmt::format(":{}", diagnostic.line),
                       diagnostic.message);
  }

  const FileView& view_;
  std::string path_ = true_path(view_.path);
  std::set<std::tuple<std::string, unsigned, unsigned, std::string>> seen_;
  std::set<std::tuple<std::string, unsigned, std::string>> advised_;
  std::set<std::string> files_with_errors_;
  std::vector<Remark> remarks_;
};

/// A workload is shared, so a name that this shader does not read is a mistake only if it is nearly
/// that of an input whose made-up value matters.
bool seems_misspelt(const std::string& name, const EntryView* entry) {
  constexpr size_t most_slips = 2;
  const auto own_name = [](const std::string& whole) {
    return lower_case(whole.substr(whole.rfind('.') + 1));
  };
  return entry != nullptr && entry->shader != nullptr &&
         std::ranges::any_of(entry->shader->estimate.made_up, [&](const std::string& input) {
           return edit_distance(own_name(input), own_name(name)) <=
                  std::min(most_slips, name.size() / 3);
         });
}

/// The others are in the hover of the entry point.
bool is_worth_a_mark(const Diagnostic& diagnostic, const EntryView* entry) {
  return diagnostic.severity != Severity::Note &&
         (diagnostic.unread_input.empty() || seems_misspelt(diagnostic.unread_input, entry));
}

}  // namespace

std::vector<Remark> remarks_of(const FileView& view, const std::vector<Diagnostic>& failure) {
  RemarkList list(view);
  const auto add_all = [&](const std::vector<Diagnostic>& diagnostics, const EntryView* entry) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (is_worth_a_mark(diagnostic, entry)) {
        list.add({diagnostic}, entry);
      }
    }
  };
  add_all(failure, nullptr);
  for (const EntryView& entry : view.entries) {
    add_all(entry.report->diagnostics, &entry);
    if (entry.shader != nullptr) {
      list.add_advice(entry);
    }
  }
  return list.take();
}

}  // namespace shaderlens::editor
