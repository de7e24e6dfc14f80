#include "compile/languages/hlsl_wave_size.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "compile/hlsl/arithmetic.hpp"
#include "compile/languages/language.hpp"
#include "compile/spirv/reflection.hpp"

namespace shaderlens {
namespace {

/// The text of each argument.
std::vector<std::string> wave_size_arguments(Tokens head) {
  const auto opening =
      std::ranges::adjacent_find(head, [](const Token& name, const Token& bracket) {
        return bracket.text == "(" && lower_case(name.text) == "wavesize";
      });
  std::vector<std::string> arguments;
  if (opening == head.end()) {
    return arguments;
  }
  const char* start = opening[1].text.end();
  int depth = 0;
  for (const Token& token : Tokens(opening + 2, head.end())) {
    if (depth == 0 && (token.text == "," || token.text == ")")) {
      std::string& text = arguments.emplace_back(start, token.text.begin());
      text.erase(0, text.find_first_not_of(" \t\r\n"));
      text.erase(text.find_last_not_of(" \t\r\n") + 1);
      start = token.text.end();
    }
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    if (depth < 0) {
      break;
    }
  }
  return arguments;
}

/// The compiler works it out, as the workgroup size of an entry point that we add.
int64_t compiled_constant(const Source& source, const std::string& expression) {
  Source probe = source;
  probe.entry = "shaderlens_wave_size";
  probe.stage = Stage::Compute;
  probe.profile = source.stage == Stage::Compute ? source.profile : "";
  probe.text += fmt::format("\n[numthreads({}, 1, 1)] void {}() {{}}\n", expression, probe.entry);
  probe.is_recoded = true;
  probe.route = Route::Spirv;
  try {
    const spirv::Module module = language_of(source).compile(probe, DebugLevel::None).module;
    return spirv::reflect(module, spirv::entry_points(module).front()).workgroup_size[0];
  } catch (const Error& error) {
    if (error.status() != Status::InputFailed) {
      throw;
    }
  }
  language_of(source).check(source);
  throw Error(Status::InputFailed,
              fmt::format("`{}` in [WaveSize] is no constant from 4 to 128", expression),
              source.path);
}

}  // namespace

std::vector<unsigned> read_wave_size(const Source& source) {
  std::vector<Token> code = tokenize(source.expanded);
  std::erase_if(code, [](const Token& token) { return token.in_directive; });
  std::vector<int64_t> sizes;
  for (const std::string& argument : wave_size_arguments(head_of_function(code, source.entry))) {
    const std::optional<int64_t> plain = hlsl::integer_value(argument);
    sizes.push_back(plain ? *plain : compiled_constant(source, argument));
  }
  const auto is_allowed = [](int64_t size) {
    return size >= 4 && size <= 128 && std::has_single_bit(static_cast<uint64_t>(size));
  };
  const bool is_ordered = sizes.size() < 2 || (sizes[0] <= sizes[1] && sizes[0] <= sizes.back() &&
                                               sizes.back() <= sizes[1]);
  if (!std::ranges::all_of(sizes, is_allowed) || !is_ordered || sizes.size() > 3) {
    throw Error(
        Status::InputFailed,
        fmt::format("[WaveSize({})] is not valid; it takes powers of two from 4 to 128: one "
                    "size, or the least, the most and perhaps the preferred",
                    fmt::join(sizes, ", ")),
        source.path);
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace shaderlens
