// glslang's relaxed rules gather loose uniforms into a block and make up bindings and locations.
// What they leave is the language before GLSL 1.40 and ES 3.00. Its words are replaced by modern
// ones of the same length, and its built-in variables are declared in a preamble.
#include "compile/languages/glsl_dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "compile/compilers/flags.hpp"
#include "compile/sources/tokens.hpp"

namespace shaderlens {
namespace {

struct Version {
  /// 0 if the file has none.
  unsigned number = 0;
  bool is_es = false;
  /// It is a valid one from before GLSL 1.40 and ES 3.10.
  bool is_old = false;
  /// Points into the source; empty if there is none.
  std::string_view profile;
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
  if (rest.size() > 1 && rest[1].in_directive && !rest[1].starts_directive) {
    version.profile = rest[1].text;
  }
  version.is_es = version.number == 100 || version.profile == "es";
  static const std::set<std::string_view> old_desktop = {"110", "120", "130"};
  static const std::set<std::string_view> profiles = {"", "core", "compatibility"};
  version.is_old = (digits == "100" && version.profile.empty()) ||
                   (digits == "300" && version.is_es) ||
                   (old_desktop.contains(digits) && profiles.contains(version.profile));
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

/// The declaration of an old built-in variable, to format with its name and the precision of
/// outputs. Empty for any other word.
std::string old_declaration(std::string_view name, Stage stage) {
  const bool is_vertex = stage == Stage::Vertex;
  static const std::map<std::string_view, const char*> declarations = {
      {"gl_FragColor", "layout(location = 0) out {1} vec4 {0};"},
      {"gl_FragData", "layout(location = 0) out {1} vec4 {0}[];"},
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

/// Whether `sampler` is Vulkan's type here, as in `sampler s` or `sampler[2] s`, and not a name.
bool has_sampler_type(Tokens tokens) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text != "sampler" || tokens[at - 1].text == "define") {
      continue;
    }
    const Tokens rest = tokens.subspan(at + 1);
    const Tokens next = rest.front().text == "[" ? after(rest, {"]"}) : rest;
    const bool ends_directive =
        tokens[at].in_directive && (!rest.front().in_directive || rest.front().starts_directive);
    if (!ends_directive && !next.empty() && is_word(next.front())) {
      return true;
    }
  }
  return false;
}

/// The words that the source uses as names of its own, though later versions or Vulkan took them.
std::set<std::string_view> find_taken_names(const Source& source, Tokens tokens, unsigned version) {
  static const std::map<std::string_view, unsigned> free_until = {
      {"sample", 300}, {"buffer", 300}, {"shared", 120}, {"patch", 300}, {"smooth", 120},
      {"flat", 120},   {"filter", 120}, {"layout", 120}, {"uint", 120}};
  std::set<std::string_view> names;
  for (const auto& [name, last_version] : free_until) {
    if (version <= last_version) {
      names.insert(name);
    }
  }
  const auto has_type = [](const TreeFile& file) { return has_sampler_type(file.tokens); };
  if (!has_sampler_type(tokens) && std::ranges::none_of(source.files->tree().files, has_type)) {
    names.insert("sampler");
  }
  // In a macro's body it may as well be the function.
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text == "texture" && tokens[at + 1].text != "(" &&
        (!tokens[at].in_directive || tokens[at - 1].text == "define")) {
      names.insert("texture");
    }
  }
  return names;
}

/// What to write for the token at `at`; empty to keep it.
std::string modern_word(Tokens tokens, size_t at, Stage stage,
                        const std::set<std::string_view>& taken_names) {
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
  if (taken_names.contains(word) && (word != "texture" || !is_called)) {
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

/// Drops the profile that SPIR-V lacks, and keeps `__VERSION__` what it was in a file that will be
/// compiled as a later version. `text` is as long as `original`, which the tokens point into.
void restate_version(Tokens tokens, const Version& version, const std::string& original,
                     std::string& text) {
  const auto replace = [&](std::string_view word, const std::string& with) {
    text.replace(word.data() - original.data(), word.size(),
                 fmt::format("{:{}}", with, word.size()));
  };
  if (version.profile == "compatibility") {
    replace(version.profile, "");
  }
  for (size_t at = 2; version.is_old && at < tokens.size(); ++at) {
    const Tokens before =
        tokens[at - 1].text == "(" ? tokens.subspan(at - 2, 1) : tokens.subspan(at - 1, 1);
    if (tokens[at].text == "__VERSION__" && !mentions(before, {"defined", "ifdef", "ifndef"})) {
      replace(tokens[at].text, std::to_string(version.number));
    }
  }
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
      .is_certain = version.is_old || version.profile == "compatibility",
      .places_varyings = places(tokens, source.stage == Stage::Vertex ? "out" : "in"),
      .description = fmt::format("written for OpenGL{}: loose uniforms share one buffer, and "
                                 "missing bindings and locations are made up",
                                 version.is_es ? " ES" : "")};
  std::vector<std::string>& flags = dialect.source.options.flags;
  flags.insert(flags.end(), {"-R", "--auto-map-bindings", "--auto-map-locations"});

  const std::set<std::string_view> taken_names =
      find_taken_names(source, tokens, version.number == 0 ? guessed : stated);
  const std::string_view precision = version.is_es ? "mediump" : "";
  std::set<std::string> preamble;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    std::string replacement = modern_word(tokens, at, source.stage, taken_names);
    if (replacement.empty()) {
      continue;
    }
    if (const std::string declaration = old_declaration(word, source.stage); !declaration.empty()) {
      preamble.insert("-P" + fmt::format(fmt::runtime(declaration), replacement, precision));
    }
    if (replacement.ends_with('_') || replacement.starts_with("GL_")) {
      dialect.original_words.emplace(replacement, word);
    }
    replacement.resize(word.size(), ' ');
    dialect.source.text.replace(word.data() - source.text.data(), word.size(), replacement);
  }
  flags.insert(flags.end(), preamble.begin(), preamble.end());
  restate_version(tokens, version, source.text, dialect.source.text);
  if (version.is_old || (version.number == 0 && !has_flag(source.options, "--glsl-version") &&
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

Error in_original_words(const Error& error, const OpenGlDialect& dialect) {
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  for (Diagnostic& diagnostic : diagnostics) {
    std::string& message = diagnostic.message;
    // Each is as long as the word that it stands for.
    for (const Token& token : tokenize(message)) {
      if (const auto found = dialect.original_words.find(std::string(token.text));
          found != dialect.original_words.end()) {
        std::ranges::copy(found->second, message.begin() + (token.text.data() - message.data()));
      }
    }
  }
  return {error.status(), std::move(diagnostics)};
}

}  // namespace shaderlens
