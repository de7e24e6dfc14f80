#include "compile/hlsl/lowering.hpp"

#include "compile/hlsl/reader.hpp"

namespace shaderlens::hlsl {

/// A structure is declared before it is known to lie in a buffer, so that takes a second pass.
Lowered lower(const Program& program, const Dialect& dialect) {
  std::set<std::string> stored;
  Lowered lowered = Reader(program, dialect, stored).run();
  return stored.empty() ? lowered : Reader(program, dialect, stored).run();
}

std::string with_original_names(std::string text) {
  for (size_t at = text.find(renaming_mark); at != std::string::npos;
       at = text.find(renaming_mark, at)) {
    const size_t digits = at + renaming_mark.size();
    const size_t end = std::min(text.find_first_not_of("0123456789", digits), text.size());
    if (end == digits) {
      at = end;
    } else {
      text.erase(at, end - at);
    }
  }
  if (text.starts_with(plain_prefix)) {
    return text.substr(plain_prefix.size());
  }
  // That is DXC's name for it.
  return text.starts_with(counter_prefix) ? "counter.var." + text.substr(counter_prefix.size())
                                          : text;
}

}  // namespace shaderlens::hlsl
