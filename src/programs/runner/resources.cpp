#include "programs/runner/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "model/formats.hpp"
#include "programs/worker/steps.hpp"

namespace shaderlens::runner {
namespace {

/// A source is at least this long if its buffer is, so that few copies fill the buffer.
constexpr uint64_t least_source_bytes = 1 << 20;

LoadedBuffer load_buffer(const Gpu& gpu, const BufferData& data, const Arena& arena,
                         const Buffer& own) {
  const std::string bytes = arena.relocated(data.bytes, data.addresses);
  const std::string_view period = std::string_view(bytes).substr(data.repeat_from);
  const uint64_t periods = period.empty() ? 0 : least_source_bytes / period.size();
  const uint64_t length =
      period.empty() ? own.size : std::min(own.size, bytes.size() + (periods * period.size()));
  LoadedBuffer buffer{own, create_buffer(gpu, length, 0)};
  std::string_view part = bytes;
  for (std::span rest = buffer.source.bytes; !rest.empty() && !part.empty(); part = period) {
    rest = rest.subspan(part.copy(rest.data(), rest.size()));
  }
  for (uint64_t done = 0; done < own.size; done += buffer.copies.back().size) {
    const uint64_t from = done == 0 ? 0 : data.repeat_from;
    buffer.copies.push_back({from, own.offset + done, std::min(length - from, own.size - done)});
  }
  return buffer;
}

uint64_t size_within(const BoundInput& input, uint64_t most) {
  if (input.buffer.size > most && !input.buffer.may_shrink) {
    throw Error(Cause::Unsupported,
                fmt::format("`{}` would have {} bytes, and the device allows {}", input.name,
                            input.buffer.size, most));
  }
  return std::min(input.buffer.size, most);
}

void check_texel_format(const Gpu& gpu, const BoundInput& input, VkFormatFeatureFlags feature) {
  VkFormatProperties properties{};
  VULKAN(gpu, vkGetPhysicalDeviceFormatProperties)(gpu.physical, input.format, &properties);
  if ((properties.bufferFeatures & feature) == 0) {
    throw Error(Cause::Unsupported, fmt::format("the device has no buffers like `{}`, of {}",
                                                input.name, describe_format(input.format).name));
  }
}

VkBufferView create_texel_view(const Gpu& gpu, const BoundInput& input, const Buffer& buffer) {
  const uint64_t texel = describe_format(input.format).bytes();
  const uint64_t count =
      std::min<uint64_t>(buffer.size / texel, gpu.properties.limits.maxTexelBufferElements);
  if (count == 0) {
    throw Error(Status::InputFailed, "the file for `" + input.name + "` is shorter than one texel");
  }
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer.handle,
                                    .format = input.format,
                                    .range = count * texel};
  VkBufferView view = VK_NULL_HANDLE;
  check(VULKAN(gpu, vkCreateBufferView)(gpu.device, &info, nullptr, &view),
        "making a texel buffer");
  return view;
}

Image attachment_like(const Scene& scene, VkFormat format, VkImageUsageFlags usage) {
  const PipelineState& state = scene.job.state;
  return {.format = format,
          .view_type = state.views == 0 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
          .extent = {scene.resolution[0], scene.resolution[1], 1},
          .layers = std::max(state.views, 1U),
          .samples = state.samples,
          .usage = usage};
}

}  // namespace

const Descriptor& descriptor_of(const Job& job, const BoundInput& input) {
  return *std::ranges::find_if(job.state.descriptors, [&](const Descriptor& descriptor) {
    return descriptor.set == input.set && descriptor.binding == input.binding;
  });
}

Resources::Resources(const OpenDevice& device, const Scene& scene)
    : device_(device), scene_(scene), arena_(device.gpu, scene), next_key_(count_of(scene.inputs)) {
  for (uint32_t index = 0; index < scene.inputs.size(); ++index) {
    const BoundInput& input = scene.inputs[index];
    if (scene.replay && (input.table != no_index || input.is_addressed())) {
      continue;
    }
    if (input.is_addressed()) {
      buffers_[index] = load_buffer(device.gpu, input.buffer, arena_, arena_.part(index));
      buffers_[index].is_written = !input.is_read_only;
    } else {
      add_input(index, descriptor_of(scene.job, input).type);
    }
  }
  for (const BufferData& data : scene.vertex_buffers) {
    LoadedBuffer& buffer = buffers_[next_key_++];
    buffer = load_buffer(device.gpu, data, arena_,
                         create_buffer(device.gpu, std::max<uint64_t>(data.size, 1),
                                       VK_BUFFER_USAGE_VERTEX_BUFFER_BIT));
    vertex_buffers_.push_back(buffer.own.handle);
  }
  if (scene.replay) {
    replayed_ = std::make_unique<Replayed>(device, scene, arena_);
  } else if (!scene.is_dispatch()) {
    add_attachments();
  }
}

