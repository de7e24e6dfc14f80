// What the editor's state tells of a shader that no project or manifest names.
#pragma once

#include "shaderlens/editor.hpp"

namespace shaderlens::editor {

/// Gives the input the editor's language, if its name and text leave that open.
void infer_language(const EditorState& state, Request& request);

/// Adds, and gives, the folders in which its missing includes are. It looks in each folder above
/// the shader, up to the top of its workspace, and in the `include` folder of each.
std::vector<std::string> infer_include_folders(const EditorState& state, Request& request);

}  // namespace shaderlens::editor
