// Tells what a file is from its name and its contents.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shaderlens/request.hpp"

namespace shaderlens {

/// The file as UTF-8. Throws Error, naming the format where it is known, unless it is text.
std::string decode_source(const std::string& bytes, const std::string& path);

/// Nothing if neither the name nor the text settles it.
std::optional<Language> detect_language(const Input& input, const std::string& text);

/// The stage in a name such as `blur.frag`, `blur.vert.glsl` or `blur.ps.hlsl`.
std::optional<Stage> stage_by_file_name(const std::string& path);

/// The language's name in running text.
std::string_view title_of(Language language);

}  // namespace shaderlens
