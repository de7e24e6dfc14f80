// One of the user's stages, read back from the job.
#pragma once

#include <span>

#include "compile/spirv/raw_blocks.hpp"
#include "compile/spirv/reflection.hpp"

namespace shaderlens::live {

/// The code that an entry point can run.
struct ReachedCode {
  /// Each from its OpFunction on. A function comes before all those that it calls.
  std::vector<std::span<const spirv::Operation>> functions;
  /// The global variables that they read, write or pass on.
  std::set<spirv::Id> variables;
};

/// It must stay where it is made, since its members point into `module`.
struct StageFacts {
  explicit StageFacts(const StageCode& code);
  StageFacts(const StageFacts&) = delete;
  StageFacts& operator=(const StageFacts&) = delete;
  ~StageFacts() = default;

  spirv::Module module;
  spirv::EntryPoint entry;
  spirv::Declarations declared;
  ReachedCode reached;
  spirv::Reflection reflection;
  spirv::RawBlocks raw_blocks;
  bool is_translated = false;
};

}  // namespace shaderlens::live
