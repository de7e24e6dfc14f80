// The objects and the events of a RenderDoc capture.
#include <fmt/format.h>
#include <vulkan/vulkan_core.h>

#include "features/capture/draw_state.hpp"
#include "features/capture/events.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/readers.hpp"
#include "features/capture/renderdoc_inputs.hpp"

namespace shaderlens::capture {
namespace {

/// With its step, if it is one, or else the secondary buffer that runs in its place.
struct RecordedCommand {
  Node chunk;
  std::shared_ptr<const Step> step;
  uint64_t pipeline = 0;
  std::shared_ptr<const std::vector<RecordedCommand>> secondary;
};

struct RecordedBuffer {
  std::shared_ptr<std::vector<RecordedCommand>> commands =
      std::make_shared<std::vector<RecordedCommand>>();
  /// By bind point.
  std::map<uint64_t, uint64_t> pipelines;
  std::map<std::string_view, std::vector<Node>> state_calls;
  bool suspends = false;
  bool has_ended = false;
  size_t depth = 0;
};

class RenderDocReader {
 public:
  RenderDocReader(std::shared_ptr<StructuredData> data, Capture& capture)
      : data_(*data), capture_(capture) {
    contents_->memory = std::move(data);
  }

  void read() {
    const Node chunks = data_.root().child("chunks");
    for (Node chunk = chunks.first_child(); !chunk.empty(); chunk = chunk.next_sibling()) {
      const Node next = chunk.next_sibling();
      take_object(
          chunk.attribute("name").value(), chunk,
          next.empty() ? 0 : std::max<ptrdiff_t>(next.offset_debug() - chunk.offset_debug(), 0));
    }
    pipelines_ = list_pipelines(contents_, capture_);
    for (const Node chunk : chunks) {
      take_command(chunk.attribute("name").value(), chunk);
    }
    add_frame(build_frame(frame_name_, steps_), capture_, *contents_);
    for (Event& event : capture_.events) {
      event.has_inputs = event.pipeline && event.kind != EventKind::Rays;
    }
    contents_->segment_at = find_renderdoc_inputs(std::move(history_), data_, *contents_);
    sum_pipelines(capture_);
  }

 private:
  void take_object(std::string_view call, Node chunk, size_t bytes) {
    const Node info = field(chunk, "CreateInfo");
    const auto add = [&](ObjectKind kind, const char* handle) {
      contents_->add(kind, number_in(chunk, handle),
                     {bytes, [&data = data_, info] { return Converter(data).convert(info); }});
    };
    if (call == "vkCreateShaderModule") {
      contents_->add_module(number_in(chunk, "ShaderModule"), [&data = data_, info] {
        return data.buffer(field(info, "pCode"), limits::entry_bytes);
      });
    } else if (call == "vkCreateSampler") {
      add(ObjectKind::Sampler, "Sampler");
    } else if (call == "vkCreateDescriptorSetLayout") {
      add(ObjectKind::SetLayout, "SetLayout");
    } else if (call == "vkCreatePipelineLayout") {
      add(ObjectKind::Layout, "PipelineLayout");
    } else if (call.starts_with("vkCreateRenderPass")) {
      add(ObjectKind::RenderPass, "RenderPass");
    } else if (call == "vkCreateGraphicsPipelines" || call == "vkCreateComputePipelines" ||
               call == "vkCreateRayTracingPipelinesKHR") {
      add(ObjectKind::Pipeline, "Pipeline");
      add_inline_module(field(info, "stage"));
      for (const Node stage : field(info, "pStages")) {
        add_inline_module(stage);
      }
    } else if (call == "vkSetDebugUtilsObjectNameEXT" || call == "vkDebugMarkerSetObjectNameEXT") {
      contents_->pipeline_names[number_in(chunk, "Object")] = text_in(chunk, "ObjectName");
    } else {
      take_fact(call, chunk, info);
    }
  }

  void add_inline_module(Node stage) {
    if (const Node code = inline_code_of(stage); !code.empty()) {
      contents_->add_module(inline_module_id(code), [&data = data_, code] {
        return data.buffer(code, limits::entry_bytes);
      });
    }
  }

