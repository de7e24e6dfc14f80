// Which lines of a source ought to have code.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace shaderlens {

/// The first lines of the statements that do something, but have none of their lines in
/// `with_code`. Only functions and `#if` branches that have a line in `compiled` are looked at,
/// since the others were never part of the shader.
std::vector<unsigned> find_idle_statements(const std::vector<std::string>& lines,
                                           const std::set<unsigned>& compiled,
                                           const std::set<unsigned>& with_code);

}  // namespace shaderlens
