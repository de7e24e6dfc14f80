// What slangc does with its arguments, on a session that is made once. Making it takes ten times as
// long as compiling a small shader.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

#include "programs/worker/serve.hpp"

namespace shaderlens {
namespace {

class SlangLibrary {
 public:
  explicit SlangLibrary(const char* path) : handle_(dlopen(path, RTLD_NOW)) {
    session_ = call<void*>("spCreateSession", static_cast<const char*>(nullptr));
  }

  /// With `shader` as its only source, unless that is null.
  [[nodiscard]] bool compile(const std::vector<const char*>& arguments, const char* shader) const {
    void* request = call<void*>("spCreateCompileRequest", session_);
    if (shader == nullptr) {
      const auto print = +[](const char* message, void*) { std::fputs(message, stderr); };
      call<void>("spSetDiagnosticCallback", request, print, static_cast<void*>(nullptr));
      // This is what makes it write its output files.
      call<void>("_Z28spSetCommandLineCompilerModePN5slang15ICompileRequestE", request);
    }
    if (call<int>("spProcessCommandLineArguments", request, arguments.data(),
                  static_cast<int>(arguments.size())) < 0) {
      return false;
    }
    if (shader != nullptr) {
      constexpr int slang_language = 1;
      const int unit = call<int>("spAddTranslationUnit", request, slang_language, "warm_up");
      call<void>("spAddTranslationUnitSourceString", request, unit, "warm_up.slang", shader);
    }
    return call<int>("spCompile", request) >= 0;
  }

 private:
  template <typename Result, typename... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    void* function = handle_ == nullptr ? nullptr : dlsym(handle_, name);
    if (function == nullptr) {
      std::fprintf(stderr, "cannot load Slang: %s\n", dlerror());
      _exit(1);
    }
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  void* handle_;
  void* session_ = nullptr;
};

/// Slang reads its built-in functions, and loads its optimiser, only when a shader needs them.
constexpr const char* warm_up_shader = R"(
cbuffer Values { float4 tint; float4x4 turn; };
Texture2D picture;
SamplerState filter;
[shader("fragment")]
float4 main(float3 at : TEXCOORD0) : SV_Target {
  float3 way = normalize(mul(turn, float4(at, 1)).xyz);
  float light = pow(saturate(dot(way, tint.xyz)), tint.w) + exp2(sqrt(abs(way.y)));
  for (int step = 0; step < int(at.z); ++step) { light += sin(light) * max(cos(light), 0.5); }
  return light > 1.0 ? lerp(tint, picture.Sample(filter, frac(at.xy)), light) : tint;
})";

}  // namespace

void serve_slang(const char* library) {
  const SlangLibrary slang(library);
  const auto work = [&](const std::string& input) {
    std::vector<const char*> words;
    for (size_t at = 0; at < input.size(); at = input.find('\0', at) + 1) {
      words.push_back(&input[at]);
    }
    if (words.empty() || chdir(words.front()) != 0) {
      std::perror("cannot enter the shader's folder");
      return 1;
    }
    return slang.compile({words.begin() + 1, words.end()}, nullptr) ? 0 : 1;
  };
  serve(work, [&] { static_cast<void>(slang.compile({"-target", "spirv"}, warm_up_shader)); });
}

}  // namespace shaderlens
