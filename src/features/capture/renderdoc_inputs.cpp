#include "features/capture/renderdoc_inputs.hpp"

#include "features/capture/limits.hpp"
#include "features/capture/renderdoc_memory.hpp"
#include "features/capture/tracker.hpp"

namespace shaderlens::capture {
namespace {

/// One slot of a set's first contents as a write. Newer versions store only what its type has.
Tree write_of_slot(const Tree& slot, const BindingLayout& binding) {
  const uint32_t type = slot.contains("type") ? word(slot, "type") : uint32_t{binding.type};
  const uint64_t resource = whole(slot, "resource");
  Tree write = {{"descriptorType", type}};
  if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
      type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
    write["pTexelBufferView"].push_back(resource | whole(slot, "texelBufferView"));
  } else if (type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
             type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC) {
    write["pBufferInfo"].push_back(slot.contains("bufferInfo")
                                       ? member(slot, "bufferInfo")
                                       : Tree{{"buffer", resource},
                                              {"offset", whole(slot, "offset")},
                                              {"range", whole(slot, "range")}});
  } else if (type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
    write["pImageInfo"].push_back(
        slot.contains("imageInfo")
            ? member(slot, "imageInfo")
            : Tree{{"imageView", resource}, {"sampler", whole(slot, "sampler")}});
  }
  return write;
}

class RenderDocInputs {
 public:
  RenderDocInputs(std::vector<RunChunk> history, StructuredData& data,
                  const CaptureContents& contents)
      : history_(std::move(history)), data_(data), objects_(contents), memory_(data) {}

  std::shared_ptr<const Segment> segment_at(uint64_t place) {
    const std::scoped_lock lock(mutex_);
    try {
      follow(std::exchange(history_, {}));
    } catch (const Error& error) {
      failure_ = error.what();
    }
    if (const auto found = segments_.find(place); found != segments_.end()) {
      return found->second;
    }
    if (!failure_.empty()) {
      throw Error(Status::InputFailed, failure_);
    }
    return nullptr;
  }

 private:
  void follow(const std::vector<RunChunk>& history) {
    Tracker tracker(objects_, {[&](Segment segment, size_t, size_t) { keep(std::move(segment)); },
                               [&](const std::string& kind, uint64_t id) { spoil(kind, id); }});
    for (const auto& [chunk, place, pipeline] : history) {
      const std::string_view call = chunk.attribute("name").value();
      if (chunk.empty()) {
        tracker.start_buffer();
      } else if (!call.starts_with("vkCmd")) {
        take_creation(call, chunk);
        take_update(call, chunk);
      } else if (Tree arguments = Converter(data_).arguments_of(chunk);
                 !take_transfer(call, chunk, arguments)) {
        if (const Tree& own =
                objects_.find("template", whole(arguments, "descriptorUpdateTemplate"));
            !own.is_null()) {
          arguments["pipelineBindPoint"] = whole(own, "pipelineBindPoint");
        }
        tracker.take({call, arguments, 0, place, pipeline});
      }
    }
  }

  void take_creation(std::string_view call, Node chunk) {
    static const std::map<std::string_view, std::pair<const char*, const char*>> kinds = {
        {"vkCreateBuffer", {"buffer", "Buffer"}},
        {"vkCreateBufferView", {"buffer_view", "View"}},
        {"vkCreateImage", {"image", "Image"}},
        {"vkCreateImageView", {"view", "View"}},
        {"vkCreateSampler", {"sampler", "Sampler"}},
        {"vkCreateFramebuffer", {"framebuffer", "Framebuffer"}},
        {"vkCreateDescriptorUpdateTemplate", {"template", "DescriptorUpdateTemplate"}},
        {"vkCreateSwapchainKHR", {"swapchain", "SwapChain"}}};
    if (const auto found = kinds.find(call); found != kinds.end()) {
      objects_.entry(found->second.first, number_in(chunk, found->second.second)) =
          Converter(data_).convert(field(chunk, "CreateInfo"));
    } else if (call == "vkGetSwapchainImagesKHR") {
      const Tree& chain = objects_.find("swapchain", number_in(chunk, "Swapchain"));
      const Tree& extent = member(chain, "imageExtent");
      objects_.entry("image", number_in(chunk, "SwapchainImage")) = {
          {"flags", VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT},
          {"imageType", VK_IMAGE_TYPE_2D},
          {"format", whole(chain, "imageFormat")},
          {"extent",
           {{"width", whole(extent, "width")}, {"height", whole(extent, "height")}, {"depth", 1}}},
          {"mipLevels", 1},
          {"arrayLayers", whole(chain, "imageArrayLayers")},
          {"samples", 1},
          {"usage", whole(chain, "imageUsage")}};
    } else if (call == "vkBindBufferMemory") {
      bind_memory(chunk);
    } else if (call.starts_with("vkBindBufferMemory2")) {
      for (const Node info : field(chunk, "pBindInfos")) {
        bind_memory(info);
      }
    } else if (call == "vkAllocateDescriptorSets") {
      objects_.sets[number_in(chunk, "DescriptorSet")] = objects_.make_set(
          field(field(chunk, "AllocateInfo"), "pSetLayouts").first_child().text().as_ullong());
    }
  }

