#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "output/views.hpp"

namespace shaderlens {

double comparable_scale(const Shader& shader) {
  return static_cast<double>(comparable_invocations) / shader.listing.wave_size;
}

double bound_cycles(const Cost& cost) {
  return cost.bound.empty() ? 0 : cost.by_unit.at(cost.bound);
}

std::string percent(double part, double whole) {
  const double share = whole == 0 ? 0 : 100 * part / whole;
  return share > 0 && share < 0.5 ? "<1%" : fmt::format("{:.0f}%", share);
}

std::string name_or_unknown(const std::string& function) {
  return function.empty() ? "(unknown)" : function;
}

std::string_view describe_fate(LineFate fate) {
  if (fate == LineFate::Hoisted) {
    return "in the preamble, once a draw";
  }
  return fate == LineFate::Removed ? "removed or merged" : "";
}

std::string describe_cost(const Shader& shader) {
  const Cost& cost = shader.cost;
  const bool assumes =
      std::ranges::count(cost.runs.loops, TripBasis::Assumed, &LoopTrips::basis) != 0;
  return fmt::format(
      "{} a wave{}{}{}", figure_of(cost.total, "cycle"),
      comparable_scale(shader) == 1
          ? ""
          : fmt::format(" ({} for 64 invocations)", figure(cost.total * comparable_scale(shader))),
      cost.bound.empty() ? "" : ", " + cost.bound + " bound",
      fmt::format("{}{}", cost.runs.bases.empty() ? "" : ", with measured counts",
                  assumes ? ", with assumed trips" : ""));
}

std::vector<std::string> describe_loops(const Subject& subject) {
  std::vector<std::string> all;
  std::set<std::string> seen;
  for (const LoopTrips& loop : subject.shader.cost.runs.loops) {
    const std::string place = loop.exits.empty() ? "" : places_of(subject, {loop.exits.front()});
    std::string text = (place.empty() ? "a loop with no line" : place) + ": ";
    text += loop.basis == TripBasis::UpperBound ? "at most " : "";
    text += loop.measured ? figure(*loop.measured) + " trips a wave, as measured"
                          : counted(loop.trips, "trip");
    if (loop.basis == TripBasis::Assumed) {
      text += fmt::format(" ASSUMED; --trips {}N sets it", place.empty() ? "" : place + "=");
    }
    text += loop.basis == TripBasis::User ? ", as set" : "";
    if (seen.insert(text).second) {
      all.push_back(text);
    }
  }
  return all;
}

std::string describe_unattributed(const Cost& cost) {
  std::vector<std::string> parts;
  for (const auto& [role, cycles] : ranked(cost.by_role)) {
    parts.push_back(fmt::format("{} {}", role == "source" ? "no line" : role, figure(cycles)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace shaderlens
