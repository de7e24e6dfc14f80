// glslang's relaxed rules gather loose uniforms into a block and make up bindings and locations.
// What they leave is the language before GLSL 1.40 and ES 3.00. Its words are replaced by modern
// ones of the same length, and its built-in variables are declared in a preamble.
#include "compile/languages/glsl_dialect.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <set>

#include "compile/languages/flags.hpp"
#include "compile/languages/tokens.hpp"

namespace shaderlens {
namespace {

struct Version {
  /// 0 if the file has none.
  unsigned number = 0;
  bool is_es = false;
};

Version read_version(Tokens tokens) {
  Version version;
  const Tokens rest = after(tokens, {"#", "version"});
  if (rest.empty()) {
    version.is_es = mentions(tokens, {"precision"});
    return version;
  }
  const std::string digits(rest[0].text);
  std::from_chars(digits.data(), digits.data() + digits.size(), version.number);
  version.is_es = version.number == 100 || (rest.size() > 1 && rest[1].text == "es");
  return version;
}

/// `texture2DLodEXT` becomes `textureLod`. Empty if `name` is no old sampling function.
std::string modern_sampling_name(std::string_view name) {
  for (const std::string_view old :
       {"texture1D", "texture2DRect", "texture2D", "texture3D", "textureCube"}) {
    if (name.starts_with(old)) {
      std::string_view rest = name.substr(old.size());
      rest.remove_suffix(rest.ends_with("EXT") || rest.ends_with("ARB") ? 3 : 0);
      static const std::set<std::string_view> forms = {"",     "Proj",    "Lod",
                                                       "Grad", "ProjLod", "ProjGrad"};
      return forms.contains(rest) ? "texture" + std::string(rest) : "";
    }
  }
  return "";
}

/// The declaration of an old built-in variable, with {} for its name; empty for any other word.
std::string old_declaration(std::string_view name, Stage stage) {
  const bool is_vertex = stage == Stage::Vertex;
  static const std::map<std::string_view, const char*> declarations = {
      {"gl_FragColor", "layout(location = 0) out mediump vec4 {};"},
      {"gl_FragData", "layout(location = 0) out mediump vec4 {}[];"},
      {"gl_Vertex", "in vec4 {};"},
      {"gl_Normal", "in vec3 {};"},
      {"gl_Color", "in vec4 {};"},
      {"gl_MultiTexCoord0", "in vec4 {};"},
      {"gl_MultiTexCoord1", "in vec4 {};"},
      {"gl_ModelViewMatrix", "uniform mat4 {};"},
      {"gl_ProjectionMatrix", "uniform mat4 {};"},
      {"gl_ModelViewProjectionMatrix", "uniform mat4 {};"},
      {"gl_NormalMatrix", "uniform mat3 {};"}};
  if (name == "gl_TexCoord") {
    return is_vertex ? "out vec4 {}[];" : "in vec4 {}[];";
  }
  const auto found = declarations.find(name);
  return found == declarations.end() ? "" : found->second;
}

/// What to write for the token at `at`; empty to keep it.
std::string modern_word(Tokens tokens, size_t at, Stage stage, unsigned version) {
  const std::string_view word = tokens[at].text;
  const bool is_called = at + 1 < tokens.size() && tokens[at + 1].text == "(";
  if (word == "attribute" || word == "varying") {
    return word == "varying" && stage == Stage::Vertex ? "out" : "in";
  }
  if (word == "gl_FragDepthEXT") {
    return "gl_FragDepth";
  }
  if (!old_declaration(word, stage).empty()) {
    return "GL" + std::string(word.substr(2));
  }
  // Names that were free then, and that later versions or Vulkan have taken.
  static const std::map<std::string_view, unsigned> free_until = {
      {"sample", 300}, {"buffer", 300}, {"shared", 120}, {"patch", 300}, {"smooth", 120},
      {"flat", 120},   {"filter", 120}, {"layout", 120}, {"uint", 120}};
  const auto taken = free_until.find(word);
  if (word == "sampler" || (word == "texture" && !is_called) ||
      (taken != free_until.end() && version <= taken->second)) {
    return std::string(word.substr(0, word.size() - 1)) + "_";
  }
  return is_called ? modern_sampling_name(word) : "";
}

/// Whether a `layout(location = ...)` belongs to a variable of this storage.
bool places(Tokens tokens, std::string_view storage) {
  for (Tokens rest = after(tokens, {"location", "="}); !rest.empty();
       rest = after(rest, {"location", "="})) {
    if (mentions(rest.first(rest.size() - after(rest, {";"}).size()), {storage})) {
      return true;
    }
  }
  return false;
}

}  // namespace

OpenGlDialect adapt_opengl_dialect(const Source& source) {
  const std::vector<Token> tokens = tokenize(source.text);
  const Version version = read_version(tokens);
  const unsigned guessed = mentions(tokens, {"varying", "attribute", "gl_FragColor"}) ? 100 : 450;
  // Extensions brought the newer words to desktop versions early.
  const bool is_final = version.is_es || version.number < 130;
  const unsigned stated = is_final ? version.number : 450;
  OpenGlDialect dialect{
      .source = source,
      .is_certain = version.number != 0 && version.number < (version.is_es ? 310U : 140U),
      .places_varyings = places(tokens, source.stage == Stage::Vertex ? "out" : "in"),
      .description = fmt::format("written for OpenGL{}: loose uniforms share one buffer, and "
                                 "missing bindings and locations are made up",
                                 version.is_es ? " ES" : "")};
  std::vector<std::string>& flags = dialect.source.options.flags;
  flags.insert(flags.end(), {"-R", "--auto-map-bindings", "--auto-map-locations"});

  std::set<std::string> preamble;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    std::string replacement =
        modern_word(tokens, at, source.stage, version.number == 0 ? guessed : stated);
    if (replacement.empty()) {
      continue;
    }
    if (const std::string declaration = old_declaration(word, source.stage); !declaration.empty()) {
      preamble.insert("-P" + fmt::format(fmt::runtime(declaration), replacement));
    }
    replacement.resize(word.size(), ' ');
    dialect.source.text.replace(word.data() - source.text.data(), word.size(), replacement);
  }
  flags.insert(flags.end(), preamble.begin(), preamble.end());
  if (dialect.is_certain || (version.number == 0 && !has_flag(source.options, "--glsl-version") &&
                             !has_flag(source.options, "-std="))) {
    // glslang's own option for this cannot turn a shader into an ES one.
    const std::string modern = version.is_es ? "310 es" : "450";
    std::string& text = dialect.source.text;
    if (version.number == 0) {
      text.insert(0, "#version " + modern + "\n#line 1\n");
    } else {
      const auto start = static_cast<size_t>(after(tokens, {"#", "version"}).front().text.data() -
                                             source.text.data());
      text.replace(start, text.find_first_of("\r\n/", start) - start, modern);
    }
  }
  return dialect;
}

}  // namespace shaderlens
