// A report in each of its output forms.
#pragma once

#include <set>
#include <string>

#include "shaderlens/diff.hpp"
#include "shaderlens/result.hpp"

namespace shaderlens {

/// The answer is printed first. The others follow shader by shader, and then those of the report.
enum class View : uint8_t {
  Spirv,
  Ir,
  Source,
  Blocks,
  Lifetime,
  Dependencies,
  Isa,
  /// The ISA of a short shader, or the part of a long one around its peak pressure.
  Excerpt,
  Peak,
  /// The statistics that a vendor defines, with the lines behind them.
  Counts,
  /// The totals, and the time and cycles of the lines and functions that matter.
  Cost,
  /// Its totals and the costliest lines.
  CostDigest,
  /// These two and Profile show nothing without a profile. Each line's counts beside its cost.
  HotSpots,
  /// The same for the costliest lines.
  HotSpotDigest,
  Advice,
  Summary,
  /// All shaders of all targets, a row each.
  Comparison,
  /// Time, occupancy over time, counters and inputs.
  Profile,
  /// The time, its limiter, the dearest lines and the best advice, on one screen.
  Answer,
  /// All that the estimate holds: limiters, assumptions, alternatives and functions.
  Time,
  /// As Cost, for every executable, with the whole source and call tree.
  Annotated,
  /// The range of values on each line, if a profile had a baseline.
  Ranges,
};

struct TextOptions {
  std::set<View> views = {View::Answer};
  bool colour = false;
};

/// The results, without the diagnostics.
std::string to_text(const Report& report, const TextOptions& options);

/// One line, in the form `file:line:column: error: message`.
std::string to_text(const Diagnostic& diagnostic, bool colour);

/// As data/result.schema.json describes it.
std::string to_json(const Report& report);

/// The same with all else that the explorer draws: the sources' text, and what the terms mean.
std::string to_page_json(const Report& report);

/// A row for each source line of each shader, with its cycles and its time, and one for what is
/// unattributed.
std::string to_csv(const Report& report);

/// The explorer, read-only, as one page that needs no other file and holds no absolute path. In a
/// checkout, the first call builds the page. Throws Error if that fails.
std::string to_html(const Report& report);

/// The same page with no result in it, for a server to hand out.
std::string explorer_page();

/// The control-flow graphs of all shaders, for Graphviz.
std::string to_graphviz(const Report& report);

std::string to_text(const std::vector<Target>& targets);
std::string to_json(const std::vector<Target>& targets);

/// Its figures, with their sources.
std::string to_text(const Card& card);
std::string to_json(const Card& card);

std::string to_text(const DeviceOffer& offer, bool colour);
std::string to_json(const DeviceOffer& offer);

/// Without the diagnostics.
std::string to_text(const Diff& diff, bool colour);
std::string to_json(const Diff& diff);

}  // namespace shaderlens
