// What is written beside a file, from the entry points of its view.
#pragma once

#include "shaderlens/editor.hpp"

namespace shaderlens::editor {

std::vector<LineHint> hints_of(const FileView& view);

std::vector<Lens> lenses_of(const FileView& view);

/// For a text in which a mistake hides the entry points of these names. If their lenses went, the
/// lines would jump with each bracket that is typed.
std::vector<Lens> lenses_of_failure(const std::string& text, const std::vector<std::string>& names);

/// `faster than saved: -12% from 3.70 ms`. The entry must have compiled.
std::string describe_change(const EntryView& entry);

/// `failure` has what kept the view from having entry points, if anything did.
std::vector<Remark> remarks_of(const FileView& view, const std::vector<Diagnostic>& failure);

}  // namespace shaderlens::editor