  void bind_memory(Node info) {
    if (Tree& buffer = objects_.entry("buffer", number_in(info, "buffer")); buffer.is_object()) {
      buffer["memory"] = number_in(info, "memory");
      buffer["memoryOffset"] = number_in(info, "memoryOffset");
    }
  }

  void take_update(std::string_view call, Node chunk) {
    if (const Node bytes = field(chunk, "MapData"); !bytes.empty()) {
      const Node range = field(chunk, "MemRange");
      memory_.write({range.empty() ? number_in(chunk, "memory") : number_in(range, "memory"),
                     number_in(chunk, "MapOffset") + number_in(range, "offset"),
                     bytes.attribute("byteLength").as_ullong()},
                    bytes);
    } else if (call.ends_with("::Initial Contents")) {
      take_first_contents(number_in(chunk, "id"), chunk);
    } else if (call.starts_with("vkUpdateDescriptorSet")) {
      const Tree arguments = Converter(data_).arguments_of(chunk);
      for (const Tree& write : elements(arguments, "pDescriptorWrites")) {
        set_named(whole(write, "dstSet") | whole(arguments, "descriptorSet")).write(write);
      }
      for (const Tree& copy : elements(arguments, "pDescriptorCopies")) {
        set_named(whole(copy, "dstSet")).copy(set_named(whole(copy, "srcSet")), copy);
      }
    }
  }

  /// The file leaves out the sets that the frame does not use.
  DescriptorSet& set_named(uint64_t id) {
    std::shared_ptr<DescriptorSet>& set = objects_.sets[id];
    set = set ? set : objects_.make_set(0);
    return *set;
  }

  void take_first_contents(uint64_t id, Node chunk) {
    const Node bytes = field(chunk, "Contents");
    if (const Node slots = field(chunk, "Bindings"); !slots.empty()) {
      take_first_descriptors(slots.first_child(), field(chunk, "InlineData"), set_named(id));
    } else if (!objects_.find("image", id).is_null()) {
      memory_.set_image(id, bytes);
    } else if (!bytes.empty()) {
      memory_.write({id, 0, bytes.attribute("byteLength").as_ullong()}, bytes);
    }
  }

  /// The slots are those of all bindings in their order. An inline uniform block has one.
  void take_first_descriptors(Node slot, Node blocks, DescriptorSet& set) {
    for (const auto& [number, binding] : set.layout->bindings) {
      const bool is_block = binding.type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
      for (uint32_t element = 0; !slot.empty() && element < (is_block ? 1 : binding.count);
           ++element, slot = slot.next_sibling()) {
        const Tree described = Converter(data_).convert(slot);
        if (is_block) {
          const std::string all = data_.buffer(blocks, limits::entry_bytes);
          const std::string own = all.substr(
              std::min<uint64_t>(whole(described, "offset") + whole(described, "InlineDataOffset"),
                                 all.size()),
              binding.count);
          set.blocks[number].assign(own.begin(), own.end());
          continue;
        }
        Tree write = write_of_slot(described, binding);
        write.update({{"dstBinding", number}, {"dstArrayElement", element}});
        set.write(write);
      }
    }
  }

