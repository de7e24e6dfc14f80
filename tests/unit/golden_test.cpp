// The analyses, the advice and every output, from saved listings to the files of tests/golden.
#include <gtest/gtest.h>

#include "saved_listings.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

void expect_golden(const std::string& name, const std::string& text) {
  expect_file(in_checkout("tests/golden/" + name), text);
}

TEST(Golden, EveryViewOfEachExample) {
  using enum View;
  for (const SavedCase& saved : saved_examples()) {
    TextOptions options{.views = {Source, Blocks, Isa, Peak, Counts, Cost, Advice, Summary}};
    // These two are long.
    if (saved.file.ends_with("sky.hlsl")) {
      options.views.insert({Lifetime, Dependencies});
    }
    expect_golden(saved.name() + ".txt", to_text(analyze_saved({saved}), options));
  }
}

TEST(Golden, TheDefaultViewsWithAndWithoutColour) {
  const Report report = analyze_saved({{"examples/raymarch.frag", "gfx1100"}});
  expect_golden("default.txt", to_text(report, {}));
  expect_golden("default.ansi", to_text(report, {.colour = true}));
}

TEST(Golden, TheAdviceForEachRule) {
  std::string text;
  for (const SavedCase& saved : saved_advice()) {
    const Report report = analyze_saved({saved});
    EXPECT_FALSE(report.results.at(0).shaders.at(0).advice.empty()) << saved.name();
    text += to_text(report, {.views = {View::Advice}}) + "\n";
  }
  expect_golden("advice.txt", text);
}

TEST(Golden, TheFormatsForPrograms) {
  const Report report = analyze_saved({{"examples/sky.hlsl", "gfx1100"}});
  expect_golden("sky.json", to_json(report));
  expect_golden("sky.dot", to_graphviz(report));
}

TEST(Golden, SeveralTargetsSideBySide) {
  std::vector<SavedCase> cases = saved_examples();
  std::erase_if(cases, [](const SavedCase& each) { return !each.file.ends_with("raymarch.frag"); });
  const Report report = analyze_saved(cases);
  expect_golden("comparison.txt", to_text(report, {.views = {View::Comparison}}));
  expect_golden("comparison.csv", to_csv(report));
}

TEST(Golden, ADiffOfTwoTripCounts) {
  const std::vector<SavedCase> march = {{"examples/raymarch.frag", "a740"}};
  const TripOptions fewer{.settings = {{"raymarch.frag", 46, 12}}};
  const Diff diff = compare({"old", to_json(analyze_saved(march))},
                            {"new", to_json(analyze_saved(march, fewer))});
  ASSERT_FALSE(diff.shaders.at(0).lines.empty());
  expect_golden("diff.txt", to_text(diff, false));
}

}  // namespace
}  // namespace shaderlens
