#include <gtest/gtest.h>

#include "base/files.hpp"
#include "programs/schema/documents.hpp"

namespace shaderlens::testing {
namespace {

TEST(GeneratedFiles, FollowTheDescriptionsOfTheJson) {
  for (const auto& [path, text] : schema::generate_files()) {
    EXPECT_EQ(read_file(path), text) << path << " is stale; build the target `schema`";
  }
}

}  // namespace
}  // namespace shaderlens::testing
