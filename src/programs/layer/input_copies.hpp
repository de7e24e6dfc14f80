// The copies that keep one batch's inputs, from the application's resources to memory of our own.
#pragma once

#include <deque>

#include "programs/layer/mapped_buffer.hpp"
#include "programs/layer/script.hpp"

namespace shaderlens::layer {

class InputCopies {
 public:
  /// Follows the layouts of images through the scripts. `plan` is what plan_copies() gave.
  InputCopies(Device& device, const Json& plan, const std::vector<Script>& scripts);
  InputCopies(const InputCopies&) = delete;
  InputCopies& operator=(const InputCopies&) = delete;
  /// Tells `record` of the copies that it will not get.
  ~InputCopies();

  /// The places before or after a line that have any copies.
  [[nodiscard]] size_t places() const { return places_.size(); }
  [[nodiscard]] bool has(const Line& line, bool is_after) const {
    return places_.contains({&line, is_after});
  }

  /// Throws Failure if there is no memory for them.
  void allocate();

  /// They wait for all earlier work, and all later work waits for them.
  void record(VkCommandBuffer commands, const Line& line, bool is_after);

  /// The batch must be done.
  void deliver();

 private:
  struct Copy {
    uint64_t number = 0;
    uint64_t id = 0;
    /// 0 for an image that holds nothing defined.
    uint64_t size = 0;
    uint64_t offset = 0;
    /// With no aspect for a buffer.
    VkBufferImageCopy region{};
    const MappedBuffer* landing = nullptr;
    bool is_recorded = false;
  };

  struct Place {
    std::vector<Copy*> copies;
    /// To the layout that copies read, by image, level, layer and aspects.
    std::map<std::tuple<uint64_t, uint32_t, uint32_t, VkImageAspectFlags>, VkImageLayout>
        transitions;
  };

  void look_up_layouts(const Line& line, bool is_after);
  void change_layouts(VkCommandBuffer commands, const Place& place, bool is_back) const;

  Device& device_;
  std::deque<Copy> copies_;
  std::map<std::pair<const Line*, bool>, Place> places_;
  std::deque<MappedBuffer> landings_;
};

}  // namespace shaderlens::layer
