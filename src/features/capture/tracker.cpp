#include "features/capture/tracker.hpp"

#include <fmt/format.h>

#include "features/capture/format.hpp"
#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

using recording::StepKind;

constexpr size_t most_bindings = 64;

struct ActionForm {
  std::string_view command;
  ReplayAction action;
  /// Its arguments, in the order of ReplayStep::numbers. None if it is indirect.
  std::vector<const char*> numbers;
};

const ActionForm* form_of_action(std::string_view command) {
  using enum ReplayAction;
  static const std::vector<ActionForm> forms = {
      {"vkCmdDispatch", Dispatch, {"groupCountX", "groupCountY", "groupCountZ"}},
      {"vkCmdDispatchBase", Dispatch, {"groupCountX", "groupCountY", "groupCountZ"}},
      {"vkCmdDispatchIndirect", Dispatch},
      {"vkCmdDraw", Draw, {"vertexCount", "instanceCount", "firstVertex", "firstInstance"}},
      {"vkCmdDrawIndirect", Draw},
      {"vkCmdDrawIndirectCount", Draw},
      {"vkCmdDrawIndexed",
       DrawIndexed,
       {"indexCount", "instanceCount", "firstIndex", "vertexOffset", "firstInstance"}},
      {"vkCmdDrawIndexedIndirect", DrawIndexed},
      {"vkCmdDrawIndexedIndirectCount", DrawIndexed},
      {"vkCmdDrawMeshTasksEXT", DrawMeshes, {"groupCountX", "groupCountY", "groupCountZ"}},
      {"vkCmdDrawMeshTasksIndirectEXT", DrawMeshes},
      {"vkCmdDrawMeshTasksIndirectCountEXT", DrawMeshes}};
  const auto found = std::ranges::find(forms, command, &ActionForm::command);
  return found == forms.end() ? nullptr : &*found;
}

void add_arguments(const ActionForm& form, const Tree& arguments, SegmentBuilder& builder,
                   ReplayStep& step) {
  step.action = form.action;
  for (size_t index = 0; index < form.numbers.size(); ++index) {
    step.numbers.at(index) = static_cast<uint32_t>(whole(arguments, form.numbers[index]));
  }
  if (flag(arguments, "baseGroupX") || flag(arguments, "baseGroupY") ||
      flag(arguments, "baseGroupZ")) {
    builder.problem = "its first workgroup is not at 0";
  }
  if (!form.numbers.empty()) {
    return;
  }
  step.draws = form.action == ReplayAction::Dispatch
                   ? 1
                   : word(arguments, "drawCount") + word(arguments, "maxDrawCount");
  step.stride = word(arguments, "stride");
  step.arguments =
      builder.range(whole(arguments, "buffer"), whole(arguments, "offset"),
                    (uint64_t{std::max(step.draws, 1U) - 1} * step.stride) + sizeof(step.numbers));
  step.count = builder.range(whole(arguments, "countBuffer"), whole(arguments, "countBufferOffset"),
                             sizeof(uint32_t));
  if (step.arguments.resource == no_index) {
    builder.problem = "the capture lacks the buffer of its arguments";
  }
}

/// The newer forms of a command have all their arguments in one structure.
const Tree& unwrapped(const Tree& arguments) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it gets no temporaries.
  return arguments.size() == 1 && arguments.front().is_object() ? arguments.front() : arguments;
}

}  // namespace

void Tracker::take(const TrackedCall& call) {
  std::string_view command = call.command;
  command.remove_suffix(command.ends_with("KHR") ? 3 : 0);
  const StepKind kind = recording::kind_of_command(command);
  if (kind == StepKind::Dispatch) {
    SegmentBuilder builder(objects_);
    add_action(command, call, builder);
    listener_.on_segment(std::move(builder.segment), call.line, call.line);
  } else if (kind == StepKind::Draw && builder_) {
    add_action(command, call, *builder_);
  } else if (kind == StepKind::PassBegin || kind == StepKind::PassEnd ||
             command.starts_with("vkCmdNextSubpass") || command == "vkCmdClearAttachments") {
    follow_pass(command, call);
  } else if (kind == StepKind::Transfer || kind == StepKind::Rays ||
             command == "vkCmdCopyQueryPoolResults") {
    follow_writes(unwrapped(call.arguments));
  } else {
    follow_bindings(command, call.arguments);
    follow_problems(command);
  }
}

void Tracker::follow_pass(std::string_view command, const TrackedCall& call) {
  if (command.starts_with("vkCmdBeginRender")) {
    const bool is_dynamic = command == "vkCmdBeginRendering";
    const Tree& begin = member(call.arguments, is_dynamic ? "pRenderingInfo" : "pRenderPassBegin");
    const uint32_t flags = is_dynamic ? word(begin, "flags") : 0;
    suspends_ = (flags & VK_RENDERING_SUSPENDING_BIT) != 0;
    if (!pass_ || (flags & VK_RENDERING_RESUMING_BIT) == 0) {
      pass_.emplace(begin, objects_, builder_.emplace(objects_));
      first_line_ = call.line;
    }
  } else if (pass_ && builder_ && command == "vkCmdClearAttachments") {
    pass_->clear(call.arguments);
  } else if (pass_ && builder_ && !suspends_) {
    pass_->end_subpass();
    if (command.starts_with("vkCmdEnd")) {
      Segment segment = std::move(builder_->segment);
      pass_.reset();
      builder_.reset();
      listener_.on_segment(std::move(segment), first_line_, call.line);
    }
  }
}

