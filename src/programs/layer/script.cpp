#include "programs/layer/script.hpp"

#include <bit>

#include "programs/layer/command_log.hpp"

namespace shaderlens::layer {
namespace {

template <typename Value>
Value& writable(const Value* in_log) {
  return *const_cast<Value*>(in_log);
}

const char* marker_name(const Call& call) {
  const char* name = call.command == Command::CmdBeginDebugUtilsLabelEXT
                         ? call.as<CmdBeginDebugUtilsLabelEXT>().pLabelInfo->pLabelName
                         : call.as<CmdDebugMarkerBeginEXT>().pMarkerInfo->pMarkerName;
  return name == nullptr ? "" : name;
}

struct Bound {
  std::shared_ptr<const Pipeline> pipeline;
  std::map<VkShaderStageFlagBits, VkShaderEXT> shaders;
};

struct OpenRegion {
  size_t line = 0;
  unsigned subpass = 0;
};

class ScriptReader {
 public:
  ScriptReader(Device& device, QueuePlace queue, QueueProgress& progress, Script& script)
      : objects_(device.objects),
        seed_((uint64_t{queue.family} << 32) + queue.index),
        progress_(progress),
        script_(script) {}

  void read(VkCommandBuffer handle) {
    script_.can_replay = visit_calls(handle, [&](const Call& call) { add(call); });
  }

 private:
  void add(const Call& call) {
    Line line{.call = call,
              .kind = recording::kind_of_command(name_of(call.command)),
              .views = static_cast<uint32_t>(std::max(std::popcount(view_mask_), 1)),
              .is_in_pass = subpass_ != 0,
              .is_suspended = progress_.is_suspended,
              .is_in_query = !queries_.empty()};
    follow_passes(line);
    follow_state(line);
    if (std::ranges::count(recording::state_commands, name_of(call.command)) != 0) {
      state_calls_[call.command].push_back(call);
    }
    if (line.kind != StepKind::None) {
      follow_events(line);
    }
    script_.lines.push_back(std::move(line));
  }

  /// The contents of every subpass become inline, in the log itself.
  void follow_passes(Line& line) {
    const Call& call = line.call;
    switch (call.command) {
      case Command::CmdBeginRenderPass:
        pass_ = call.as<CmdBeginRenderPass>().pRenderPassBegin->renderPass;
        enter_subpass(0, call.as<CmdBeginRenderPass>().contents);
        break;
      case Command::CmdBeginRenderPass2:
        pass_ = call.as<CmdBeginRenderPass2>().pRenderPassBegin->renderPass;
        enter_subpass(0, writable(call.as<CmdBeginRenderPass2>().pSubpassBeginInfo).contents);
        break;
      case Command::CmdNextSubpass:
        enter_subpass(subpass_index_ + 1, call.as<CmdNextSubpass>().contents);
        break;
      case Command::CmdNextSubpass2:
        enter_subpass(subpass_index_ + 1,
                      writable(call.as<CmdNextSubpass2>().pSubpassBeginInfo).contents);
        break;
      case Command::CmdBeginRendering:
        begin_rendering(writable(call.as<CmdBeginRendering>().pRenderingInfo), line);
        break;
      default:
        if (line.kind == StepKind::PassEnd) {
          subpass_ = 0;
          view_mask_ = 0;
          progress_.is_suspended = std::exchange(suspends_, false);
          line.kind = progress_.is_suspended ? StepKind::None : line.kind;
          line.views = 1;
        }
    }
  }

  void enter_subpass(uint32_t index, VkSubpassContents& contents) {
    contents = VK_SUBPASS_CONTENTS_INLINE;
    subpass_index_ = index;
    subpass_ = ++subpasses_seen_;
    view_mask_ = objects_.subpass_of(pass_, index).view_mask;
  }

  void begin_rendering(VkRenderingInfo& info, Line& line) {
    info.flags &= ~(VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT |
                    VK_RENDERING_CONTENTS_INLINE_BIT_KHR);
    subpass_ = ++subpasses_seen_;
    view_mask_ = info.viewMask;
    suspends_ = (info.flags & VK_RENDERING_SUSPENDING_BIT) != 0;
    line.kind = (info.flags & VK_RENDERING_RESUMING_BIT) != 0 ? StepKind::None : line.kind;
    progress_.is_suspended = false;
  }

  void follow_state(Line& line) {
    const Call& call = line.call;
    switch (call.command) {
      case Command::CmdBindPipeline:
        line.pipeline = objects_.pipeline_of(call.as<CmdBindPipeline>().pipeline);
        bound_[call.as<CmdBindPipeline>().pipelineBindPoint] = {line.pipeline};
        break;
      case Command::CmdBindShadersEXT:
        bind_shaders(call.as<CmdBindShadersEXT>());
        break;
      case Command::CmdBeginQuery:
        begin_query(call.as<CmdBeginQuery>().queryPool);
        break;
      case Command::CmdBeginQueryIndexedEXT:
        begin_query(call.as<CmdBeginQueryIndexedEXT>().queryPool);
        break;
      case Command::CmdEndQuery:
        queries_.erase(call.as<CmdEndQuery>().queryPool);
        break;
      case Command::CmdEndQueryIndexedEXT:
        queries_.erase(call.as<CmdEndQueryIndexedEXT>().queryPool);
        break;
      case Command::CmdExecuteGeneratedCommandsEXT:
      case Command::CmdExecuteGeneratedCommandsNV:
      case Command::CmdBindPipelineShaderGroupNV:
        script_.needs_own_pipelines = true;
        break;
      default:
        break;
    }
  }

  void begin_query(VkQueryPool pool) {
    if (objects_.holds_statistics(pool)) {
      queries_.insert(pool);
    }
  }

