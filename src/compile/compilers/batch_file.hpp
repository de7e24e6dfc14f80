// Finds a compiler's command line in a Windows batch file, which is never run.
#pragma once

#include <string>
#include <vector>

namespace shaderlens {

struct BatchCall {
  /// Else it calls FXC.
  bool is_dxc = false;
  /// With the variables that the file sets expanded.
  std::vector<std::string> arguments;
};

/// Its calls of DXC and FXC, by their names or as `%DXC%` and `%FXC%`, in order. Conditions and
/// jumps are not followed.
std::vector<BatchCall> find_compiler_calls(const std::string& text);

}  // namespace shaderlens
