#include "programs/layer/input_plan.hpp"

namespace shaderlens::layer {
namespace {

/// Describes each object that some arguments name, and those that it names in turn.
class Gatherer {
 public:
  Gatherer(Device& device, ObjectSink& sink) : device_(device), sink_(sink) {}

  // NOLINTNEXTLINE(misc-no-recursion): as deep as Vulkan's structures and objects nest.
  void gather(const Json& value, std::string_view name = {}) {
    if (value.is_object()) {
      for (const auto& item : value.items()) {
        gather(item.value(), item.key());
      }
    } else if (value.is_array()) {
      for (const Json& element : value) {
        gather(element, name);
      }
    } else if (value.is_number_unsigned() && value != 0) {
      add(name, value);
    }
  }

  Json objects = Json::array();

 private:
  // NOLINTNEXTLINE(misc-no-recursion): as gather().
  void add(std::string_view name, uint64_t id) {
    using Kinds = std::map<std::string_view, std::string_view>;
    static const auto* const lasting =
        new Kinds{{"layout", "layout"}, {"setLayout", "set_layout"}, {"renderPass", "render_pass"}};
    static const auto* const kinds = new Kinds{{"pDescriptorSets", "set"},
                                               {"buffer", "buffer"},
                                               {"countBuffer", "buffer"},
                                               {"dstBuffer", "buffer"},
                                               {"pBuffers", "buffer"},
                                               {"addressed", "buffer"},
                                               {"pTexelBufferView", "buffer_view"},
                                               {"image", "image"},
                                               {"dstImage", "image"},
                                               {"imageView", "view"},
                                               {"resolveImageView", "view"},
                                               {"pAttachments", "view"},
                                               {"sampler", "sampler"},
                                               {"framebuffer", "framebuffer"}};
    if (const auto own = lasting->find(name); own != lasting->end()) {
      device_.objects.write_described({own->second, id}, sink_);
    }
    if (const auto kind = kinds->find(name);
        kind != kinds->end() && seen_.emplace(kind->second, id).second) {
      Json info = device_.resources.description_of(kind->second, id);
      gather(info);
      objects.push_back({{"kind", kind->second}, {"id", id}, {"info", std::move(info)}});
    }
  }

  Device& device_;
  ObjectSink& sink_;
  std::set<std::pair<std::string_view, uint64_t>> seen_;
};

/// Descriptors that a template pushes become plain writes.
template <typename Arguments>
Json describe_pushed(Device& device, const Arguments& pushed) {
  Arena arena;
  const UpdateTemplate update = device.objects.template_of(pushed.descriptorUpdateTemplate);
  const std::vector<VkWriteDescriptorSet> writes = writes_of(update, pushed.pData, arena);
  return describe(CmdPushDescriptorSet{update.point, pushed.layout, pushed.set,
                                       static_cast<uint32_t>(writes.size()), writes.data()});
}

Json arguments_of(Device& device, const Call& call) {
  if (call.command == Command::CmdPushDescriptorSetWithTemplate) {
    return describe_pushed(device, call.as<CmdPushDescriptorSetWithTemplate>());
  }
  if (call.command == Command::CmdPushDescriptorSetWithTemplate2) {
    return describe_pushed(
        device, *call.as<CmdPushDescriptorSetWithTemplate2>().pPushDescriptorSetWithTemplateInfo);
  }
  return describe_command(call);
}

}  // namespace

Json plan_copies(Device& device, ObjectSink& sink, const PlannedBatch& batch,
                 const std::vector<Script>& scripts) {
  Json lines = Json::array();
  size_t steps = 0;
  for (const Script& script : scripts) {
    for (const Line& line : script.lines) {
      lines.push_back({{"line", lines.size()},
                       {"command", name_of(line.call.command)},
                       {"arguments", arguments_of(device, line.call)},
                       {"starts_buffer", &line == script.lines.data()},
                       {"step", steps},
                       {"pipeline", line.pipeline ? line.pipeline->id : 0}});
      steps += line.kind == StepKind::None ? 0 : 1;
      if (line.pipeline && line.kind != StepKind::None) {
        device.objects.write(*line.pipeline, sink);
      }
    }
  }
  const Json work = {{"lines", std::move(lines)},
                     {"addressed", device.resources.buffers_with_addresses()}};
  Gatherer gatherer(device, sink);
  gatherer.gather(work);
  std::ignore = device.writer.ask("resources", Json::object(),
                                  to_text({{"objects", std::move(gatherer.objects)}}));
  return Json::parse(device.writer
                         .ask("plan",
                              {{"frame", batch.frame},
                               {"submission", batch.submission},
                               {"can_draw", batch.can_draw}},
                              to_text(work))
                         .data);
}

}  // namespace shaderlens::layer
