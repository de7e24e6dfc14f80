// Slang's own language. Its entry points look like HLSL's, and its stages are matched in that way.
#include "compile/languages/language.hpp"

namespace shaderlens {
namespace {

std::vector<Candidate> slang_candidates(Source& source, const Input& input) {
  return hlsl_language.find_candidates(source, input);
}

Compiled compile_slang(const Source& source, DebugLevel level) {
  return hlsl_language.compile(source, level);
}

}  // namespace

const LanguageDescription slang_language = {
    .language = Language::Slang,
    .title = "Slang",
    .extensions = {"slang"},
    .syntax = {.has_pragma_once = true, .has_imports = true},
    .compilers = {Compiler::Slang},
    .find_candidates = slang_candidates,
    .compile = compile_slang};

}  // namespace shaderlens
