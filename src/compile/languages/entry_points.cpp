#include "compile/languages/entry_points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

/// In capitals, without their indices.
using Semantics = std::set<std::string>;

struct Function {
  std::string name;
  /// Attributes and the return type; the parameters; what stands between those and the body.
  Tokens head;
  Tokens parameters;
  Tokens tail;
  Tokens body;
};

/// The position after the bracket that closes the one at `open`.
size_t skip_brackets(Tokens tokens, size_t open) {
  int depth = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    const char letter = tokens[at].text.front();
    depth += static_cast<int>(letter == '(' || letter == '[' || letter == '{');
    depth -= static_cast<int>(letter == ')' || letter == ']' || letter == '}');
    if (depth <= 0) {
      return at + 1;
    }
  }
  return tokens.size();
}

/// The top-level definitions of a file.
class Outline {
 public:
  explicit Outline(Tokens tokens) {
    for (size_t start = 0, at = 0; at < tokens.size();) {
      const size_t next = skip_brackets(tokens, at);
      if (tokens[at].text == "{") {
        add_definition(tokens.subspan(start, at - start), tokens.subspan(at, next - at));
      }
      if (tokens[at].text == "{" || tokens[at].text == ";") {
        start = next;
      }
      at = next;
    }
  }

  std::vector<Function> functions;

  /// Those written in `tokens`, and those of the structures that it names.
  [[nodiscard]] Semantics semantics_of(Tokens tokens) const {
    Semantics found;
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (const auto known = structures_.find(tokens[at].text); known != structures_.end()) {
        found.insert(known->second.begin(), known->second.end());
      } else if (is_semantic(tokens, at)) {
        const std::string name = upper_case(
            tokens[at].text.substr(0, tokens[at].text.find_last_not_of("0123456789") + 1));
        found.insert(name);
      }
    }
    return found;
  }

 private:
  static bool is_semantic(Tokens tokens, size_t at) {
    const bool after_colon = at > 0 && tokens[at - 1].text == ":";
    const bool is_scoped = at > 1 && tokens[at - 2].text == ":";
    return after_colon && !is_scoped && is_word(tokens[at]) && tokens[at].text != "register";
  }

  void add_definition(Tokens header, Tokens body) {
    if (const Tokens name = after(header, {"struct"}); !name.empty()) {
      structures_[name.front().text] = semantics_of(body);
      return;
    }
    for (size_t at = 0; at < header.size(); at = skip_brackets(header, at)) {
      if (header[at].text == "(" && at > 1 && is_word(header[at - 1]) &&
          header[at - 2].text != ":") {
        const size_t end = skip_brackets(header, at);
        functions.push_back({std::string(header[at - 1].text), header.first(at - 1),
                             header.subspan(at + 1, std::max(end, at + 2) - at - 2),
                             header.subspan(end), body});
        return;
      }
    }
  }

  std::map<std::string_view, Semantics> structures_;
};

std::optional<Stage> stage_by_attribute(const Function& function) {
  // The names of attributes have any letter case.
  const auto find = [&](std::string_view name) {
    return std::ranges::adjacent_find(function.head, [&](const Token& bracket, const Token& word) {
      return bracket.text == "[" && lower_case(word.text) == name;
    });
  };
  const auto has = [&](std::string_view name) { return find(name) != function.head.end(); };
  if (const auto bracket = find("shader"); function.head.end() - bracket > 3) {
    return stage_named(bracket[3].text.substr(1, bracket[3].text.size() - 2));
  }
  if (has("patchconstantfunc") || has("outputcontrolpoints")) {
    return Stage::Hull;
  }
  if (has("domain")) {
    return Stage::Domain;
  }
  if (has("maxvertexcount")) {
    return Stage::Geometry;
  }
  if (has("outputtopology")) {
    return Stage::Mesh;
  }
  if (has("numthreads")) {
    return mentions(function.body, {"DispatchMesh"}) ? Stage::Task : Stage::Compute;
  }
  return has("earlydepthstencil") ? std::optional(Stage::Fragment) : std::nullopt;
}

struct Signature {
  Semantics inputs;
  Semantics outputs;
};

Signature signature_of(const Function& function, const Outline& outline) {
  Signature signature{.outputs = outline.semantics_of(function.head)};
  signature.outputs.merge(outline.semantics_of(function.tail));
  for (Tokens rest = function.parameters; !rest.empty();) {
    size_t end = 0;
    while (end < rest.size() && rest[end].text != ",") {
      end = skip_brackets(rest, end);
    }
    const Tokens parameter = rest.first(end);
    (mentions(parameter, {"out", "inout"}) ? signature.outputs : signature.inputs)
        .merge(outline.semantics_of(parameter));
    rest = rest.subspan(std::min(end + 1, rest.size()));
  }
  return signature;
}

std::optional<Stage> stage_by_signature(const Signature& signature) {
  const auto has = [](const Semantics& semantics, std::string_view prefix) {
    return std::ranges::any_of(semantics,
                               [&](const auto& name) { return name.starts_with(prefix); });
  };
  if (has(signature.outputs, "SV_TARGET") || has(signature.outputs, "SV_DEPTH")) {
    return Stage::Fragment;
  }
  if (has(signature.outputs, "SV_POSITION") || has(signature.inputs, "SV_VERTEXID") ||
      has(signature.outputs, "POSITION")) {
    return Stage::Vertex;
  }
  if (signature.outputs.empty() && has(signature.inputs, "SV_POSITION")) {
    return Stage::Fragment;
  }
  return std::nullopt;
}

