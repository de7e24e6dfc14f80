// Follows what a queue's commands bind and set, and gives each render pass and dispatch as a
// segment. It serves the recorder and RenderDoc's captures alike: a command has its name and the
// names of its arguments from Vulkan.
#pragma once

#include "features/capture/passes.hpp"

namespace shaderlens::capture {

struct TrackedCall {
  std::string_view command;
  const Tree& arguments;
  /// Any number that tells the caller where it is.
  size_t line = 0;
  /// These two are for a draw or dispatch.
  uint64_t place = 0;
  uint64_t pipeline = 0;
};

class Tracker {
 public:
  struct Listener {
    /// With the lines of its first and last commands. Nothing that it writes has been told yet.
    std::function<void(Segment, size_t, size_t)> on_segment;
    /// A copy or the like writes that `buffer` or `image`. The id 0 stands for any that a
    /// shader can write.
    std::function<void(const std::string&, uint64_t)> on_write;
  };

  Tracker(DeviceObjects& objects, Listener listener)
      : objects_(objects), listener_(std::move(listener)) {}

  /// A primary command buffer starts, with nothing bound.
  void start_buffer() { state_ = {}; }

  /// Throws Error for damage.
  void take(const TrackedCall& call);

 private:
  struct Range {
    uint64_t buffer = 0;
    uint64_t offset = 0;
    uint64_t size = VK_WHOLE_SIZE;
  };

  struct BindPoint {
    std::map<uint32_t, BoundSet> sets;
    std::vector<uint8_t> push_constants;
  };

  struct State {
    /// For draws, and for dispatches.
    std::array<BindPoint, 2> points;
    std::map<uint32_t, Range> vertex_buffers;
    Range indices;
    VkIndexType index_type = VK_INDEX_TYPE_UINT32;
    Tree drawn = Tree::object();
    /// By the command that began or bound it: what a replay cannot follow.
    std::map<std::string, std::string> problems;
  };

  void follow_pass(std::string_view command, const TrackedCall& call);
  void follow_bindings(std::string_view command, const Tree& arguments);
  void follow_problems(std::string_view command);
  void bind_sets(const Tree& arguments, BindPoint& point);
  void push_descriptors(const Tree& arguments, BindPoint& point);
  void bind_vertices(const Tree& arguments);
  void set_state(std::string_view command, const Tree& arguments);
  void follow_writes(const Tree& arguments) const;
  void add_action(std::string_view command, const TrackedCall& call, SegmentBuilder& builder);
  static void add_bindings(const PipelineUses& uses, const BindPoint& point,
                           SegmentBuilder& builder, ReplayStep& step);
  void add_geometry(SegmentBuilder& builder, ReplayStep& step);

  DeviceObjects& objects_;
  Listener listener_;
  State state_;
  /// Of the render pass that is open or suspended.
  std::optional<SegmentBuilder> builder_;
  std::optional<OpenPass> pass_;
  size_t first_line_ = 0;
  bool suspends_ = false;
};

}  // namespace shaderlens::capture
