#include <gmock/gmock.h>

#include "base/files.hpp"
#include "compile/compilers/invocation.hpp"
#include "shaderlens/analyze.hpp"

namespace shaderlens {
namespace {

TEST(FilesRead, ARuleForMakeIsUnescaped) {
  const TemporaryFolder folder;
  const std::filesystem::path output = folder.path() / "shader.spv";
  write_file(dependency_path(output), "shader.spv: a.hlsl my\\ files/$$b\\#.h \\\n c.h\n");
  EXPECT_THAT(read_dependencies(output), testing::ElementsAre("a.hlsl", "my files/$b#.h", "c.h"));
}

TEST(FilesRead, AReportHasThemEvenIfNothingWasCompiled) {
  const Report report = analyze(
      {.inputs = {{"main.hlsl"}},
       .targets = {"no such target"},
       .folder = "/project",
       .texts = {{"main.hlsl", "#include \"lib/a.h\"\n"}, {"lib/a.h", "\n"}, {"b.h", "\n"}}});
  EXPECT_EQ(report.status, Status::WrongUsage);
  EXPECT_THAT(report.files_read, testing::ElementsAre("/project/lib/a.h", "/project/main.hlsl"));
}

}  // namespace
}  // namespace shaderlens
