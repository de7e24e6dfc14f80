#include "compile/languages/language.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/languages/tokens.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

/// In lower case, without its dot.
std::string extension_of(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension.empty() ? extension : extension.substr(1);
}

/// Positive if more of the words are HLSL's, negative if more are GLSL's.
int lean_to_hlsl(Tokens tokens) {
  static const std::set<std::string_view> hlsl = {
      "float2",   "float3",    "float4",       "float4x4",          "half3",
      "half4",    "uint2",     "uint3",        "cbuffer",           "numthreads",
      "register", "Texture2D", "SamplerState", "RWStructuredBuffer"};
  static const std::set<std::string_view> glsl = {
      "vec2", "vec3", "vec4", "mat4", "uvec3", "layout", "sampler2D", "varying", "precision"};
  int lean = 0;
  for (const Token& token : tokens) {
    lean += static_cast<int>(hlsl.contains(token.text) || token.text.starts_with("SV_"));
    lean -= static_cast<int>(glsl.contains(token.text) || token.text.starts_with("gl_"));
  }
  return lean;
}

}  // namespace

std::string decode_source(const std::string& bytes, const std::string& path) {
  const auto refuse = [&](const std::string& message) {
    throw Error(Status::InputFailed, message, path);
  };
  const std::string advice =
      ", which cannot be analysed; give its HLSL source, or SPIR-V from "
      "`dxc -spirv`";
  const bool is_container = bytes.starts_with("DXBC");
  if (bytes.starts_with("BC\xc0\xde") ||
      (is_container && bytes.find("DXIL") != std::string::npos)) {
    refuse("this is DXIL" + advice);
  }
  if (is_container) {
    refuse("this is DXBC" + advice);
  }
  if (bytes.empty()) {
    refuse("the file is empty");
  }
  std::string text = decode_text(bytes);
  // Compilers disagree on whether a carriage return alone ends a line.
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  const bool is_text = text.find('\0') == std::string::npos;
  const std::string extension = extension_of(path);
  if (extension == "spv" && (!is_text || !mentions(tokenize(text), {"OpCapability"}))) {
    refuse("invalid SPIR-V: it does not start with the magic number");
  }
  if (extension == "dxil" || extension == "dxbc") {
    refuse((extension == "dxil" ? "this is named as DXIL" : "this is named as DXBC") + advice);
  }
  if (!is_text) {
    refuse("this is neither SPIR-V nor text in UTF-8, UTF-16 or Windows-1252");
  }
  return text;
}

std::optional<Language> detect_language(const Input& input, const std::string& text) {
  const std::string extension = extension_of(input.path);
  if (extension == "hlsl" || extension == "hlsli" || extension == "fx" || extension == "usf") {
    return Language::Hlsl;
  }
  if (extension == "slang") {
    return Language::Slang;
  }
  const std::vector<Token> tokens = tokenize(text);
  if (extension == "spvasm" || !after(tokens, {"OpCapability", "Shader"}).empty()) {
    return Language::Spirv;
  }
  if (extension == "glsl" || !after(tokens, {"#", "version"}).empty()) {
    return Language::Glsl;
  }
  const int lean = lean_to_hlsl(tokens);
  if (lean > 0 || (lean == 0 && !input.profile.empty())) {
    return Language::Hlsl;
  }
  if (lean < 0 || stage_by_file_name(input.path)) {
    return Language::Glsl;
  }
  return std::nullopt;
}

std::optional<Stage> stage_by_file_name(const std::string& path) {
  const std::optional<Stage> last = stage_named(extension_of(path));
  return last ? last : stage_named(extension_of(fs::path(path).stem()));
}

std::string_view title_of(Language language) {
  constexpr std::array titles = {"HLSL", "GLSL", "Slang", "SPIR-V", "Shadertoy"};
  return titles.at(static_cast<size_t>(language));
}

}  // namespace shaderlens
