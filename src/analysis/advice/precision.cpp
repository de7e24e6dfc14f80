// Rules on 16-bit arithmetic that was asked for and not got, or got at a price.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/advice/rules.hpp"
#include "base/text.hpp"

namespace shaderlens::advice {
namespace {

/// Fewer operations than this are not worth a word.
constexpr double few_operations = 4;

void check_widening(Case& subject) {
  const SourceFacts& facts = subject.facts;
  const bool by_front_end = !facts.widening_cause.empty();
  std::set<Index> relaxed;
  for (const auto& [origin, translation] : subject.translations) {
    if (translation.construct->is_relaxed && facts.asks_for_relaxed) {
      relaxed.insert(translation.instructions.begin(), translation.instructions.end());
    }
  }
  const Instructions meant = subject.where([&](Index at) {
    return subject[at].role == Role::Source && (by_front_end || relaxed.contains(at));
  });
  const double wide = subject.sum(meant, "float32");
  if (wide < few_operations || wide < subject.sum(meant, "float16")) {
    return;
  }
  Instructions widened = meant;
  std::erase_if(widened, [&](Index at) { return !subject.has(at, "float32"); });
  subject.report(
      {.id = "half-as-float",
       .message = "arithmetic that may be 16-bit was compiled as 32-bit",
       .evidence = fmt::format("{} {} are 32-bit: {}", figure(wide),
                               by_front_end ? "operations" : "such operations",
                               by_front_end ? facts.widening_cause : subject.traits.relaxed_cause),
       .remedy = by_front_end ? facts.widening_remedy : subject.traits.relaxed_remedy,
       .gain = subject.share(widened) / 2,
       .instructions = widened});
}

/// Whether it is 16-bit arithmetic, or reads the result of some through at most `moves` moves.
// NOLINTNEXTLINE(misc-no-recursion): `moves` bounds it.
bool follows_narrow_work(const Case& subject, Index at, unsigned moves) {
  if (subject.has(at, "float16") || subject.has(at, "float32") || moves == 0) {
    return subject.has(at, "float16");
  }
  bool follows = false;
  for (const Dependency& source : subject.shader.dependencies.depends_on[at]) {
    follows |= source.kind == DependencyKind::Data &&
               follows_narrow_work(subject, source.instruction, moves - 1);
  }
  return follows;
}

/// Whether it widens the result of 16-bit arithmetic for nothing but an output.
bool widens_output(const Case& subject, Index at) {
  return follows_narrow_work(subject, at, 2) &&
         std::ranges::all_of(subject.shader.dependencies.dependents[at],
                             [&](const Dependency& reader) {
                               return reader.kind != DependencyKind::Data ||
                                      subject[reader.instruction].role == Role::Output;
                             });
}

void check_conversions(Case& subject) {
  Instructions at_export;
  Instructions inner;
  for (const Index at : subject.tagged("convert16")) {
    if (widens_output(subject, at)) {
      at_export.push_back(at);
    } else if (subject[at].role == Role::Source) {
      inner.push_back(at);
    }
  }
  if (subject.traits.exports_16_bit && subject.count(at_export) >= 2 &&
      subject.shader.stages.back() == Stage::Fragment) {
    subject.report(
        {.id = "wide-output",
         .message = "a 32-bit output type widens results that were computed in 16 bits",
         .evidence = figure(subject.count(at_export)) + " conversions serve only the export",
         .remedy = "give the return type or output the same 16-bit type, or relaxed precision",
         .gain = subject.share(at_export),
         .instructions = at_export});
  }
  const double narrow = subject.sum(subject.tagged("float16"), "float16");
  const double conversions = subject.sum(inner, "convert16");
  if (narrow > 0 && conversions >= 2 * few_operations && conversions >= narrow / 2) {
    subject.report({.id = "conversion-churn",
                    .message = "values keep changing between 16 and 32 bits",
                    .evidence = fmt::format("{} conversions serve {} 16-bit operations",
                                            figure(conversions), figure(narrow)),
                    .remedy = "keep whole chains in one width, their literals and uniforms too, or "
                              "leave short ones 32-bit",
                    .gain = subject.share(inner),
                    .instructions = inner});
  }
}

/// Where single 16-bit operations already issue at twice the plain rate, packing gains nothing.
void check_packing(Case& subject) {
  const Instructions narrow = subject.tagged("float16");
  Instructions single = narrow;
  std::erase_if(single, [&](Index at) {
    return subject[at].role != Role::Source || subject.has(at, "packed") ||
           subject.is_special(at) ||
           subject.shader.cost.instructions[at].cycles < subject.plain_cycles();
  });
  const double all = subject.sum(narrow, "float16");
  if (subject.count(single) >= 2 * few_operations && subject.count(single) >= 0.75 * all) {
    subject.report(
        {.id = "unpacked-half",
         .message = "16-bit arithmetic is done one value at a time, which is no faster than 32-bit",
         .evidence = fmt::format("{} of {} 16-bit operations are not packed",
                                 figure(subject.count(single)), figure(all)),
         .remedy = "work on vectors of two or four, such as two pixels or samples at once",
         .gain = subject.share(single) / 2,
         .instructions = single});
  }
}

}  // namespace

void check_precision(Case& subject) {
  check_widening(subject);
  check_conversions(subject);
  if (subject.traits.packs_16_bit) {
    check_packing(subject);
  }
}

}  // namespace shaderlens::advice
