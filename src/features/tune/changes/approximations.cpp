// Short polynomials in place of the inverse trigonometric functions. The arc cosine is sqrt(1 - x)
// times a polynomial on [0, 1], and the arc tangent an odd polynomial on [0, 1]; symmetry gives the
// rest. The coefficients are those that make the largest error least.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {
namespace {

struct Accuracy {
  /// What the helper's name starts with.
  const char* prefix;
  /// In radians.
  const char* error;
  /// Of `a`, and of `a * a` as `s`.
  const char* cosine_terms;
  const char* tangent_terms;
};

constexpr std::array<Accuracy, 2> accuracies = {
    {{"rough", "0.01", "1.5707963 - 0.1565827 * a", "0.9723941 - 0.1919480 * s"},
     {"fast", "0.0007", "1.57018 + a * (-0.201877 + 0.0464619 * a)",
      "0.995354 + s * (-0.288679 + 0.079331 * s)"}}};

/// `acos`, `asin`, `atan` or `atan2`; empty if it is a call of none of them.
std::string_view slow_function_of(const Syntax& syntax, const Expression& call) {
  if (!is_arithmetic_call(syntax, call) || !is_among(call.text, "acos asin atan atan2")) {
    return {};
  }
  return call.parts.size() == 2 ? "atan2" : call.text;
}

std::string body_of(std::string_view function, const Accuracy& accuracy) {
  if (function == "acos" || function == "asin") {
    return fmt::format(
        "    float a = min(abs(x), 1.0);\n    float r = sqrt(1.0 - a) * ({});\n    return {};\n",
        accuracy.cosine_terms,
        function == "acos" ? "x < 0.0 ? 3.1415927 - r : r"
                           : "x < 0.0 ? r - 1.5707963 : 1.5707963 - r");
  }
  const bool has_two = function == "atan2";
  return fmt::format(
      "    float a = {};\n    float s = a * a;\n    float r = a * ({});\n    r = {} ? 1.5707963 - "
      "r : r;\n{}"
      "    return {} < 0.0 ? -r : r;\n",
      has_two ? "min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30)"
              : "min(abs(x), 1.0 / abs(x))",
      accuracy.tangent_terms, has_two ? "abs(y) > abs(x)" : "abs(x) > 1.0",
      has_two ? "    r = x < 0.0 ? 3.1415927 - r : r;\n" : "", has_two ? "y" : "x");
}

std::string helpers_for(const std::string& name, std::string_view function,
                        const Accuracy& accuracy, const std::set<unsigned>& sizes, bool is_glsl) {
  const auto parameters = [&](const std::string& type) {
    return function == "atan2" ? fmt::format("{0} y, {0} x", type) : type + " x";
  };
  std::string text =
      fmt::format("// {} to within {} radians.\nfloat {}({})\n{{\n{}}}\n", function, accuracy.error,
                  name, parameters("float"), body_of(function, accuracy));
  for (const unsigned size : sizes) {
    std::vector<std::string> calls;
    for (const char axis : std::string_view("xyzw").substr(0, size)) {
      calls.push_back(function == "atan2" ? fmt::format("{0}(y.{1}, x.{1})", name, axis)
                                          : fmt::format("{}(x.{})", name, axis));
    }
    const std::string type = fmt::format("{}{}", is_glsl ? "vec" : "float", size);
    text += size == 1 ? ""
                      : fmt::format("{0} {1}({2}) {{ return {0}({3}); }}\n", type, name,
                                    parameters(type), fmt::join(calls, ", "));
  }
  return text;
}

/// The calls of one function in one file.
struct SlowCalls {
  const Function* first_caller = nullptr;
  std::vector<size_t> names;
  std::set<unsigned> sizes;
  double share = 0;
};

ProposedChange approximated(const TunedShader& subject, std::string_view function,
                            const SlowCalls& calls, const Accuracy& accuracy) {
  const size_t file = calls.first_caller->file;
  const std::string name =
      subject.unused_name(fmt::format("{}A{}", accuracy.prefix, function.substr(1)), file);
  const size_t others = calls.names.size() - 1;
  ProposedChange change{"form",
                        fmt::format("{} to within {} radians, at {}{}", function, accuracy.error,
                                    subject.place_of(file, calls.names.front()),
                                    others == 0 ? "" : fmt::format(" and {} more", others)),
                        fmt::format("{} {}", function, file)};
  change.edits = {
      before_function(subject.syntax, subject.files[file].text, *calls.first_caller,
                      helpers_for(name, function, accuracy, calls.sizes, subject.is_glsl))};
  for (const size_t at : calls.names) {
    const Lexeme& lexeme = subject.syntax.files[file].code[at];
    change.edits.push_back({file, lexeme.begin, lexeme.end(), name});
    change.lines.emplace_back(file, lexeme.line);
  }
  return change;
}

}  // namespace

std::vector<ProposedChange> approximate_functions(const TunedShader& subject) {
  std::map<std::pair<std::string_view, size_t>, SlowCalls> found;
  for (const Function& function : subject.syntax.functions) {
    const std::vector<Lexeme>& code = subject.syntax.files[function.file].code;
    visit_all(function, [&](const Expression& call) {
      const std::string_view slow = slow_function_of(subject.syntax, call);
      const double share =
          slow.empty() ? 0 : subject.share_of(function.file, call.first, call.last);
      if (share == 0 || !subject.may_edit(function)) {
        return;
      }
      SlowCalls& calls = found[{slow, function.file}];
      calls.first_caller = calls.first_caller == nullptr ? &function : calls.first_caller;
      // The helper must be there whenever the call is.
      if (const unsigned region = code[calls.first_caller->first].region;
          region == 0 || region == code[function.first].region) {
        calls.names.push_back(call.first);
        calls.sizes.insert(call.type.size);
        calls.share += share;
      }
    });
  }
  std::vector<ProposedChange> changes;
  for (const auto& [key, calls] : found) {
    for (const Accuracy& accuracy : accuracies) {
      if (calls.share >= least_share_to_try) {
        changes.push_back(approximated(subject, key.first, calls, accuracy));
      }
    }
  }
  return changes;
}

}  // namespace shaderlens::tuning
