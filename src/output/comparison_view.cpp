//                    instructions  peak registers    occupancy          limiter    cycles  bound
//   gfx1100  wave64            96    8 of 12 vgpr    ■■■■■■ 16 of 16    none           96  valu
//   dg2      SIMD16            64   17 of 128 grf    ■■■■■■ 8 of 8      none          440  alu
#include <fmt/format.h>

#include <map>

#include "output/views.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

void print_row(const TargetResult& result, const Shader& shader, Page& page) {
  const Listing& listing = shader.listing;
  const RegisterFile& file = listing.files.front();
  const Resources& resources = listing.resources;
  page.add("  ").add(result.target.name, Style::Bold).pad_to(11).add(variant_of(shader));
  page.pad_to(27).add(fmt::format("{:>5}", listing.instructions.size()));
  page.add(
      fmt::format("{:>6} of {} {}", shader.liveness.peaks.front().live, file.allocated, file.name));
  page.pad_to(52).bar(shader.occupancy.waves, resources.max_waves, 6, Style::Good);
  page.add(fmt::format(" {} of {}", shader.occupancy.waves, resources.max_waves));
  page.pad_to(69).add(shader.occupancy.limiter, Style::Faint).pad_to(83);
  page.add(fmt::format("{:>7}  {}", figure(shader.cost.total * comparable_scale(shader)),
                       shader.cost.bound))
      .end_line();
}

}  // namespace

void print_comparison(const Report& report, Page& page) {
  std::map<Stage, std::vector<Subject>> by_stage;
  for (const TargetResult& result : report.results) {
    for (const Shader& shader : result.shaders) {
      by_stage[shader.stages.back()].push_back({report, result, shader});
    }
  }
  for (const auto& [stage, subjects] : by_stage) {
    page.heading(
        fmt::format("Side by side: {} shader `{}`", name_of(stage), subjects.front().shader.entry));
    page.pad_to(20).add(
        "instructions    peak registers  occupancy        limiter        cycles  bound",
        Style::Faint);
    page.end_line();
    for (const Subject& subject : subjects) {
      print_row(subject.result, subject.shader, page);
    }
  }
  page.add(
          "  Cycles are those of one SIMD for 64 invocations; GPUs differ in how many SIMDs they "
          "have.",
          Style::Faint)
      .end_line();
}

}  // namespace shaderlens