  void bind_shaders(const CmdBindShadersEXT& arguments) {
    for (uint32_t index = 0; index < arguments.stageCount; ++index) {
      const VkShaderStageFlagBits stage = arguments.pStages[index];
      Bound& bound = bound_[stage == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                                 : VK_PIPELINE_BIND_POINT_GRAPHICS];
      bound.shaders[stage] =
          arguments.pShaders == nullptr ? VK_NULL_HANDLE : arguments.pShaders[index];
      bound.pipeline = nullptr;
    }
  }

  std::shared_ptr<const Pipeline> pipeline_at(VkPipelineBindPoint point) {
    Bound& bound = bound_[point];
    if (!bound.pipeline) {
      bound.pipeline = objects_.pipeline_of(bound.shaders);
    }
    return bound.pipeline;
  }

  [[nodiscard]] std::string describe_state() const {
    Json state = Json::object();
    for (const auto& [command, calls] : state_calls_) {
      for (const Call& call :
           std::span(calls).last(std::min(calls.size(), recording::kept_state_calls))) {
        state[name_of(command)].push_back(describe_command(call));
      }
    }
    return to_text(state);
  }

  void follow_events(Line& line) {
    if (line.kind == StepKind::Draw) {
      line.pipeline = pipeline_at(VK_PIPELINE_BIND_POINT_GRAPHICS);
      if (line.pipeline && line.pipeline->dynamic_state.empty()) {
        line.pipeline->dynamic_state = describe_state();
      }
    } else if (line.kind == StepKind::Dispatch) {
      line.pipeline = pipeline_at(VK_PIPELINE_BIND_POINT_COMPUTE);
    } else if (line.kind == StepKind::Rays) {
      line.pipeline = pipeline_at(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    }
    std::vector<uint64_t>& markers = progress_.markers;
    const uint64_t path = recording::hash_bytes(to_text(describe_step(line)),
                                                markers.empty() ? seed_ : markers.back());
    line.key = recording::hash_bytes(std::to_string(progress_.occurrences[path]++), path);
    const size_t here = script_.lines.size();
    if (line.kind == StepKind::MarkerBegin) {
      markers.push_back(line.key);
      open_markers_.push_back({here, subpass_});
    } else if (line.kind == StepKind::MarkerEnd) {
      markers.resize(std::max<size_t>(markers.size(), 1) - 1);
      close(open_markers_, line.is_suspended);
    } else if (line.kind == StepKind::PassBegin) {
      open_passes_ = {{here, 0}};
    } else if (line.kind == StepKind::PassEnd) {
      close(open_passes_, false);
    }
  }

  /// A query must end in the subpass where it began, or else enclose whole render passes.
  void close(std::vector<OpenRegion>& open, bool is_suspended) {
    if (open.empty()) {
      return;
    }
    Line& first = script_.lines[open.back().line];
    if (open.back().subpass == subpass_ && !first.is_suspended && !is_suspended) {
      first.region_end = script_.lines.size();
    }
    open.pop_back();
  }

  Objects& objects_;
  uint64_t seed_;
  QueueProgress& progress_;
  Script& script_;
  std::map<VkPipelineBindPoint, Bound> bound_;
  std::map<Command, std::vector<Call>> state_calls_;
  std::set<VkQueryPool> queries_;
  VkRenderPass pass_ = VK_NULL_HANDLE;
  uint32_t subpass_index_ = 0;
  /// Tells the subpasses of this command buffer apart; 0 outside them.
  unsigned subpass_ = 0;
  unsigned subpasses_seen_ = 0;
  uint32_t view_mask_ = 0;
  bool suspends_ = false;
  std::vector<OpenRegion> open_markers_;
  std::vector<OpenRegion> open_passes_;
};

void set_depths(std::vector<Line>& lines) {
  std::vector<size_t> ends;
  for (size_t index = 0; index < lines.size(); ++index) {
    std::erase_if(ends, [&](size_t end) { return end < index; });
    lines[index].depth = static_cast<unsigned>(ends.size());
    if (const std::optional<size_t> end = lines[index].region_end) {
      ends.push_back(*end);
    }
  }
}

}  // namespace

Script read_script(Device& device, VkCommandBuffer primary, QueuePlace queue,
                   QueueProgress& progress) {
  Script script{primary};
  ScriptReader(device, queue, progress, script).read(primary);
  set_depths(script.lines);
  return script;
}

const VkRenderPassBeginInfo* pass_begun_by(const Call& call) {
  if (call.command == Command::CmdBeginRenderPass) {
    return call.as<CmdBeginRenderPass>().pRenderPassBegin;
  }
  return call.command == Command::CmdBeginRenderPass2
             ? call.as<CmdBeginRenderPass2>().pRenderPassBegin
             : nullptr;
}

Json describe_step(const Line& line) {
  Json step = {{"command", name_of(line.call.command)}};
  if (line.kind == StepKind::MarkerBegin) {
    step["name"] = marker_name(line.call);
  }
  if (Json arguments = describe_arguments(line.call); !arguments.empty()) {
    step["arguments"] = std::move(arguments);
  }
  if (line.kind == StepKind::PassBegin) {
    const VkRenderPassBeginInfo* begin = pass_begun_by(line.call);
    const VkRect2D area = begin != nullptr
                              ? begin->renderArea
                              : line.call.as<CmdBeginRendering>().pRenderingInfo->renderArea;
    step.update({{"width", area.extent.width}, {"height", area.extent.height}});
  }
  if (line.pipeline) {
    step["pipeline"] = line.pipeline->id;
  }
  return step;
}

}  // namespace shaderlens::layer
