// Times every analysis of a listing, from occupancy to advice: on a generated shader, and on ten
// copies of its code in a row, since drivers take many minutes over a shader of that size.
// Before that it times the analyses, JSON and diff of 250 and of 1,000 branches that update one
// variable. Given files, it times the analyses of each against its driver instead.
// Usage: bench-analyses [TARGET [FILE...]]
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <span>

#include "compile/drivers/driver.hpp"
#include "engine/shaders.hpp"
#include "model/listing_json.hpp"
#include "shaderlens/report.hpp"

namespace {

using namespace shaderlens;
using Clock = std::chrono::steady_clock;

/// The bytes that `new` has given out and not got back, and the most that there have been.
struct Heap {
  std::atomic<size_t> used = 0;
  std::atomic<size_t> peak = 0;
};

Heap& heap() {
  static Heap figures;
  return figures;
}

/// Each step has arithmetic and a fetch; every fourth a divergent branch, and every sixteenth a
/// loop.
std::string shader_of(unsigned steps) {
  std::string text =
      "#version 450\n"
      "layout(local_size_x = 64) in;\n"
      "layout(binding = 0) uniform sampler2D picture;\n"
      "layout(binding = 1) buffer Values { vec4 values[]; };\n"
      "void main() {\n"
      "vec4 a = values[gl_GlobalInvocationID.x], b = a.yzwx, c = a.zwxy;\n";
  for (unsigned step = 0; step < steps; ++step) {
    text += "c += textureLod(picture, a.xy, 0);\n";
    for (unsigned line = 0; line < 4; ++line) {
      text += fmt::format("a = fract(a * b.wxyz + {}.5); b = max(b * c, a.yzwx) - sin(a.x);\n",
                          (step * 4) + line);
    }
    text +=
        step % 4 == 0 ? "if (a.x > b.y) { values[gl_GlobalInvocationID.x] = c; c = a * b; }\n" : "";
    text += step % 16 == 0 ? "while (b.x < c.y) { b += abs(a) + 1; }\n" : "";
  }
  return text + "values[gl_GlobalInvocationID.x] = a + b + c;\n}\n";
}

/// Each copy goes on to the next where it would have ended.
Listing repeated(const Listing& one, unsigned copies) {
  Listing all = one;
  for (unsigned copy = 1; copy < copies; ++copy) {
    const auto first_block = static_cast<Index>(all.blocks.size());
    all.blocks.back().wave_edges = all.blocks.back().lane_edges = {{first_block}};
    for (Block block : one.blocks) {
      block.first += static_cast<Index>(all.instructions.size());
      for (std::vector<Edge>* edges : {&block.wave_edges, &block.lane_edges}) {
        for (Edge& edge : *edges) {
          edge.block += first_block;
        }
      }
      all.blocks.push_back(block);
    }
    all.instructions.insert(all.instructions.end(), one.instructions.begin(),
                            one.instructions.end());
  }
  return all;
}

struct Measure {
  double milliseconds = std::numeric_limits<double>::infinity();
  double megabytes = 0;
};

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// With the sketch of its inputs and the sample of its workgroups.
void analyze_afresh(Shader& shader, const Build& build, const Device& device, Report& report) {
  const Request request;
  StageSamples samples(build, request.workload, nullptr, report);
  analyze_listing(shader, build.stages.front(),
                  {build, device, device.family.table, request.trips, report, samples});
}

/// The time is the best of fifteen.
Measure measure(const Shader& model, unsigned copies, const AnalysisContext& context) {
  Listing listing = repeated(model.listing, copies);
  Report report = context.report;
  Measure result;
  for (int round = 0; round < 15; ++round) {
    Shader shader{.stages = model.stages, .listing = std::move(listing)};
    const size_t before = heap().peak = heap().used.load();
    const Clock::time_point start = Clock::now();
    analyze_afresh(shader, context.build, context.device, report);
    result.milliseconds = std::min(result.milliseconds, milliseconds_since(start));
    result.megabytes = static_cast<double>(heap().peak - before) / 1e6;
    listing = std::move(shader.listing);
  }
  fmt::print("{} instructions, {} blocks: {:.1f} ms, {:.1f} MB\n", listing.instructions.size(),
             listing.blocks.size(), result.milliseconds, result.megabytes);
  return result;
}

void compare_sizes(const Device& device) {
  const Request request{.inputs = {{"large.comp"}}, .texts = {{"large.comp", shader_of(182)}}};
  Report report;
  const Build build = build_pipeline(load_sources(request, report), request, report);
  StageSamples samples(build, request.workload, nullptr, report);
  const AnalysisContext context{build, device, device.family.table, request.trips, report, samples};
  Clock::time_point start = Clock::now();
  const Outcome outcome = run_driver(device, build.job, request.time_limit);
  const double driver = milliseconds_since(start);
  start = Clock::now();
  const Shader model = analyze_executables(outcome, context).front();
  const double whole = milliseconds_since(start);
  const Measure small = measure(model, 1, context);
  const Measure large = measure(model, 10, context);
  fmt::print("at ten times the size: {:.1f} times the time, {:.1f} times the memory\n",
             large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
  fmt::print("of the driver's {:.0f} ms: {:.1f}%, or {:.1f}% with reading its listing\n", driver,
             100 * small.milliseconds / driver, 100 * whole / driver);
}

std::string branches_of(unsigned count) {
  std::string text =
      "#version 450\n"
      "layout(local_size_x = 64) in;\n"
      "layout(binding = 0) buffer Values { float values[]; };\n"
      "void main() {\n"
      "uint id = gl_GlobalInvocationID.x; float a = values[id];\n";
  for (unsigned branch = 0; branch < count; ++branch) {
    text += fmt::format("if (a > {0}.5) a = sin(a) * values[id + {0}];\n", branch);
  }
  return text + "values[id] = a;\n}\n";
}

/// The time is the best of three.
Measure measure_step(const std::function<void()>& step) {
  Measure result;
  for (int round = 0; round < 3; ++round) {
    const size_t before = heap().peak = heap().used.load();
    const Clock::time_point start = Clock::now();
    step();
    result.milliseconds = std::min(result.milliseconds, milliseconds_since(start));
    result.megabytes = static_cast<double>(heap().peak - before) / 1e6;
  }
  return result;
}

void compare_files(const Device& device, std::span<char*> files) {
  std::vector<double> shares;
  double all_driver = 0;
  double all_analyses = 0;
  for (const char* file : files) {
    const Request request{.inputs = {{file}}};
    Report report;
    const Build build = build_pipeline(load_sources(request, report), request, report);
    Outcome outcome;
    const double driver = measure_step([&] {
                            outcome = run_driver(device, build.job, request.time_limit);
                          }).milliseconds;
    const Listing listing =
        read_listing(outcome.executables.back().listing, outcome.executables.back().resources);
    const double analyses =
        measure_step([&] {
          Shader shader{.stages = {build.stages.front().stage}, .listing = listing};
          analyze_afresh(shader, build, device, report);
        }).milliseconds;
    fmt::print("{}: {} instructions, {:.1f} ms of the driver's {:.1f}\n", file,
               listing.instructions.size(), analyses, driver);
    shares.push_back(analyses / driver);
    all_driver += driver;
    all_analyses += analyses;
  }
  std::ranges::sort(shares);
  fmt::print("of the driver's time: {:.1f}% in all, {:.1f}% at the median, {:.1f}% at most\n",
             100 * all_analyses / all_driver, 100 * shares[shares.size() / 2], 100 * shares.back());
}

std::map<std::string, Measure> measure_branches(const Device& device, unsigned count) {
  const Request request{.inputs = {{"branches.comp"}},
                        .texts = {{"branches.comp", branches_of(count)}}};
  Report report;
  const Build build = build_pipeline(load_sources(request, report), request, report);
  StageSamples samples(build, request.workload, nullptr, report);
  const AnalysisContext context{build, device, device.family.table, request.trips, report, samples};
  const Outcome outcome = run_driver(device, build.job, request.time_limit);
  TargetResult& result = report.results.emplace_back(device.target);
  std::map<std::string, Measure> steps;
  steps["analyses"] = measure_step([&] { result.shaders = analyze_executables(outcome, context); });
  SavedResult before;
  steps["JSON"] = measure_step([&] { before.json = to_json(report); });
  fmt::print("{} branches: {:.1f} MB of JSON\n", count,
             static_cast<double>(before.json.size()) / 1e6);
  std::vector<Instruction>& instructions = result.shaders.front().listing.instructions;
  for (size_t at = 0; at < instructions.size(); at += 50) {
    instructions[at].text = "edited";
  }
  const SavedResult after{.json = to_json(report)};
  steps["diff"] = measure_step([&] { compare(before, after); });
  return steps;
}

void compare_branch_counts(const Device& device) {
  const std::map<std::string, Measure> few = measure_branches(device, 250);
  for (const auto& [name, many] : measure_branches(device, 1000)) {
    fmt::print("{}: {:.0f} ms and {:.0f} MB, which is {:.1f} and {:.1f} times those of 250\n", name,
               many.milliseconds, many.megabytes, many.milliseconds / few.at(name).milliseconds,
               many.megabytes / few.at(name).megabytes);
  }
}

}  // namespace

// NOLINTBEGIN(*-no-malloc,*-owning-memory,*-inconsistent-declaration-parameter-name)
void* operator new(size_t bytes) {
  void* block = std::malloc(bytes);
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  // Only one thread runs while it matters, and a locked addition would show in the times.
  constexpr auto relaxed = std::memory_order_relaxed;
  const size_t used = heap().used.load(relaxed) + malloc_usable_size(block);
  heap().used.store(used, relaxed);
  heap().peak.store(std::max(used, heap().peak.load(relaxed)), relaxed);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  constexpr auto relaxed = std::memory_order_relaxed;
  heap().used.store(heap().used.load(relaxed) - malloc_usable_size(block), relaxed);
  std::free(block);
}

void operator delete(void* block, size_t /*bytes*/) noexcept {
  operator delete(block);
}
// NOLINTEND(*-no-malloc,*-owning-memory,*-inconsistent-declaration-parameter-name)

int main(int count, char** arguments) try {
  const Device device = find_devices({count > 1 ? arguments[1] : "gfx1100"}).front();
  require_driver(device.driver);
  if (count > 2) {
    compare_files(device, std::span(arguments, count).subspan(2));
    return 0;
  }
  compare_branch_counts(device);
  compare_sizes(device);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
