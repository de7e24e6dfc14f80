// What an editor shows beside a file that is being typed. docs/editors.md describes it, and
// `shaderlens lsp` speaks the protocol. Paths are absolute, and lines start at 1.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "shaderlens/result.hpp"
#include "shaderlens/tuning.hpp"

namespace shaderlens {

/// By path, the texts of the open files, in UTF-8 with LF line ends.
using OpenTexts = std::map<std::string, std::string>;

/// One stage of a pipeline that has its entry point or some of its code in the file.
struct EntryView {
  /// It tells the file's entry points apart.
  std::string name;
  /// Where it is defined; 1 if that is in another file.
  unsigned line = 1;
  /// For the card in view, with the unsaved texts.
  Request request;
  std::shared_ptr<const Report> report;
  /// Its primary executable in that report; null if it has none.
  const Shader* shader = nullptr;
  /// The names by which the report calls the file.
  std::vector<std::string> file_names;
  /// The same pipeline from the saved files; null unless one that it reads is edited.
  std::shared_ptr<const Report> saved;
  /// For the other cards of its project or manifest; null if there are none.
  std::shared_ptr<const Report> other_cards;
};

/// An error, a warning or advice. Advice is a note.
struct Remark {
  Diagnostic diagnostic;
  /// The rule of advice.
  std::string rule;
  /// What it stands for, if that is in another file.
  std::optional<Diagnostic> elsewhere;
};

struct LineHint {
  unsigned line = 0;
  std::string text;
  /// Of the time of the entry point on which it weighs most, from 0 to 1.
  double share = 0;
  /// With the functions that it calls.
  double inclusive = 0;
};

/// A text above a line.
struct Lens {
  enum class Action : uint8_t { Explore, ChooseCard, ChooseShader };

  unsigned line = 1;
  std::string title;
  Action action = Action::Explore;
  /// The entry point to explore, or the card to choose.
  std::string subject;
};

struct FileView {
  std::string path;
  std::vector<EntryView> entries;
  /// In this file, and in those that its shaders read.
  std::vector<Remark> remarks;
  std::vector<LineHint> hints;
  /// There are none until it is complete.
  std::vector<Lens> lenses;
  /// It has the saved files' times and the other cards'.
  bool is_complete = false;
  /// The file has no entry point of its own, and is shown within another shader.
  bool is_header = false;
  /// The shaders and permutations that it can be shown within, and the one that it is.
  std::vector<std::string> shaders;
  std::string shader;
  /// The card in view first, and then the others of its project or manifest.
  std::vector<Card> cards;
  /// The project or manifest that its settings are from, if there is one.
  std::string settings_file;
  /// Those that it needed, and that no setting names.
  std::vector<std::string> inferred_folders;
};

struct AnnotatorOptions {
  /// Settings for every shader, which come before those of a project or manifest.
  Request given = {.targets = {}};
  /// Projects and manifests that come before the nearest ones.
  std::vector<std::string> settings_files;
};

/// What the user has chosen, and what the editor has open.
struct EditorState {
  OpenTexts texts;
  /// The folders of the workspace.
  std::vector<std::string> folders;
  /// Empty for the first card of each shader's settings.
  std::string card;
  /// By a file's path, one of its FileView::shaders.
  std::map<std::string, std::string> shaders;
  /// By a file's path, the language that the editor takes it for.
  std::map<std::string, Language> languages;
  /// It is to rise whenever a file is opened, saved or closed, so that folders are looked at again.
  unsigned saves = 0;
};

struct AnnotatorCalls {
  /// It gets the view as soon as that has its hints, and again when it is complete.
  std::function<void(std::shared_ptr<const FileView>)> take;
  /// It gets a sentence before a wait of minutes.
  std::function<void(const std::string&)> warn_of_wait;
  /// Any thread may call it. Once it holds, the compilers are stopped and nothing more is given.
  std::function<bool()> is_cancelled;
};

/// It keeps what it has found for the open files. Only one thread at a time may use it.
class Annotator {
 public:
  /// Throws Error if a card or one of the settings files is bad.
  explicit Annotator(AnnotatorOptions options);
  Annotator(const Annotator&) = delete;
  Annotator& operator=(const Annotator&) = delete;
  ~Annotator();

  /// `path` is one of the state's texts. A failure is a remark.
  void annotate(const std::string& path, const EditorState& state, const AnnotatorCalls& calls);

  /// The open files whose last views rest on something that has changed on disk.
  std::vector<std::string> find_outdated(const EditorState& state);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Whether an edit of that file could change the view.
bool depends_on(const FileView& view, const std::string& path);

/// That of this name. Failing that, the one on which the line weighs most, or else the nearest
/// above it. Null if none has compiled.
const EntryView* entry_at(const FileView& view, unsigned line, const std::string& name = {});

/// Its time, machine code and live registers; for an entry point, what its time rests on. Empty for
/// a line that has no code.
std::string describe_line(const FileView& view, unsigned line, bool as_markdown);

/// A row of an entry point's machine code.
struct CodeRow {
  std::string text;
  /// An instruction's own lines, and then the calls that it was inlined through.
  std::vector<Location> places;
};

std::vector<CodeRow> machine_code_of(const EntryView& entry);

/// Puts `lines` in the place of those from `first` up to `end`.
struct LineEdit {
  unsigned first = 1;
  unsigned end = 1;
  std::vector<std::string> lines;
};

/// In order. The text after the last line end counts as a line, even if it is empty.
std::vector<LineEdit> edits_between(const std::string& before, const std::string& after);

struct Patch {
  /// What it does and saves, and anything that the application must do for it.
  std::string title;
  std::vector<EditedFile> files;
};

struct PatchSearch {
  /// The best first.
  std::vector<Patch> patches;
  /// A sentence or two on the outcome.
  std::string summary;
};

/// Whether find_patches() can work on it: `tune` edits the last stage of a pipeline.
bool can_tune(const EntryView& entry);

/// What tune() finds safe to take. It edits headers only if the view is of one. Throws as tune().
PatchSearch find_patches(const FileView& view, const EntryView& entry, TuneOptions options);

}  // namespace shaderlens
