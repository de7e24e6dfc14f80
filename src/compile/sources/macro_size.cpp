// Nothing is expanded. The size of a macro's expansion is a constant plus a multiple of the size of
// each argument, and those numbers follow from the ones of the macros in its body.
#include "compile/sources/macro_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/limits.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens {
namespace {

/// Past this, nesting is left to the compiler's own limits.
constexpr unsigned deepest_macro = 500;

/// In tokens: the constant, then a factor for each parameter.
using SizeForm = std::vector<double>;

struct Macro {
  bool takes_arguments = false;
  std::vector<std::string_view> parameters;
  Tokens body;
  /// While it is being worked out, it is that of a plain word, as a macro is within itself.
  std::optional<SizeForm> size;
};

class MacroSizer {
 public:
  MacroSizer(const FileTree& tree, std::string file) : file_(std::move(file)) {
    for (const TreeFile& each : tree.files) {
      for (Tokens rest = each.tokens; !rest.empty(); rest = rest.subspan(1)) {
        if (rest.front().starts_directive) {
          define(first_directive(rest));
        }
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
  SizeForm size_of(Tokens tokens, const Macro& within, unsigned depth) {
    SizeForm total(within.parameters.size() + 1);
    while (!tokens.empty()) {
      const Token& token = tokens.front();
      tokens = tokens.subspan(1);
      const auto parameter = std::ranges::find(within.parameters, token.text);
      const auto macro = macros_.find(token.text);
      if (parameter != within.parameters.end()) {
        total[parameter - within.parameters.begin() + 1] += 1;
      } else if (macro == macros_.end() || depth > deepest_macro ||
                 (token.in_directive && within.body.empty())) {
        total[0] += 1;
      } else {
        add_use(macro->second, tokens, within, depth, total);
        if (within.body.empty() && total[0] > limits::expanded_tokens) {
          throw Error(
              Status::InputFailed,
              fmt::format("the macro `{}` expands to more than the limit of {} million tokens",
                          token.text, limits::expanded_tokens / 1e6),
              file_);
        }
      }
    }
    return total;
  }

 private:
  void define(Tokens line) {
    if (line.size() < 3 || line[1].text != "define") {
      return;
    }
    Macro macro{.body = line.subspan(3)};
    macro.takes_arguments =
        line.size() > 3 && line[3].text == "(" && line[3].text.begin() == line[2].text.end();
    for (bool in_list = macro.takes_arguments; in_list && !macro.body.empty();
         macro.body = macro.body.subspan(1)) {
      const Token& token = macro.body.front();
      if (is_word(token)) {
        macro.parameters.push_back(token.text);
      }
      in_list = token.text != ")";
    }
    macros_[line[2].text] = std::move(macro);
  }

  /// Takes the arguments off `rest`.
  // NOLINTNEXTLINE(misc-no-recursion): as size_of().
  void add_use(Macro& macro, Tokens& rest, const Macro& within, unsigned depth, SizeForm& total) {
    if (macro.takes_arguments && (rest.empty() || rest.front().text != "(")) {
      total[0] += 1;
      return;
    }
    if (!macro.size) {
      macro.size = SizeForm(macro.parameters.size() + 1, 1);
      macro.size = size_of(macro.body, macro, depth + 1);
    }
    const SizeForm own = *macro.size;
    total[0] += own[0];
    for (size_t index = 1; macro.takes_arguments && !rest.empty(); ++index) {
      const bool is_done = rest.front().text == ")";
      rest = rest.subspan(1);
      if (is_done) {
        break;
      }
      const Tokens argument = first_argument(rest);
      rest = rest.subspan(argument.size());
      const SizeForm size = size_of(argument, within, depth + 1);
      for (size_t term = 0; index < own.size() && term < total.size(); ++term) {
        total[term] += own[index] == 0 || size[term] == 0 ? 0 : own[index] * size[term];
      }
    }
  }

  static Tokens first_argument(Tokens tokens) {
    int open = 0;
    return {tokens.begin(), std::ranges::find_if(tokens, [&](const Token& token) {
              open += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
              return open < 0 || (open == 0 && token.text == ",");
            })};
  }

  std::string file_;
  std::unordered_map<std::string_view, Macro> macros_;
};

}  // namespace

void refuse_runaway_macros(const FileTree& tree, const std::string& file) {
  MacroSizer sizer(tree, file);
  for (const TreeFile& each : tree.files) {
    sizer.size_of(each.tokens, {}, 0);
  }
}

}  // namespace shaderlens
