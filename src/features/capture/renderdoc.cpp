// RenderDoc's structured data, as `renderdoccmd convert` writes it: XML with one chunk for each
// call and an element for each argument, and a ZIP archive with the buffers, which the XML names by
// number.
#include <fmt/format.h>
#include <miniz/miniz.h>
#include <vulkan/vulkan_core.h>

#include <mutex>
#include <pugixml.hpp>

#include "features/capture/contents.hpp"
#include "features/capture/events.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/readers.hpp"

namespace shaderlens::capture {
namespace {

using Node = pugi::xml_node;

/// Any thread may read from it.
class StructuredData {
 public:
  StructuredData(std::string_view xml, std::string_view zip, std::shared_ptr<const void> memory)
      : memory_(std::move(memory)) {
    check_limit(xml.size(), limits::xml_bytes, "bytes of XML");
    if (const pugi::xml_parse_result result =
            document_.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
        !result) {
      damaged(
          fmt::format("its XML has a mistake at byte {}: {}", result.offset, result.description()));
    }
    has_archive_ = mz_zip_reader_init_mem(&archive_, zip.data(), zip.size(), 0) != 0;
  }
  StructuredData(const StructuredData&) = delete;
  StructuredData& operator=(const StructuredData&) = delete;
  ~StructuredData() { mz_zip_reader_end(&archive_); }

  [[nodiscard]] Node root() const { return document_.child("rdc"); }

  std::string buffer(Node reference, size_t most) {
    const std::scoped_lock lock(mutex_);
    const std::string name = fmt::format("{:06}", reference.text().as_ullong());
    const int index =
        has_archive_ ? mz_zip_reader_locate_file(&archive_, name.c_str(), nullptr, 0) : -1;
    mz_zip_archive_file_stat about{};
    if (index < 0 || mz_zip_reader_file_stat(&archive_, index, &about) == 0) {
      damaged("it lacks the buffer " + name);
    }
    check_limit(about.m_uncomp_size, most, "bytes in one buffer");
    std::string bytes(about.m_uncomp_size, '\0');
    if (mz_zip_reader_extract_to_mem(&archive_, index, bytes.data(), bytes.size(), 0) == 0) {
      damaged("the buffer " + name + " cannot be decompressed");
    }
    return bytes;
  }

 private:
  std::shared_ptr<const void> memory_;
  pugi::xml_document document_;
  std::mutex mutex_;
  mz_zip_archive archive_{};
  bool has_archive_ = false;
};

Node field(Node parent, const char* name) {
  return parent.find_child_by_attribute("name", name);
}

uint64_t number_in(Node parent, const char* name) {
  return field(parent, name).text().as_ullong();
}

std::string text_in(Node parent, const char* name) {
  return std::string(
      std::string_view(field(parent, name).text().as_string()).substr(0, limits::name_bytes));
}

/// Turns elements into the form of CaptureContents.
class Converter {
 public:
  explicit Converter(StructuredData& data) : data_(data) {}

  // NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
  Tree convert(Node node, size_t depth = 0) {
    check_limit(depth, limits::nesting, "levels of nesting");
    const std::string_view type = node.name();
    if (type == "struct" || type == "chunk") {
      return convert_structure(node, depth);
    }
    if (type == "array") {
      Tree array = Tree::array();
      for (const Node element : node) {
        array.push_back(convert(element, depth + 1));
      }
      return array;
    }
    if (type == "buffer" && std::string_view(node.attribute("name").value()) == "pData" &&
        node.attribute("byteLength").as_ullong() != 0) {
      const std::string bytes = data_.buffer(node, specialisation_bytes);
      check_limit(buffer_bytes_ += bytes.size(), limits::entry_bytes / sizeof(Tree),
                  "bytes of specialisation in one pipeline");
      return std::vector<uint8_t>(bytes.begin(), bytes.end());
    }
    if (type == "string") {
      return node.text().as_string();
    }
    if (type == "int") {
      return node.text().as_llong();
    }
    return type == "uint" || type == "enum" || type == "ResourceId" ? Tree(node.text().as_ullong())
                                                                    : Tree();
  }

