#include "compile/sources/excerpt.hpp"

#include <gmock/gmock.h>

#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

std::string shown_error(const std::vector<std::string>& lines, unsigned line, unsigned column,
                        ColumnUnit unit = ColumnUnit::Bytes) {
  Diagnostic diagnostic{Severity::Error, "wrong", "a.hlsl", line, column};
  place_in_lines(lines, unit, diagnostic);
  return to_text(diagnostic, false);
}

TEST(Excerpt, ColumnsInBytesAndInCharactersAgree) {
  const std::string expected =
      "a.hlsl:1:6: error: wrong\n"
      "    1 |  光e\u0301 x\n"
      "      |      ^\n";
  EXPECT_EQ(shown_error({"\t光e\u0301 x"}, 1, 9), expected);
  EXPECT_EQ(shown_error({"\t光e\u0301 x"}, 1, 6, ColumnUnit::Characters), expected);
}

TEST(Excerpt, ALongLineIsCutAroundTheColumn) {
  const std::string line = std::string(5000, 'a') + "X" + std::string(5000, 'b');
  EXPECT_EQ(shown_error({line}, 1, 5001), "a.hlsl:1:5001: error: wrong\n    1 | ..." +
                                              std::string(80, 'a') + "X" + std::string(39, 'b') +
                                              "...\n      | " + std::string(83, ' ') + "^\n");
}

TEST(Excerpt, ControlCharactersDoNotReachTheTerminal) {
  EXPECT_EQ(shown_error({"\x1b[2J x"}, 1, 6),
            "a.hlsl:1:6: error: wrong\n"
            "    1 | ?[2J x\n"
            "      |      ^\n");
}

TEST(Excerpt, AnErrorPastTheEndIsAtTheEnd) {
  EXPECT_EQ(shown_error({"void f() {", ""}, 3, 1),
            "a.hlsl:1:11: error: wrong\n"
            "    1 | void f() {\n"
            "      |           ^\n");
}

}  // namespace
}  // namespace shaderlens
