#include "base/toml_edit.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/fields.hpp"

namespace shaderlens {
namespace {

const std::string commented = R"toml(# What this is.
format = 1   # stays
current = 'base'

# The first.
[[revisions]]
name = "base"  # keep "me" [x
defines = [  # opening
  # about A
  "A=#1",  # after A
  "B",
]
state.samples = 4  # four
pins = { a = 1, b.c = [1, 2] }

  [[revisions.stages]]
  stage = "vertex"
  note = """two
# lines""""

# A heading.

# The second.
[[revisions]]  # header
name = "other"
stages = [{ stage = "compute", files = ["a.comp"] }]
[revisions.state]
foveation = false  # off
# The end.
)toml";

Json meaning_of(const std::string& text) {
  return parse_document(text, "test.toml").root;
}

/// `patch` is a JSON Patch.
std::string patched(const char* patch) {
  const Json before = meaning_of(commented);
  return edit_toml(commented, before, before.patch(Json::parse(patch)));
}

std::string commented_with(const std::string& old, const std::string& with) {
  return std::string(commented).replace(commented.find(old), old.size(), with);
}

TEST(TomlEdit, ChangesOnlyTheValue) {
  EXPECT_EQ(patched(R"([{"op": "add", "path": "/revisions/0/state/samples", "value": 8}])"),
            commented_with("= 4", "= 8"));
  EXPECT_EQ(patched(R"([{"op": "add", "path": "/revisions/1/name", "value": "new"}])"),
            commented_with("\"other\"", "\"new\""));
  EXPECT_EQ(patched(R"([{"op": "add", "path": "/revisions/1/stages/0/entry", "value": "e"}])"),
            commented_with("[\"a.comp\"]", "[\"a.comp\"], entry = \"e\""));
}

TEST(TomlEdit, AddsAKeyToItsTable) {
  EXPECT_EQ(patched(R"([{"op": "add", "path": "/revisions/1/state/views", "value": 2}])"),
            commented_with("# off\n", "# off\nviews = 2\n"));
  EXPECT_EQ(patched(R"([{"op": "add", "path": "/revisions/0/stages/0/entry", "value": "e"}])"),
            commented_with("lines\"\"\"\"\n", "lines\"\"\"\"\n  entry = \"e\"\n"));
}

TEST(TomlEdit, KeepsTheCommentsOfAListAndOfARemovedKey) {
  EXPECT_EQ(patched(R"([{"op": "add", "path": "/revisions/0/defines/-", "value": "C"}])"),
            commented_with("  \"B\",\n", "  \"B\",\n  \"C\",\n"));
  EXPECT_EQ(patched(R"([{"op": "remove", "path": "/revisions/0/state"}])"),
            commented_with("state.samples = 4  ", ""));
}

TEST(TomlEdit, ARemovedTableTakesOnlyItsOwnComments) {
  const std::string text = patched(R"([{"op": "remove", "path": "/revisions/0"}])");
  EXPECT_EQ(text, commented.substr(0, commented.find("# The first")) +
                      commented.substr(commented.find("# A heading")));
}

Json random_value(std::mt19937& random) {
  static const Json values = Json::parse(R"([1, "x\"#", true, [], ["a", "B"], {"k": 1},
      {"a b": {"c": 2}}, [{"p": 1}, {"p": 2}], [{"name": "n", "list": [{"q": [1]}]}]])");
  return values[random() % values.size()];
}

// NOLINTNEXTLINE(misc-no-recursion): the document is a few levels deep.
void change_at_random(Json& value, std::mt19937& random) {
  const size_t index = random() % (value.size() + 1);
  if (index == value.size()) {
    if (value.is_object()) {
      value["key" + std::to_string(random() % 3)] = random_value(random);
    } else if (!value.empty()) {
      value.insert(value.begin(), Json(value.back()));
    }
    return;
  }
  const auto member = std::next(value.begin(), static_cast<ptrdiff_t>(index));
  if (member->is_structured() && random() % 8 != 0) {
    change_at_random(*member, random);
  } else if (random() % 2 == 0) {
    value.erase(member);
  } else if (value.is_object()) {
    *member = random_value(random);
  }
}

/// An empty table means the same as none.
nlohmann::json leaves_of(const Json& value) {
  nlohmann::json leaves = nlohmann::json::object();
  const Json flat = value.flatten();
  for (const auto& leaf : flat.items()) {
    if (!leaf.value().is_null()) {
      leaves[leaf.key()] = leaf.value();
    }
  }
  return leaves;
}

TEST(TomlEdit, AnyEditMeansWhatWasAsked) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    std::string text = commented;
    for (int step = 0; step < 5; ++step) {
      const Json before = meaning_of(text);
      Json after = before;
      change_at_random(after, random);
      change_at_random(after, random);
      const std::string edited = edit_toml(text, before, after);
      ASSERT_NO_THROW(meaning_of(edited)) << text << "\nbecame\n" << edited;
      ASSERT_EQ(leaves_of(meaning_of(edited)), leaves_of(after)) << text << "\nbecame\n" << edited;
      text = edited;
    }
  }
}

}  // namespace
}  // namespace shaderlens
