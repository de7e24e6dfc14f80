#include <gmock/gmock.h>

#include "compile/compilers/flags.hpp"
#include "shaderlens/shaderlens.hpp"

namespace shaderlens {
namespace {

using ::testing::ElementsAre;

Request request_for(const std::string& line) {
  Request request;
  apply_compiler_command(split_command(line), request);
  return request;
}

TEST(SplitCommand, KeepsQuotedSpacesAndWindowsPaths) {
  EXPECT_THAT(split_command("-I \"C:\\My Game\\\" -DA='x y' \\\n -DB=\\\"q\\\" # why\n''"),
              ElementsAre("-I", "C:\\My Game\\", "-DA=x y", "-DB=\"q\"", ""));
}

TEST(CompilerCommand, SortsItsWords) {
  const Request request =
      request_for("dxc.exe /Tps_6_0 -E shade /D A=1 -DB -I inc -Zi -Fo a.dxil -Zpr /Data/a.hlsl");
  ASSERT_EQ(request.inputs.size(), 1U);
  EXPECT_EQ(request.inputs[0].path, "/Data/a.hlsl");
  EXPECT_EQ(request.inputs[0].entry, "shade");
  EXPECT_EQ(request.inputs[0].profile, "ps_6_0");
  EXPECT_THAT(request.options.defines, ElementsAre("A=1", "B"));
  EXPECT_THAT(request.options.include_folders, ElementsAre("inc"));
  EXPECT_THAT(request.options.flags, ElementsAre("-Zpr", prefer_dxil_flag));
}

TEST(CompilerCommand, GivesEachFileItsOwnEntryPoint) {
  const Request request = request_for("a.hlsl -E first b.hlsl -E second");
  ASSERT_EQ(request.inputs.size(), 2U);
  EXPECT_EQ(request.inputs[1].entry, "second");
  EXPECT_THROW(request_for("a.hlsl b.hlsl -E x -E y -E z"), Error);
}

TEST(CompilerCommand, TellsPathsFromFlagsInTheWindowsSpelling) {
  const Request request = request_for("fxc /Foout/a.cso /Fd./a.pdb /DROOT=a/b /P a.i /Data/a.hlsl");
  ASSERT_EQ(request.inputs.size(), 1U);
  EXPECT_EQ(request.inputs[0].path, "/Data/a.hlsl");
  EXPECT_THAT(request.options.defines, ElementsAre("ROOT=a/b"));
  EXPECT_TRUE(request.options.flags.empty());
}

TEST(CompilerCommand, TakesTheSpirvRouteIfItSaysSo) {
  const Request request = request_for("dxc -spirv a.hlsl");
  EXPECT_EQ(request.options.route, Route::Spirv);
  EXPECT_TRUE(request.options.flags.empty());
}

TEST(CompilerFlags, GoToDxcByTheRoute) {
  const std::vector<std::string> flags = split_command(
      "-Zpr -fvk-t-shift 4 0 -denorm ftz -Gfa -opt-select a b -rootsig-define R -Od -Zi");
  const Translation dxil = flags_for(Compiler::Dxc, flags, Route::Dxil);
  EXPECT_THAT(dxil.words, ElementsAre("-Zpr", "-denorm", "ftz", "-Gfa", "-opt-select", "a", "b",
                                      "-rootsig-define", "R"));
  EXPECT_THAT(dxil.dropped, ElementsAre("-fvk-t-shift", "4", "0", "-Od"));
  EXPECT_THAT(flags_for(Compiler::Dxc, flags, Route::Spirv).words,
              ElementsAre("-Zpr", "-fvk-t-shift", "4", "0", "-rootsig-define", "R"));
}

TEST(CompilerFlags, LeaveOutWhatDxcRefusesTogether) {
  const auto words = [](const char* line) {
    return flags_for(Compiler::Dxc, split_command(line), Route::Dxil).words;
  };
  EXPECT_THAT(words("-Zpr -Gfa -Zpc -Gfp"), ElementsAre("-Zpc", "-Gfp"));
  EXPECT_THAT(words("-Gec -HV 2018"), ElementsAre("-HV", "2018"));
  EXPECT_THAT(words("-Gec -HV 2018 -HV 2016"), ElementsAre("-Gec", "-HV", "2016"));
}

TEST(CompilerFlags, AreSpelledForTheCompilerInUse) {
  const std::vector<std::string> flags =
      split_command("-Zpr -fvk-b-shift 4 0 -fspv-target-env=vulkan1.3 -std=450core -novel");
  EXPECT_THAT(
      flags_for(Compiler::Dxc, flags).words,
      ElementsAre("-Zpr", "-fvk-b-shift", "4", "0", "-fspv-target-env=vulkan1.3", "-novel"));
  EXPECT_THAT(flags_for(Compiler::Slang, flags).words,
              ElementsAre("-matrix-layout-row-major", "-fvk-b-shift", "4", "0", "-novel"));
  EXPECT_THAT(flags_for(Compiler::Glslang, flags).words,
              ElementsAre("--glsl-version", "450", "-novel"));
  EXPECT_THAT(flags_for(Compiler::Dxc, flags).dropped, ElementsAre("-std=450core"));
}

}  // namespace
}  // namespace shaderlens