  void take_fact(std::string_view call, Node chunk, Node info) {
    if (call == "vkCreateInstance") {
      capture_.application = text_in(field(chunk, "InitParams"), "AppName");
    } else if (call == "vkEnumeratePhysicalDevices") {
      devices_[number_in(chunk, "PhysicalDevice")] =
          text_in(field(chunk, "physProps"), "deviceName");
    } else if (call == "vkCreateDevice") {
      capture_.device = devices_[number_in(chunk, "physicalDevice")];
      const Tree device = Converter(data_).convert(info);
      contents_->robust_access =
          flag(member(device, "pEnabledFeatures"), "robustBufferAccess") ||
          flag(member(chained(device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2), "features"),
               "robustBufferAccess");
    } else if (call == "vkCreateShadersEXT") {
      warn(capture_,
           "the capture has shader objects, which are not read, so their events have no pipeline");
    } else if (const Node number = field(chunk, "frameNumber");
               !number.empty() && number.text().as_uint() != UINT32_MAX) {
      frame_name_ = fmt::format("Frame {}", number.text().as_uint());
    }
  }

  void take_command(std::string_view call, Node chunk) {
    if (call == "vkBeginCommandBuffer") {
      buffers_[number_in(chunk, "CommandBuffer")] = {};
    } else if (call == "vkEndCommandBuffer") {
      buffers_[number_in(chunk, "CommandBuffer")].has_ended = true;
    } else if (call.starts_with("vkQueueSubmit")) {
      submit(chunk);
    } else if (call.starts_with("vkCmd")) {
      record_command(call, chunk, buffers_[number_in(chunk, "commandBuffer")]);
    } else if (const StepKind kind = recording::kind_of_command(call); kind != StepKind::None) {
      steps_of(chunk).push_back({kind, text_in(field(chunk, "Label"), "pLabelName")});
    } else {
      history_.push_back({chunk});
    }
  }

  void record_command(std::string_view call, Node chunk, RecordedBuffer& buffer) {
    if (buffer.has_ended) {
      damaged("it has a command outside any command buffer");
    }
    if (call == "vkCmdBindPipeline") {
      buffer.pipelines[number_in(chunk, "pipelineBindPoint")] = number_in(chunk, "pipeline");
    } else if (call == "vkCmdBindShadersEXT") {
      for (const Node stage : field(chunk, "pStages")) {
        buffer.pipelines.erase(stage.text().as_uint() == VK_SHADER_STAGE_COMPUTE_BIT
                                   ? VK_PIPELINE_BIND_POINT_COMPUTE
                                   : VK_PIPELINE_BIND_POINT_GRAPHICS);
      }
    } else if (call == "vkCmdExecuteCommands") {
      for (const Node id : field(chunk, "pCommandBuffers")) {
        // One that has ended cannot change, and so cannot come to hold the one that runs it.
        const RecordedBuffer& secondary = ended_buffer(id);
        buffer.depth = std::max(buffer.depth, secondary.depth + 1);
        check_limit(buffer.depth, limits::nesting, "levels of command buffers");
        add_command(buffer, {.secondary = secondary.commands});
      }
    } else if (const StepKind kind = recording::kind_of_command(call);
               kind != StepKind::None && !continues_pass(kind, chunk, buffer)) {
      check_limit(++steps_recorded_, 2 * limits::events, "recorded commands");
      add_command(buffer, {chunk, std::make_shared<Step>(step_of(kind, call, chunk)),
                           pipeline_for(kind, buffer)});
      if (kind == StepKind::Draw) {
        keep_dynamic_state(pipeline_for(kind, buffer), buffer);
      }
    } else {
      add_command(buffer, {chunk});
    }
    for (const std::string_view name : recording::state_commands) {
      if (call.starts_with(name)) {
        std::vector<Node>& calls = buffer.state_calls[name];
        calls.push_back(chunk);
        calls.erase(calls.begin(), calls.end() - static_cast<long>(std::min(
                                                     calls.size(), recording::kept_state_calls)));
      }
    }
  }

  void keep_dynamic_state(uint64_t pipeline, const RecordedBuffer& buffer) {
    if (!pipelines_.contains(pipeline) ||
        contents_->objects.contains({ObjectKind::DynamicState, pipeline})) {
      return;
    }
    const auto read = [&data = data_, state_calls = buffer.state_calls] {
      Converter converter(data);
      Tree drawn;
      for (const auto& [name, calls] : state_calls) {
        for (const Node call : calls) {
          drawn[std::string(name)].push_back(converter.convert(call));
        }
      }
      return drawn;
    };
    contents_->add(ObjectKind::DynamicState, pipeline, {0, read});
  }

  void add_command(RecordedBuffer& buffer, RecordedCommand command) {
    check_limit(++commands_recorded_, limits::commands, "recorded commands");
    buffer.commands->push_back(std::move(command));
  }