void Resources::add_input(uint32_t index, VkDescriptorType type) {
  const Gpu& gpu = device_.gpu;
  const BoundInput& input = scene_.inputs[index];
  const auto add_buffer = [&](VkBufferUsageFlags usage, uint64_t most,
                              bool is_written) -> LoadedBuffer& {
    LoadedBuffer& buffer = buffers_[index] =
        load_buffer(gpu, input.buffer, arena_, create_buffer(gpu, size_within(input, most), usage));
    buffer.is_written = is_written;
    return buffer;
  };
  const VkPhysicalDeviceLimits& limits = gpu.properties.limits;
  const ImageData& data = input.image;
  const bool is_storage_image = type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
      type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) {
    add_buffer(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, limits.maxUniformBufferRange, false);
  } else if (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
             type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC) {
    add_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, limits.maxStorageBufferRange,
               !input.is_read_only);
  } else if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
             type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) {
    const bool is_storage = type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    check_texel_format(gpu, input,
                       is_storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                  : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT);
    LoadedBuffer& buffer = add_buffer(is_storage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                                                 : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
                                      input.buffer.size, is_storage);
    buffer.texels = create_texel_view(gpu, input, buffer.own);
  } else if (type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
    images_[index] =
        load_image(gpu,
                   attachment_like(scene_, scene_.job.state.subpass_inputs.at(input.attachment),
                                   VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT),
                   input);
  } else if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
    // A sampler alone may be bound to a combined descriptor, which still needs an image.
    const Image wanted{
        .format = input.format == VK_FORMAT_UNDEFINED ? VK_FORMAT_R8G8B8A8_UNORM : input.format,
        .view_type = data.view,
        .extent = {data.extent[0], data.extent[1], data.extent[2]},
        .layers = data.layers,
        .samples = data.samples,
        .usage = is_storage_image ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT};
    images_[index] = load_image(gpu, wanted, input);
  }
}

void Resources::add_attachments() {
  const PipelineState& state = scene_.job.state;
  const auto add = [&](VkFormat format, VkImageUsageFlags usage, VkImageLayout layout, float grey) {
    LoadedImage& image = images_[next_key_++];
    image = {
        .own = create_image(device_.gpu, attachment_like(scene_, format, usage), "a render target"),
        .layout = layout,
        .is_written = usage != VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
        .grey = grey};
    attachments_.push_back(image.own.view);
  };
  for (uint32_t location = 0; location < state.render_targets.size(); ++location) {
    if (const VkFormat format = state.render_targets[location]; format != VK_FORMAT_UNDEFINED) {
      locations_[next_key_] = location;
      add(format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, 0);
    }
  }
  for (uint32_t slot = 0; slot < state.subpass_inputs.size(); ++slot) {
    const auto bound = std::ranges::find_if(images_, [&](const auto& image) {
      return image.first < scene_.inputs.size() && scene_.inputs[image.first].attachment == slot &&
             image.second.own.usage == VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    });
    if (bound != images_.end()) {
      attachments_.push_back(bound->second.own.view);
    } else if (state.subpass_inputs[slot] != VK_FORMAT_UNDEFINED) {
      throw Error(Cause::Unsupported, "profile cannot fill an array of subpass inputs");
    }
  }
  if (state.depth_format != VK_FORMAT_UNDEFINED) {
    add(depth_format_for(device_.gpu, state.depth_format),
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
        VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, 1);
  }
}

void Resources::reset(VkCommandBuffer commands, bool all) {
  const Gpu& gpu = device_.gpu;
  if (all) {
    arena_.clear(gpu, commands);
  } else if (replayed_) {
    replayed_->restore(commands);
  }
  for (const auto& [key, buffer] : buffers_) {
    if (all || buffer.is_written) {
      VULKAN(gpu, vkCmdCopyBuffer)(commands, buffer.source.handle, buffer.own.handle,
                                   count_of(buffer.copies), buffer.copies.data());
    }
  }
  for (auto& [key, image] : images_) {
    if (all || image.is_written) {
      fill_image(gpu, commands, image, all);
    }
  }
}

const Buffer& Resources::landing(uint64_t size) {
  if (landing_.size < size) {
    landing_ = create_buffer(device_.gpu, size, 0);
  }
  return landing_;
}

