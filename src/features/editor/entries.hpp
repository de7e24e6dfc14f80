// The stages of a report that concern one file, and what they have on each of its lines.
#pragma once

#include <set>

#include "shaderlens/editor.hpp"

namespace shaderlens::editor {

/// One for each stage that has its entry point or code in the file, whose text is `text`. If there
/// is no such stage, or the report has failed, there is still one. Their names may repeat.
std::vector<EntryView> entries_of(const Request& request,
                                  const std::shared_ptr<const Report>& report,
                                  const std::string& path, const std::string& text);

/// The line on which one of `names` is defined. An `#if` or a section may give a file several such
/// functions, so it takes the last one that starts no later than `code_line`, or else the first.
unsigned line_of_definition(const std::string& text, const std::set<std::string>& names,
                            unsigned code_line = 0);

/// Makes the names differ, by the stages and then by `labels`, which has one for each.
void name_apart(std::vector<EntryView>& entries, const std::vector<std::string>& labels);

/// The executable of another result that stands for the same stage; null if there is none.
const Shader* counterpart_of(const Shader& shader, const TargetResult& result);

/// The executables that hold the code of its stage. It must have compiled.
std::vector<const Shader*> parts_of_entry(const EntryView& entry);

/// In the view's file. It is 0 for a line that has none, and for an entry that has not compiled.
LineTime time_on(const EntryView& entry, unsigned line);

bool has_code_in_file(const Shader& shader, const EntryView& entry);

bool is_in_file(const EntryView& entry, const std::string& file);

}  // namespace shaderlens::editor
