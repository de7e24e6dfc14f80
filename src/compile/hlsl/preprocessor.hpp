// No compiler's own preprocessor tells the column of a word, and Slang's does not tell the line.
#pragma once

#include "compile/hlsl/words.hpp"
#include "compile/sources/shader_source.hpp"

namespace shaderlens::hlsl {

/// Fills `program` from the files that a compiler would read. `predefined` are as for -D, and come
/// before the source's own. Throws Malformed.
void read_program(const Source& source, const std::vector<std::string>& predefined,
                  Program& program);

}  // namespace shaderlens::hlsl