std::string_view Resources::read(const Buffer& buffer) {
  const Buffer& to = landing(buffer.size);
  do_now(device_,
         [&](VkCommandBuffer commands) { copy_buffer(device_.gpu, commands, buffer, to); });
  return {to.bytes.data(), buffer.size};
}

std::string_view Resources::read(Image& image) {
  // Depths of 24 bits arrive in 32.
  const uint64_t size =
      image.layer_texels() * image.layers * std::bit_ceil(describe_format(image.format).bytes());
  const Buffer& to = landing(size);
  do_now(device_,
         [&](VkCommandBuffer commands) { download_image(device_.gpu, commands, image, to); });
  return {to.bytes.data(), size};
}

Image& Resources::resolved(Image& image) {
  if (image.samples == 1) {
    return image;
  }
  const auto [entry, is_new] = resolved_.try_emplace(image.handle);
  Image& single = entry->second;
  if (is_new) {
    single = create_image(device_.gpu, {image.format, image.view_type, image.extent, image.layers},
                          "a render target");
  }
  do_now(device_,
         [&](VkCommandBuffer commands) { resolve_image(device_.gpu, commands, image, single); });
  return single;
}

void Resources::add_replayed_outputs(bool with_buffers, std::vector<Written>& all) {
  const Replay& replay = *scene_.replay;
  const ReplayTargets& targets = replay.event.targets;
  for (uint32_t location = 0; location < targets.colours.size(); ++location) {
    if (const uint32_t view = targets.colours[location]; view != no_index) {
      all.push_back({Written::Kind::RenderTarget, location, replayed_->read(view)});
    }
  }
  if (targets.depth != no_index && scene_.job.state.samples == 1) {
    all.push_back({Written::Kind::Depth, 0, replayed_->read(targets.depth)});
  }
  for (uint32_t index = 0; index < scene_.inputs.size(); ++index) {
    const BoundInput& input = scene_.inputs[index];
    if (input.table == no_index || input.is_read_only) {
      continue;
    }
    const std::vector<ReplaySlot>& table = replay.tables[input.table];
    for (uint32_t at = 0; at < table.size(); ++at) {
      const ReplaySlot& slot = table[at];
      const uint32_t element = table.size() > 1 ? at : no_index;
      if (slot.view != no_index) {
        all.push_back({Written::Kind::Image, index, replayed_->read(slot.view), element});
      } else if (with_buffers && slot.range.resource != no_index) {
        all.push_back({Written::Kind::Buffer,
                       index,
                       {.format = slot.format, .levels = {replayed_->read(slot.range)}},
                       element});
      }
    }
  }
}

std::vector<Written> Resources::read_written(bool with_buffers) {
  std::vector<Written> all;
  if (replayed_) {
    add_replayed_outputs(with_buffers, all);
  }
  for (auto& [key, image] : images_) {
    Image& own = image.own;
    // No copy reads a multisampled depth buffer.
    if (!image.is_written || (own.samples > 1 && own.is_depth())) {
      continue;
    }
    Written written{Written::Kind::Image, key};
    if (key >= scene_.inputs.size()) {
      written = {own.is_depth() ? Written::Kind::Depth : Written::Kind::RenderTarget,
                 locations_[key]};
    }
    written.texture = {own.format,
                       {own.extent.width, own.extent.height, own.extent.depth},
                       own.layers,
                       own.is_cube(),
                       {std::string(read(resolved(own)))}};
    all.push_back(std::move(written));
  }
  std::ranges::stable_partition(
      all, [](const Written& each) { return each.kind == Written::Kind::RenderTarget; });
  for (const auto& [key, buffer] : buffers_) {
    if (with_buffers && buffer.is_written) {
      all.push_back({Written::Kind::Buffer,
                     key,
                     {.format = scene_.inputs[key].format, .levels = {contents_of(key)}}});
    }
  }
  return all;
}

uint64_t Resources::hash_outputs() {
  std::string hashes;
  for (const Written& written : read_written(true)) {
    hashes += std::to_string(std::hash<std::string>()(written.texture.levels.front()));
  }
  return std::hash<std::string>()(hashes);
}

std::string Resources::contents_of(uint32_t input) {
  if (const uint32_t table = scene_.inputs.at(input).table; table != no_index) {
    const BufferRange& range = scene_.replay->tables[table].front().range;
    return range.resource == no_index ? "" : replayed_->read(range);
  }
  return std::string(read(buffers_.at(input).own));
}

}  // namespace shaderlens::runner