  [[nodiscard]] MemoryRange range_in(uint64_t buffer, uint64_t offset = 0,
                                     uint64_t size = VK_WHOLE_SIZE) const {
    const Tree& info = objects_.find("buffer", buffer);
    offset = std::min(offset, whole(info, "size"));
    return {whole(info, "memory"), whole(info, "memoryOffset") + offset,
            std::min(size, whole(info, "size") - offset)};
  }

  /// Whether it is one whose bytes follow from the file.
  bool take_transfer(std::string_view call, Node chunk, const Tree& arguments) {
    const Tree& own = arguments.contains("CopyInfo") ? member(arguments, "CopyInfo") : arguments;
    const auto destination = [&](const Tree& place, const char* size) {
      return range_in(whole(own, "dstBuffer"), whole(place, "dstOffset"), whole(place, size));
    };
    if (call == "vkCmdUpdateBuffer") {
      memory_.write(destination(own, "dataSize"), field(chunk, "Data"));
    } else if (call == "vkCmdFillBuffer") {
      memory_.fill(destination(own, "fillSize"), word(own, "data"));
    } else if (call.starts_with("vkCmdCopyBuffer") && !call.starts_with("vkCmdCopyBufferTo")) {
      for (const Tree& region : elements(own, "pRegions")) {
        const MemoryRange to = destination(region, "size");
        memory_.copy(range_in(whole(own, "srcBuffer"), whole(region, "srcOffset"), to.size), to);
      }
    } else {
      return false;
    }
    return true;
  }

  void spoil(const std::string& kind, uint64_t id) {
    if (id == 0) {
      has_unknown_writes_ = true;
    } else if (kind == "image") {
      memory_.spoil_image(id, std::nullopt);
    } else {
      memory_.spoil(range_in(id));
    }
  }

  void keep(Segment segment) {
    Replay& replay = segment.replay;
    check_replay(replay);
    list_needed_parts(segment);
    for (ReplayResource& resource : replay.resources) {
      resource.after.clear();
      if (resource.is_image()) {
        memory_.give_parts(resource);
      } else {
        memory_.give_pages(range_in(resource.id), resource);
      }
    }
    const std::vector<ReplayUse> uses = all_uses(replay);
    for (const ReplayUse& use : uses) {
      ReplayResource& resource = replay.resources[resource_of(replay, use)];
      if (!resource.is_image() && resource.bytes.empty() && resource.missing.empty()) {
        resource.missing =
            memory_.what_is_missing(range_in(resource.id, use.range.offset, use.range.size));
      }
    }
    if (has_unknown_writes_) {
      replay.caveats.emplace_back(
          "an earlier command of the frame writes buffers or images that the file does not name, "
          "so some inputs may be as the frame began");
    }
    has_unknown_writes_ |= segment.has_unknown_writes;
    for (const ReplayUse& use : uses) {
      if (use.role == ReplayUse::Role::Written && use.view == no_index) {
        memory_.spoil(
            range_in(replay.resources[use.range.resource].id, use.range.offset, use.range.size));
      }
    }
    for (const auto& [index, part] : written_parts(segment)) {
      if (replay.resources[index].is_image()) {
        memory_.spoil_image(replay.resources[index].id, part);
      }
    }
    replay.packed = [this](uint64_t number) { return memory_.packed(number); };
    const auto kept = std::make_shared<const Segment>(std::move(segment));
    for (const StepFacts& step : kept->facts) {
      segments_[step.place] = kept;
    }
  }

  std::vector<RunChunk> history_;
  StructuredData& data_;
  DeviceObjects objects_;
  RenderDocMemory memory_;
  std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<const Segment>> segments_;
  bool has_unknown_writes_ = false;
  /// Why the rest of the history could not be followed.
  std::string failure_;
};

}  // namespace

decltype(CaptureContents::segment_at) find_renderdoc_inputs(std::vector<RunChunk> history,
                                                            StructuredData& data,
                                                            const CaptureContents& contents) {
  return [inputs = std::make_shared<RenderDocInputs>(std::move(history), data, contents)](
             uint64_t place) { return inputs->segment_at(place); };
}

}  // namespace shaderlens::capture