  /// A render pass that is suspended and resumed is one event.
  static bool continues_pass(StepKind kind, Node chunk, RecordedBuffer& buffer) {
    if (kind != StepKind::PassBegin) {
      return kind == StepKind::PassEnd && buffer.suspends;
    }
    const uint64_t flags = number_in(field(chunk, "pRenderingInfo"), "flags");
    buffer.suspends = (flags & VK_RENDERING_SUSPENDING_BIT) != 0;
    return (flags & VK_RENDERING_RESUMING_BIT) != 0;
  }

  static uint64_t pipeline_for(StepKind kind, RecordedBuffer& buffer) {
    if (kind == StepKind::Draw || kind == StepKind::Dispatch) {
      return buffer.pipelines[kind == StepKind::Draw ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                     : VK_PIPELINE_BIND_POINT_COMPUTE];
    }
    return kind == StepKind::Rays ? buffer.pipelines[VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR] : 0;
  }

  Step step_of(StepKind kind, std::string_view call, Node chunk) {
    if (kind == StepKind::MarkerBegin) {
      return {kind, text_in(field(chunk, "Label"), "pLabelName") +
                        text_in(field(chunk, "pMarker"), "pMarkerName")};
    }
    Step step{kind, std::string(call.substr(0, limits::name_bytes))};
    const Tree arguments =
        kind == StepKind::Transfer ? Tree() : Converter(data_).arguments_of(chunk);
    step.arguments = read_arguments(arguments);
    for (const char* name : {"pRenderPassBegin", "pRenderingInfo"}) {
      if (const Tree& area = member(member(arguments, name), "renderArea"); !area.is_null()) {
        step.size = {rectangle_of(area).extent.width, rectangle_of(area).extent.height};
      }
    }
    return step;
  }

  const RecordedBuffer& ended_buffer(Node id) {
    const auto found = buffers_.find(id.text().as_ullong());
    if (found == buffers_.end() || !found->second.has_ended) {
      damaged("it runs a command buffer that it has not recorded");
    }
    return found->second;
  }

  std::vector<Step>& steps_of(Node chunk) {
    return steps_[queues_
                      .try_emplace(number_in(chunk, "queue"), static_cast<unsigned>(queues_.size()))
                      .first->second];
  }

  void submit(Node chunk) {
    for (const Node batch : field(chunk, "pSubmits")) {
      for (const Node id : field(batch, "pCommandBuffers")) {
        history_.emplace_back();
        run(*ended_buffer(id).commands, steps_of(chunk));
      }
      for (const Node info : field(batch, "pCommandBufferInfos")) {
        history_.emplace_back();
        run(*ended_buffer(field(info, "commandBuffer")).commands, steps_of(chunk));
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth of command buffers has a limit.
  void run(const std::vector<RecordedCommand>& commands, std::vector<Step>& steps) {
    for (const RecordedCommand& command : commands) {
      check_limit(++commands_run_, limits::commands, "commands in one frame");
      if (command.secondary) {
        run(*command.secondary, steps);
        continue;
      }
      history_.push_back({command.chunk, commands_run_, command.pipeline});
      if (command.step) {
        check_limit(++steps_run_, 2 * limits::events, "commands in one frame");
        Step& step = steps.emplace_back(*command.step);
        step.place = commands_run_;
        if (const auto found = pipelines_.find(command.pipeline);
            found != pipelines_.end() && command.pipeline != 0) {
          step.pipeline = found->second;
        }
      }
    }
  }

  StructuredData& data_;
  Capture& capture_;
  std::shared_ptr<CaptureContents> contents_ = std::make_shared<CaptureContents>();
  std::map<uint64_t, std::string> devices_;
  std::map<uint64_t, Index> pipelines_;
  std::map<uint64_t, RecordedBuffer> buffers_;
  std::map<uint64_t, unsigned> queues_;
  QueueSteps steps_;
  std::string frame_name_ = "Frame";
  size_t commands_recorded_ = 0;
  size_t steps_recorded_ = 0;
  size_t commands_run_ = 0;
  size_t steps_run_ = 0;
  std::vector<RunChunk> history_;
};

}  // namespace

Capture read_renderdoc(std::string_view xml, std::string_view zip,
                       std::shared_ptr<const void> memory) {
  auto data = std::make_shared<StructuredData>(xml, zip, std::move(memory));
  const std::string_view driver = data->root().child("header").child_value("driver");
  if (driver != "Vulkan") {
    throw Error(Status::InputFailed,
                fmt::format("this capture is of `{}`, and only those of Vulkan can be read",
                            driver.substr(0, limits::name_bytes)));
  }
  Capture capture{.kind = CaptureKind::RenderDoc};
  RenderDocReader(std::move(data), capture).read();
  return capture;
}

}  // namespace shaderlens::capture
