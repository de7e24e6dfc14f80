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

struct Semantics {
  /// In capitals, without their indices.
  std::set<std::string> names;
  /// Whether any has a `vk::location`, and whether any that is no system value lacks one.
  bool has_placed = false;
  bool has_unplaced = false;

  void add(const Semantics& other) {
    names.insert(other.names.begin(), other.names.end());
    has_placed |= other.has_placed;
    has_unplaced |= other.has_unplaced;
  }

  [[nodiscard]] bool has(std::string_view prefix) const {
    return std::ranges::any_of(names, [&](const auto& name) { return name.starts_with(prefix); });
  }
};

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
    bool is_placed = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
      const bool places = at > 0 && tokens[at - 1].text == ":" && tokens[at].text == "location";
      is_placed = places || (is_placed && tokens[at].text != ";");
      found.has_placed |= places;
      if (const auto known = structures_.find(tokens[at].text); known != structures_.end()) {
        found.add(known->second);
      } else if (is_semantic(tokens, at)) {
        const std::string name = upper_case(
            tokens[at].text.substr(0, tokens[at].text.find_last_not_of("0123456789") + 1));
        found.names.insert(name);
        found.has_unplaced |= !is_placed && (name == "SV_TARGET" || !name.starts_with("SV_"));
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
  signature.outputs.add(outline.semantics_of(function.tail));
  for (Tokens rest = function.parameters; !rest.empty();) {
    size_t end = 0;
    while (end < rest.size() && rest[end].text != ",") {
      end = skip_brackets(rest, end);
    }
    const Tokens parameter = rest.first(end);
    (mentions(parameter, {"out", "inout"}) ? signature.outputs : signature.inputs)
        .add(outline.semantics_of(parameter));
    rest = rest.subspan(std::min(end + 1, rest.size()));
  }
  return signature;
}

std::optional<Stage> stage_by_signature(const Signature& signature) {
  if (signature.outputs.has("SV_TARGET") || signature.outputs.has("SV_DEPTH")) {
    return Stage::Fragment;
  }
  if (signature.outputs.has("SV_POSITION") || signature.inputs.has("SV_VERTEXID") ||
      signature.outputs.has("POSITION")) {
    return Stage::Vertex;
  }
  // Those are all that a pixel shader of Direct3D 9 can write.
  const auto is_old_output = [](const std::string& name) {
    return name == "COLOR" || name == "DEPTH";
  };
  if (!signature.outputs.names.empty() &&
      std::ranges::all_of(signature.outputs.names, is_old_output)) {
    return Stage::Fragment;
  }
  if (signature.outputs.names.empty() && signature.inputs.has("SV_POSITION")) {
    return Stage::Fragment;
  }
  return std::nullopt;
}

bool is_unknown_system_value(const std::string& name) {
  static const std::set<std::string_view> outputs = {"SV_CLIPDISTANCE",
                                                     "SV_COVERAGE",
                                                     "SV_CULLDISTANCE",
                                                     "SV_CULLPRIMITIVE",
                                                     "SV_DEPTH",
                                                     "SV_DEPTHGREATEREQUAL",
                                                     "SV_DEPTHLESSEQUAL",
                                                     "SV_INSIDETESSFACTOR",
                                                     "SV_INSTANCEID",
                                                     "SV_ISFRONTFACE",
                                                     "SV_POINTSIZE",
                                                     "SV_POSITION",
                                                     "SV_PRIMITIVEID",
                                                     "SV_RENDERTARGETARRAYINDEX",
                                                     "SV_SHADINGRATE",
                                                     "SV_STENCILREF",
                                                     "SV_TARGET",
                                                     "SV_TESSFACTOR",
                                                     "SV_VERTEXID",
                                                     "SV_VIEWID",
                                                     "SV_VIEWPORTARRAYINDEX",
                                                     "SV_SAMPLEINDEX"};
  return name.starts_with("SV_") && !outputs.contains(name);
}

/// A function that nothing calls and that fits no stage may be an entry point with a typo, which
/// must not make it vanish.
std::optional<Candidate> as_misspelt(const Function& function, const Signature& signature) {
  // The stage only has to get the compiler to name the mistake.
  if (!mentions(function.head, {"void"}) && !signature.outputs.has("SV_DISPATCH") &&
      !signature.outputs.has("SV_GROUP") &&
      std::ranges::any_of(signature.outputs.names, is_unknown_system_value)) {
    return Candidate{function.name,
                     signature.outputs.names.size() == 1 ? Stage::Fragment : Stage::Vertex};
  }
  const bool has_attribute = !function.head.empty() && function.head.front().text == "[";
  const bool takes_thread = std::ranges::any_of(function.parameters, [](const Token& token) {
    const std::string word = upper_case(token.text);
    return word.starts_with("SV_DISPATCH") || word.starts_with("SV_GROUP");
  });
  const std::string result = function.tail.empty() ? "" : upper_case(function.tail.back().text);
  if ((has_attribute && takes_thread && mentions(function.head, {"void"})) ||
      result.ends_with("TARGET") || result == "SVPOSITION") {
    return Candidate{function.name};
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
    const bool is_whole = !signature.outputs.names.empty() || mentions(function.head, {"void"});
    // Compilers ignore a stage's attributes on a helper.
    const bool is_helper = !is_whole && called.contains(function.name);
    if ((declared && !is_helper) || function.name == named ||
        (implied && is_whole && !called.contains(function.name))) {
      candidates.push_back({function.name, declared ? declared : implied});
    } else if (const std::optional<Candidate> misspelt = as_misspelt(function, signature);
               misspelt && !implied && !called.contains(function.name)) {
      candidates.push_back(*misspelt);
    }
  }
  return candidates;
}

Tokens head_of_function(Tokens code, const std::string& name) {
  const Outline outline(code);
  const auto found = std::ranges::find(outline.functions, name, &Function::name);
  return found == outline.functions.end() ? Tokens() : found->head;
}

bool mixes_locations(Tokens code, const std::string& name) {
  const Outline outline(code);
  const auto found = std::ranges::find(outline.functions, name, &Function::name);
  if (found == outline.functions.end()) {
    return false;
  }
  const auto [inputs, outputs] = signature_of(*found, outline);
  return (inputs.has_placed && inputs.has_unplaced) || (outputs.has_placed && outputs.has_unplaced);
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