std::string list(const std::vector<Candidate>& candidates) {
  std::vector<std::string> names;
  names.reserve(candidates.size());
  for (const auto& [name, stage] : candidates) {
    names.push_back(stage ? fmt::format("{} ({})", name, name_of(*stage)) : name);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

std::vector<Candidate> find_hlsl_candidates(Tokens tokens, const std::string& named) {
  std::vector<Token> code;
  std::ranges::remove_copy_if(tokens, std::back_inserter(code), &Token::in_directive);
  const Outline outline(code);
  std::set<std::string_view> called;
  for (const Function& function : outline.functions) {
    for (size_t at = 1; at < function.body.size(); ++at) {
      if (function.body[at].text == "(" && (at < 2 || function.body[at - 2].text != ".")) {
        called.insert(function.body[at - 1].text);
      }
    }
  }

  std::vector<Candidate> candidates;
  for (const Function& function : outline.functions) {
    const std::optional<Stage> declared = stage_by_attribute(function);
    const Signature signature = signature_of(function, outline);
    // A function that makes a patch's constants is named by an attribute, not called.
    const std::optional<Stage> implied =
        mentions(function.parameters, {"InputPatch", "OutputPatch"})
            ? std::nullopt
            : stage_by_signature(signature);
    // A helper that takes the stage's input structure returns something without semantics.
    const bool is_whole = !signature.outputs.empty() || mentions(function.head, {"void"});
    // Compilers ignore a stage's attributes on a helper.
    const bool is_helper = !is_whole && called.contains(function.name);
    if ((declared && !is_helper) || function.name == named ||
        (implied && is_whole && !called.contains(function.name))) {
      candidates.push_back({function.name, declared ? declared : implied});
    }
  }
  return candidates;
}

Tokens head_of_function(Tokens code, const std::string& name) {
  const Outline outline(code);
  const auto found = std::ranges::find(outline.functions, name, &Function::name);
  return found == outline.functions.end() ? Tokens() : found->head;
}

std::optional<Stage> find_glsl_stage(Tokens tokens) {
  if (const Tokens name = after(tokens, {"#", "pragma", "shader_stage", "("}); !name.empty()) {
    return stage_named(name.front().text);
  }
  if (mentions(tokens, {"EmitVertex"})) {
    return Stage::Geometry;
  }
  if (mentions(tokens, {"gl_TessCoord", "gl_InvocationID"})) {
    return mentions(tokens, {"gl_TessCoord"}) ? Stage::Domain : Stage::Hull;
  }
  if (mentions(tokens, {"SetMeshOutputsEXT", "EmitMeshTasksEXT"})) {
    return mentions(tokens, {"EmitMeshTasksEXT"}) ? Stage::Task : Stage::Mesh;
  }
  if (mentions(tokens, {"reportIntersectionEXT", "callableDataInEXT"})) {
    return mentions(tokens, {"callableDataInEXT"}) ? Stage::Callable : Stage::Intersection;
  }
  if (mentions(tokens, {"rayPayloadInEXT"})) {
    // Without such a word, the three stages that get a payload look alike.
    return mentions(tokens, {"ignoreIntersectionEXT", "terminateRayEXT"})
               ? std::optional(Stage::AnyHit)
               : std::nullopt;
  }
  if (mentions(tokens, {"gl_LaunchIDEXT"})) {
    return Stage::RayGeneration;
  }
  std::vector<Stage> stages;
  if (mentions(tokens, {"local_size_x", "local_size_x_id", "gl_GlobalInvocationID"})) {
    stages.push_back(Stage::Compute);
  }
  if (mentions(tokens, {"gl_Position"})) {
    stages.push_back(Stage::Vertex);
  }
  if (mentions(tokens,
               {"gl_FragCoord", "gl_FragColor", "gl_FragData", "gl_FragDepth", "discard"}) ||
      (stages.empty() && mentions(tokens, {"out"}))) {
    stages.push_back(Stage::Fragment);
  }
  return stages.size() == 1 ? std::optional(stages.front()) : std::nullopt;
}

Candidate choose_candidate(const std::vector<Candidate>& candidates, const Input& input) {
  std::vector<Candidate> fitting;
  for (const Candidate& candidate : candidates) {
    if ((input.entry.empty() || candidate.name == input.entry) &&
        (!input.stage || !candidate.stage || candidate.stage == input.stage)) {
      fitting.push_back({candidate.name, input.stage ? input.stage : candidate.stage});
    }
  }
  if (fitting.size() > 1 && std::ranges::count(fitting, "main", &Candidate::name) == 1) {
    std::erase_if(fitting, [](const Candidate& candidate) { return candidate.name != "main"; });
  }
  if (fitting.size() == 1 && fitting.front().stage) {
    return fitting.front();
  }

  std::string message;
  if (fitting.size() > 1) {
    message = "several entry points fit: " + list(fitting) +
              "; choose one with -E or --stage, or give -E for each stage of a pipeline";
  } else if (!fitting.empty()) {
    message = "cannot tell the stage of `" + fitting.front().name + "`; give --stage or -T";
  } else {
    message = fmt::format("found no {}entry point{}{}",
                          input.stage ? fmt::format("{} ", name_of(*input.stage)) : "",
                          input.entry.empty() ? "" : " named `" + input.entry + "`",
                          candidates.empty() ? "; -E and --stage can name one"
                                             : "; the file has " + list(candidates));
  }
  throw Error(candidates.empty() && input.entry.empty() ? Cause::NoEntryPoint : Cause::Other,
              message, input.path);
}

}  // namespace shaderlens