 private:
  static constexpr size_t specialisation_bytes = size_t{1} << 20;

  /// Each structure of a chain is inside the one before it.
  // NOLINTNEXTLINE(misc-no-recursion): as convert().
  Tree convert_structure(Node node, size_t depth) {
    Tree object = Tree::object();
    for (const Node child : node) {
      const std::string name = child.attribute("name").value();
      Tree value = convert(child, depth + 1);
      if (name == "pNext" && value.is_object()) {
        Tree chain = value.contains("pNext") ? std::move(value["pNext"]) : Tree::array();
        value.erase("pNext");
        chain.push_back(std::move(value));
        object[name] = std::move(chain);
      } else if (name != "pNext" && !value.is_null()) {
        object[name] = std::move(value);
      }
    }
    return object;
  }

  StructuredData& data_;
  size_t buffer_bytes_ = 0;
};

/// A step, or the secondary buffer that runs in its place.
struct RecordedCommand {
  Step step;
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
    add_frame(build_frame(frame_name_, steps_), capture_);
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
    } else if (call == "vkCreateDescriptorSetLayout") {
      add(ObjectKind::SetLayout, "SetLayout");
    } else if (call == "vkCreatePipelineLayout") {
      add(ObjectKind::Layout, "PipelineLayout");
    } else if (call.starts_with("vkCreateRenderPass")) {
      add(ObjectKind::RenderPass, "RenderPass");
    } else if (call == "vkCreateGraphicsPipelines" || call == "vkCreateComputePipelines" ||
               call == "vkCreateRayTracingPipelinesKHR") {
      add(ObjectKind::Pipeline, "Pipeline");
    } else if (call == "vkSetDebugUtilsObjectNameEXT" || call == "vkDebugMarkerSetObjectNameEXT") {
      contents_->pipeline_names[number_in(chunk, "Object")] = text_in(chunk, "ObjectName");
    } else {
      take_fact(call, chunk, info);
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
      add_command(buffer, {step_of(kind, call, chunk), pipeline_for(kind, buffer)});
      if (kind == StepKind::Draw) {
        keep_dynamic_state(pipeline_for(kind, buffer), buffer);
      }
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
    check_limit(++commands_recorded_, 2 * limits::events, "recorded commands");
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

  static Step step_of(StepKind kind, std::string_view call, Node chunk) {
    if (kind == StepKind::MarkerBegin) {
      return {kind, text_in(field(chunk, "Label"), "pLabelName") +
                        text_in(field(chunk, "pMarker"), "pMarkerName")};
    }
    // RenderDoc has some arguments by older names.
    static const std::map<std::string, std::string, std::less<>> renamed = {
        {"x", "groupCountX"}, {"y", "groupCountY"}, {"z", "groupCountZ"}, {"count", "drawCount"}};
    Tree arguments;
    for (const Node argument : kind == StepKind::Transfer ? Node() : chunk) {
      const std::string name = argument.attribute("name").value();
      arguments[renamed.contains(name) ? renamed.at(name) : name] = argument.text().as_llong();
    }
    return {kind, std::string(call.substr(0, limits::name_bytes)), read_arguments(arguments)};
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
        run(*ended_buffer(id).commands, steps_of(chunk));
      }
      for (const Node info : field(batch, "pCommandBufferInfos")) {
        run(*ended_buffer(field(info, "commandBuffer")).commands, steps_of(chunk));
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth of command buffers has a limit.
  void run(const std::vector<RecordedCommand>& commands, std::vector<Step>& steps) {
    for (const RecordedCommand& command : commands) {
      check_limit(++commands_run_, 2 * limits::events, "commands in one frame");
      if (command.secondary) {
        run(*command.secondary, steps);
      } else if (const auto found = pipelines_.find(command.pipeline);
                 found != pipelines_.end() && command.pipeline != 0) {
        steps.emplace_back(command.step).pipeline = found->second;
      } else {
        steps.push_back(command.step);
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
  size_t commands_run_ = 0;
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
