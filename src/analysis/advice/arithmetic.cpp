// Rules on special functions, and on operations that look like one instruction but are not.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.hpp"
#include "base/text.hpp"

namespace shaderlens::advice {
namespace {

/// Fewer special functions than this are not worth a word.
constexpr double several = 4;
/// In plain operations for each value made.
constexpr double slow = 6;

void check_special_bound(Case& subject, const Instructions& special) {
  const auto units = ranked(subject.shader.cost.by_unit);
  if (subject.shader.cost.bound != subject.traits.special_unit || units.size() < 2 ||
      subject.count(special) < several) {
    return;
  }
  const double gain = 1 - (units[1].second / units[0].second);
  if (gain >= 0.1) {
    subject.report(
        {.id = "special-bound",
         .message = "special functions (sin, exp, log, sqrt, reciprocals) limit this shader",
         .evidence = fmt::format("they take {} cycles, and the next unit, {}, takes {}",
                                 figure(units[0].second), units[1].first, figure(units[1].second)),
         .remedy = "trade some for plain arithmetic: multiply in place of pow, share one "
                   "reciprocal among divisions, or use a short polynomial",
         .gain = gain,
         .instructions = special});
  }
}

void check_special_syncs(Case& subject, const Instructions& special) {
  const Shader& shader = subject.shader;
  const Instructions syncs = subject.where([&](Index at) {
    return std::ranges::any_of(shader.dependencies.depends_on[at], [&](const Dependency& each) {
      return each.kind == DependencyKind::Wait && subject.is_special(each.instruction);
    });
  });
  double waits = 0;
  double stall = 0;
  for (const Index at : syncs) {
    waits += subject.runs(at);
    stall += subject.runs(at) * shader.cost.instructions[at].stall;
  }
  if (syncs.size() >= 6 && waits >= 0.75 * subject.count(special)) {
    subject.report({.id = "scattered-special",
                    .message = "special functions come one at a time, and each needs a sync",
                    .evidence = fmt::format(
                        "{} syncs for {} special functions stall a wave for about {} cycles",
                        figure(waits), figure(subject.count(special)), figure(stall)),
                    .remedy = "put those that do not depend on each other side by side, as in one "
                              "vector sin(), so that they share a sync",
                    // Stalls are no part of the total, so they can exceed it.
                    .gain = std::min(1.0, stall / shader.occupancy.waves / shader.cost.total),
                    .instructions = special});
  }
}

std::string remedy_for(const std::string& operation) {
  if (operation.starts_with("integer")) {
    return "divide by a constant, best a power of two, or multiply by a reciprocal made once on "
           "the CPU";
  }
  if (operation.starts_with("64-bit")) {
    return "use 32 bits where the range allows, such as offsets from a nearby origin";
  }
  if (operation == "inverse") {
    return "invert the matrix once on the CPU, or transpose it if it only rotates";
  }
  return "work with vectors in place of angles, or use a shorter approximation that is good enough";
}

double cycles_of_one_run(const Case& subject, const Instructions& code) {
  double cycles = 0;
  for (const Index at : code) {
    cycles += subject.shader.cost.instructions[at].cycles;
  }
  return cycles;
}

/// One finding for each kind of operation on each line.
void check_slow_operations(Case& subject) {
  std::map<std::tuple<std::string, std::string, unsigned>, Instructions> lines;
  for (const auto& [origin, translation] : subject.translations) {
    const Construct& construct = *translation.construct;
    const std::optional<Index> index = subject.hottest(translation.instructions);
    if (index && !construct.slow_operation.empty() &&
        cycles_of_one_run(subject, translation.instructions) >=
            slow * construct.components * subject.plain_cycles()) {
      const Location& location = subject.shader.correlation.locations[*index];
      Instructions& code = lines[{construct.slow_operation, location.file, location.line}];
      code.insert(code.end(), translation.instructions.begin(), translation.instructions.end());
    }
  }
  for (auto& [key, code] : lines) {
    const std::string& operation = std::get<0>(key);
    std::ranges::sort(code);
    code.erase(std::ranges::unique(code).begin(), code.end());
    subject.report({.id = "slow-operation",
                    .message = operation + " has no fast instruction",
                    .evidence = fmt::format(
                        "it becomes {} and takes {} cycles each time, where an add takes {}",
                        counted(code.size(), "instruction"),
                        figure(cycles_of_one_run(subject, code)), figure(subject.plain_cycles())),
                    .remedy = remedy_for(operation),
                    .gain = subject.share(code) / 2,
                    .instructions = code});
  }
}

}  // namespace

void check_arithmetic(Case& subject) {
  const Instructions special = subject.where([&](Index at) { return subject.is_special(at); });
  check_special_bound(subject, special);
  if (subject.traits.syncs_special) {
    check_special_syncs(subject, special);
  }
  check_slow_operations(subject);
}

}  // namespace shaderlens::advice
