// The extensions that a job needs of a real device, and their features.
#pragma once

#include <deque>

#include "model/run.hpp"
#include "programs/worker/gpu.hpp"

namespace shaderlens::runner {

class Features {
 public:
  /// Throws Error, naming it, for an extension or capability that the device lacks. A job
  /// that only times passes over the scenes that need one.
  Features(const Gpu& gpu, const RunJob& job);
  /// Of one pipeline.
  Features(const Gpu& gpu, const Job& pipeline);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;
  ~Features() = default;

  [[nodiscard]] const std::vector<const char*>& extensions() const { return extensions_; }
  /// Empty structures, for the device to fill in with what it has.
  [[nodiscard]] void* chain() const { return chain_; }

 private:
  /// Room for any structure of features.
  struct Flags {
    VkStructureType type{};
    void* next = nullptr;
    std::array<VkBool32, 32> values{};
  };

  void add(const char* extension, VkStructureType features);
  void add_for_pipeline(const Job& pipeline);
  void add_for_replay(const Replay& replay);
  void add_for_shader(const StageCode& stage);
  void require(bool is_there, const std::string& name) const;

  const Gpu& gpu_;
  std::set<std::string> offered_;
  std::vector<const char*> extensions_;
  std::deque<Flags> flags_;
  void* chain_ = nullptr;
};

}  // namespace shaderlens::runner