void Tracker::follow_bindings(std::string_view command, const Tree& arguments) {
  const Tree& own = unwrapped(arguments);
  if (command.starts_with("vkCmdBindDescriptorSets") || command.starts_with("vkCmdPush")) {
    const bool has_point = own.contains("pipelineBindPoint");
    const uint32_t stages = word(own, "stageFlags");
    const std::array is_for = {
        (stages & (VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT |
                   VK_SHADER_STAGE_MESH_BIT_EXT)) != 0,
        (stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0};
    for (size_t index = 0; index < state_.points.size(); ++index) {
      BindPoint& point = state_.points.at(index);
      if (has_point ? whole(own, "pipelineBindPoint") != index : !is_for.at(index)) {
        continue;
      }
      if (command.starts_with("vkCmdBind")) {
        bind_sets(own, point);
      } else if (command.starts_with("vkCmdPushDescriptorSet")) {
        push_descriptors(own, point);
      } else {
        write_bytes(point.push_constants, word(own, "offset"), bytes_in(own, "pValues"));
      }
    }
  } else if (command.starts_with("vkCmdBindIndexBuffer")) {
    state_.indices = {whole(own, "buffer"), whole(own, "offset"),
                      own.contains("size") ? whole(own, "size") : VK_WHOLE_SIZE};
    state_.index_type = choice<VkIndexType>(own, "indexType");
  } else if (command.starts_with("vkCmdBindVertexBuffers")) {
    bind_vertices(own);
  } else if (command.starts_with("vkCmdSet") && !command.starts_with("vkCmdSetEvent")) {
    set_state(command, arguments);
  }
}

void Tracker::follow_problems(std::string_view command) {
  constexpr auto problems = std::to_array<std::pair<std::string_view, const char*>>(
      {{"vkCmdBeginConditionalRendering", "it is rendered conditionally"},
       {"vkCmdBeginTransformFeedback", "it has transform feedback"},
       {"vkCmdBindDescriptorBuffers",
        "it takes its resources from descriptor buffers, which are not kept"},
       {"vkCmdSetRenderingAttachmentLocations", "it draws to attachments at other locations"},
       {"vkCmdSetRenderingInputAttachmentIndices",
        "it reads the attachments of dynamic rendering"}});
  for (const auto& [start, problem] : problems) {
    if (command.starts_with(start)) {
      state_.problems[std::string(command)] = problem;
    }
  }
  if (constexpr std::string_view end = "vkCmdEnd"; command.starts_with(end)) {
    state_.problems.erase(fmt::format("vkCmdBegin{}", command.substr(end.size())));
  }
  if (command.starts_with("vkCmdEndTransformFeedback")) {
    listener_.on_write("buffer", 0);
  }
}

void Tracker::bind_sets(const Tree& arguments, BindPoint& point) {
  uint32_t number = word(arguments, "firstSet");
  std::span<const Tree> offsets = elements(arguments, "pDynamicOffsets");
  for (const Tree& id : elements(arguments, "pDescriptorSets")) {
    BoundSet& bound = point.sets[number++] = {};
    if (const auto found = objects_.sets.find(whole(id)); found != objects_.sets.end()) {
      bound.set = found->second;
      for (; !offsets.empty() && bound.dynamic_offsets.size() < bound.set->layout->dynamic_offsets;
           offsets = offsets.subspan(1)) {
        bound.dynamic_offsets.push_back(static_cast<uint32_t>(whole(offsets.front())));
      }
    }
  }
}

/// What was pushed before stays, as long as the layout does.
void Tracker::push_descriptors(const Tree& arguments, BindPoint& point) {
  const uint32_t number = word(arguments, "set");
  const std::span<const Tree> layouts =
      elements(objects_.lasting(ObjectKind::Layout, whole(arguments, "layout")), "pSetLayouts");
  const std::shared_ptr<DescriptorSet> set =
      objects_.make_set(number < layouts.size() ? whole(layouts[number]) : 0);
  BoundSet& bound = point.sets[number];
  if (bound.set && bound.set->layout == set->layout) {
    *set = *bound.set;
  }
  for (const Tree& write : elements(arguments, "pDescriptorWrites")) {
    set->write(write);
  }
  bound = {set};
}

void Tracker::bind_vertices(const Tree& arguments) {
  const std::span<const Tree> buffers = elements(arguments, "pBuffers");
  const uint32_t first = word(arguments, "firstBinding");
  check_limit(first + buffers.size(), most_bindings, "vertex buffers");
  for (uint32_t index = 0; index < buffers.size(); ++index) {
    const auto at = [&](const char* name, uint64_t otherwise) {
      const std::span<const Tree> list = elements(arguments, name);
      return index < list.size() ? whole(list[index]) : otherwise;
    };
    state_.vertex_buffers[first + index] = {whole(buffers[index]), at("pOffsets", 0),
                                            at("pSizes", VK_WHOLE_SIZE)};
  }
  if (!elements(arguments, "pStrides").empty()) {
    set_state("vkCmdBindVertexBuffers2", {{"firstBinding", first},
                                          {"bindingCount", buffers.size()},
                                          {"pStrides", member(arguments, "pStrides")}});
  }
}

/// A call takes the place of an earlier one for the same faces, attachments or the like.
void Tracker::set_state(std::string_view command, const Tree& arguments) {
  Tree& calls = state_.drawn[std::string(command)];
  calls = calls.is_null() ? Tree::array() : std::move(calls);
  std::erase_if(calls.get_ref<Tree::array_t&>(), [&](const Tree& earlier) {
    return std::ranges::all_of(
        std::array{"faceMask", "firstViewport", "viewportCount", "firstScissor", "scissorCount",
                   "firstAttachment", "attachmentCount", "firstBinding", "bindingCount"},
        [&](const char* name) { return member(earlier, name) == member(arguments, name); });
  });
  calls.push_back(arguments);
  if (calls.size() > most_bindings) {
    calls.erase(size_t{0});
  }
}

void Tracker::follow_writes(const Tree& arguments) const {
  if (const uint64_t image = whole(arguments, "dstImage") | whole(arguments, "image"); image != 0) {
    listener_.on_write("image", image);
  } else {
    listener_.on_write("buffer", whole(arguments, "dstBuffer"));
  }
}

void Tracker::add_bindings(const PipelineUses& uses, const BindPoint& point,
                           SegmentBuilder& builder, ReplayStep& step) {
  for (const auto& [place, use] : uses.bindings) {
    const auto bound = point.sets.find(place.first);
    const uint32_t table = bound == point.sets.end() || !bound->second.set
                               ? no_index
                               : builder.table(bound->second, place.second, use.count);
    if (table == no_index) {
      builder.problem = fmt::format("the capture lacks its descriptor set {}", place.first);
      return;
    }
    step.bindings.push_back({place.first, place.second, table, use.is_written});
  }
  step.push_constants = point.push_constants;
  step.reads_addresses = uses.reads_addresses;
  step.writes_addresses = uses.writes_addresses;
  if (uses.reads_addresses) {
    builder.add_addresses();
  }
}

void Tracker::add_geometry(SegmentBuilder& builder, ReplayStep& step) {
  for (const auto& [binding, own] : state_.vertex_buffers) {
    step.vertex_buffers.resize(binding + 1);
    step.vertex_buffers.back() = builder.range(own.buffer, own.offset, own.size);
  }
  if (step.action != ReplayAction::DrawIndexed) {
    return;
  }
  step.index_type = state_.index_type;
  const uint64_t bytes = step.index_type == VK_INDEX_TYPE_UINT8 ? 1 : 2U << (step.index_type & 1U);
  const uint64_t read = step.arguments.resource == no_index
                            ? (uint64_t{step.numbers[0]} + step.numbers[2]) * bytes
                            : VK_WHOLE_SIZE;
  step.indices = builder.range(state_.indices.buffer, state_.indices.offset,
                               std::min(state_.indices.size, read));
}

void Tracker::add_action(std::string_view command, const TrackedCall& call,
                         SegmentBuilder& builder) {
  const bool is_draw = builder_ && &builder == &*builder_;
  const PipelineUses& uses = objects_.uses_of(call.pipeline);
  ReplayStep step;
  Tree drawn = is_draw ? state_.drawn : Tree::object();
  if (const ActionForm* form = form_of_action(command)) {
    add_arguments(*form, call.arguments, builder, step);
  } else {
    builder.problem = fmt::format("{} cannot be replayed", command);
  }
  add_bindings(uses, state_.points.at(is_draw ? 0 : 1), builder, step);
  if (is_draw && pass_) {
    step.targets = pass_->targets();
    add_geometry(builder, step);
    Tree& rendering = drawn["rendering"] = {
        {"sType", VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO},
        {"viewMask", step.targets.view_mask},
        {"depthAttachmentFormat", builder.segment.replay.format_of(step.targets.depth)}};
    for (const uint32_t view : step.targets.colours) {
      rendering["pColorAttachmentFormats"].push_back(builder.segment.replay.format_of(view));
    }
  }
  for (const std::string& problem :
       {uses.problem, state_.problems.empty() ? "" : state_.problems.begin()->second,
        is_draw && pass_ ? pass_->problem() : ""}) {
    builder.problem = problem.empty() ? builder.problem : problem;
  }
  if (!builder.problem.empty()) {
    builder.segment.is_whole = false;
    builder.segment.has_unknown_writes = true;
  }
  builder.add_step(std::move(step), {call.place, call.pipeline}, drawn);
}

}  // namespace shaderlens::capture
