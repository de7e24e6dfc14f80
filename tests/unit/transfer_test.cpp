#include "compile/spirv/transfer.hpp"

#include <gmock/gmock.h>

namespace shaderlens::spirv {
namespace {

using ::testing::ElementsAre;

Module module_with(const std::string& body) {
  return assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %first %second
    OpExecutionMode %main OriginUpperLeft
    %file = OpString "a.hlsl"
    OpDecorate %first Location 0
    OpDecorate %second Location 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %pointer = OpTypePointer Input %float
    %first = OpVariable %pointer Input
    %second = OpVariable %pointer Input
    %main = OpFunction %void None %signature
    %start = OpLabel
    %a = OpLoad %float %first
    %b = OpLoad %float %second
  )" + body + " OpReturn OpFunctionEnd",
                  "test");
}

struct Transfer {
  /// Of the multiplications, in order; 0 for one without a place.
  std::vector<unsigned> lines;
  size_t missing = 0;
};

Transfer transfer(const std::string& debug_body, const std::string& plain_body) {
  const Module plain = module_with(plain_body);
  DebugInfo info = read_debug_info(plain);
  Transfer result{.missing = transfer_places(module_with(debug_body), plain, info)};
  for (size_t at = 0; at < plain.operations.size(); ++at) {
    if (plain.operations[at].opcode == spv::Op::OpFMul) {
      const Chain& chain = info.chains[info.chain_of[at]];
      result.lines.push_back(chain.empty() ? 0 : chain.back().line);
    }
  }
  return result;
}

TEST(TransferPlaces, FollowsValuesAndNotTheOrder) {
  const Transfer result = transfer(
      "OpLine %file 5 1 %x = OpFMul %float %a %a OpLine %file 6 1 %y = OpFMul %float %b %b",
      "%y = OpFMul %float %b %b %x = OpFMul %float %a %a");
  EXPECT_THAT(result.lines, ElementsAre(6, 5));
  EXPECT_EQ(result.missing, 0U);
}

TEST(TransferPlaces, GuessesNoLineForWhatOnlyThePlainBuildHas) {
  const Transfer result = transfer("OpLine %file 5 1 %x = OpFMul %float %a %a",
                                   "%x = OpFMul %float %a %a %y = OpFMul %float %a %b");
  EXPECT_THAT(result.lines, ElementsAre(5, 0));
  EXPECT_EQ(result.missing, 1U);
}

TEST(TransferPlaces, GuessesNoLineForWhatThePlainBuildMerged) {
  const Transfer result = transfer(
      "OpLine %file 5 1 %x = OpFMul %float %a %a OpLine %file 6 1 %y = OpFMul %float %a %a",
      "%x = OpFMul %float %a %a");
  EXPECT_THAT(result.lines, ElementsAre(0));
}

}  // namespace
}  // namespace shaderlens::spirv
