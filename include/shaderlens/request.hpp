// What to analyse. Whatever is left empty is inferred from the input.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shaderlens/cost.hpp"
#include "shaderlens/state.hpp"
#include "shaderlens/workload.hpp"

namespace shaderlens {

enum class Language : uint8_t {
  Hlsl,
  Glsl,
  Slang,
  Spirv,
  Shadertoy,
  /// DXIL, DXBC, or that of Direct3D 9.
  Bytecode,
  Wgsl,
  /// A `.compute` or `.shader` file, or what Unity shows as compiled code.
  Unity,
  /// GLSL with sections such as `#[compute]`.
  Godot,
  /// GLSL with `#pragma stage`.
  Retroarch,
};

enum class Compiler : uint8_t { Dxc, Slang, Glslang, Naga };

/// How HLSL reaches the driver.
enum class Route : uint8_t {
  /// Its compiler makes SPIR-V, as for a Vulkan game.
  Spirv,
  /// DXC makes DXIL, which is translated as Proton does.
  Dxil,
};

/// In pipeline order.
enum class Stage : uint8_t {
  Vertex,
  Hull,
  Domain,
  Geometry,
  Task,
  Mesh,
  Fragment,
  Compute,
  /// Any of the six that follow; the shader says which.
  RayTracing,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
};

constexpr bool is_ray_tracing(Stage stage) {
  return stage >= Stage::RayTracing;
}

/// One stage of the pipeline, a file that holds all its stages, or Shadertoy's Common file.
struct Input {
  std::string path;
  std::optional<Language> language;
  std::optional<Stage> stage;
  std::string entry;
  /// As dxc's -T, such as `ps_6_6`.
  std::string profile;
  /// These two come after those of the request, for this stage alone.
  std::vector<std::string> defines;
  std::vector<std::string> flags;
};

struct CompileOptions {
  std::optional<Compiler> compiler;
  /// Each is NAME or NAME=VALUE.
  std::vector<std::string> defines;
  std::vector<std::string> include_folders;
  /// For the front-end compiler, one word each, spelled as for dxc, glslc or slangc.
  std::vector<std::string> flags;
  /// Do `min16float` and `mediump` arithmetic in 16 bits, whatever the driver would do.
  Defaulted<bool> relaxed_as_half;
  /// For HLSL.
  std::optional<Route> route;
};

struct Request {
  std::vector<Input> inputs;
  CompileOptions options;
  PipelineOptions pipeline;
  /// Specialisation constants, by name or id.
  std::vector<Setting> constants;
  /// Uniforms to treat as constants.
  std::vector<Setting> pins;
  /// What Shadertoy's channels hold, by number: `2d`, `cube` or `3d`.
  std::vector<Setting> channels;
  TripOptions trips;
  /// A file that changes the cost tables.
  std::string cost_file;
  /// What to_json() gave for a profile of the same SPIR-V. Its counts replace assumed trips.
  std::string profile_file;
  /// Such text, for want of that file. If it does not apply it is passed over, with a note.
  std::string saved_profile;
  /// Names or aliases of targets, `all` for one current target of each vendor, or `device`.
  std::vector<std::string> targets = {"gfx1100"};
  /// The real Vulkan device: part of its name, its number, or `lavapipe`. If empty, it is the best
  /// GPU, or lavapipe if there is none.
  std::string device;
  /// Left to the driver if empty.
  std::optional<unsigned> wave_size;
  /// If false, compile without debug information and give no locations.
  bool trace_source = true;
  /// Keep the SPIR-V as text and the compiler's intermediate code.
  bool keep_intermediates = false;
  /// Run the compilers one after another. It is for callers that fill the cores themselves.
  bool uses_one_core = false;
  /// For each run of a compiler or driver.
  std::chrono::seconds time_limit{120};
  /// Where the request's relative paths start, and those of its report. Empty for the working
  /// folder.
  std::string folder;
  /// By path, texts that stand in for files, which need not exist.
  std::map<std::string, std::string> texts;
  /// If set, no file outside these folders is read, and compilers get only flags that we know.
  std::optional<std::vector<std::string>> readable_folders;
  /// What the estimate of time is for.
  Workload workload;
  /// Its settings come from files that the user has only opened. Compilers then get only flags that
  /// we know, since others could have them load a plug-in or run a program.
  bool is_untrusted = false;
};

/// Takes `FILE:LINE=N`, or `N` for unknown loops. Throws Error for any other text.
void add_trips(const std::string& text, TripOptions& trips);

/// Adds what a dxc, glslc, glslang or slangc command line says to `request`: its input files,
/// entry points, profiles, defines, include folders and flags. The program's name may come first.
/// Output and debug flags are dropped. With one file, each further entry point is another stage.
/// Throws Error if the line is incomplete or contradicts itself.
void apply_compiler_command(const std::vector<std::string>& words, Request& request);

/// How many words belong to the compiler flag that `words` starts with; 0 if it is no known flag.
size_t flag_length(std::span<const std::string> words);

/// Whether `word` is a path to one of those compilers, on Linux or on Windows.
bool is_compiler_name(const std::string& word);

/// Splits a command line or response file at white space outside quotes, and drops # comments.
/// Backslashes stay, as in Windows paths, except at the end of a line or before a quote.
std::vector<std::string> split_command(const std::string& text);

}  // namespace shaderlens
