#include "model/replay.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "model/formats.hpp"
#include "model/packing.hpp"

namespace shaderlens {
namespace {

/// Each costs every access by address a comparison.
constexpr size_t wanted_address_ranges = 4;
constexpr uint64_t address_alignment = 4096;
constexpr uint64_t most_address_gaps = uint64_t{256} << 20;

void add_table(const std::vector<ReplaySlot>& table, ReplayUse::Role role,
               std::vector<ReplayUse>& uses) {
  for (const ReplaySlot& slot : table) {
    uses.push_back({role, slot.view, slot.range});
  }
}

}  // namespace

std::string Replay::bytes_of(const ReplayPart& part) const {
  return unpack(packed(part.contents), part.size);
}

std::string Replay::bytes_of(const BufferRange& range) const {
  const ReplayResource& buffer = resources.at(range.resource);
  std::string bytes(buffer.bytes.begin(), buffer.bytes.end());
  bytes.erase(0, range.offset).resize(range.size);
  for (const ReplayPart& page : buffer.before) {
    const uint64_t first = std::max(page.offset, range.offset);
    const uint64_t end = std::min(page.offset + page.size, range.offset + range.size);
    if (first < end) {
      bytes_of(page).copy(&bytes[first - range.offset], end - first, first - page.offset);
    }
  }
  return bytes;
}

void Replay::set_bytes(ReplayPart& part, std::string_view bytes) {
  /// The contents that were set, in front of those that it came with.
  struct Overlay {
    std::map<uint64_t, std::shared_ptr<const std::string>> own;
    std::function<std::string(uint64_t)> others;

    std::string operator()(uint64_t contents) const {
      const auto found = own.find(contents);
      return found == own.end() ? others(contents) : *found->second;
    }
  };
  auto* overlay = packed.target<Overlay>();
  if (overlay == nullptr) {
    packed = Overlay{.others = packed};
    overlay = packed.target<Overlay>();
  }
  part.size = bytes.size();
  part.contents = contents_number(bytes);
  overlay->own[part.contents] = std::make_shared<const std::string>(pack(bytes));
}

VkFormat Replay::format_of(uint32_t view) const {
  return view == no_index ? VK_FORMAT_UNDEFINED : views.at(view).format;
}

std::vector<ReplayUse> uses_of(const Replay& replay, const ReplayStep& step, SeenTables& seen) {
  using enum ReplayUse::Role;
  std::vector<ReplayUse> uses;
  const auto is_new = [&](uint32_t table, bool is_written) {
    const auto [entry, is_first] = seen.try_emplace(table, is_written);
    return is_first || (is_written && !std::exchange(entry->second, true));
  };
  for (const ReplayBinding& binding : step.bindings) {
    if (is_new(binding.table, binding.is_written)) {
      add_table(replay.tables.at(binding.table), binding.is_written ? Written : Read, uses);
    }
  }
  if (step.reads_addresses && is_new(no_index, step.writes_addresses)) {
    for (uint32_t index = 0; index < replay.resources.size(); ++index) {
      if (const ReplayResource& buffer = replay.resources[index]; buffer.address != 0) {
        uses.push_back({step.writes_addresses ? Written : Read, no_index, {index, 0, buffer.size}});
      }
    }
  }
  for (const BufferRange& range : step.vertex_buffers) {
    uses.push_back({.range = range});
  }
  for (const BufferRange& range : {step.indices, step.arguments, step.count}) {
    uses.push_back({.range = range});
  }
  for (const std::vector<uint32_t>& views :
       {step.targets.colours, step.targets.inputs, {step.targets.depth}}) {
    for (const uint32_t view : views) {
      uses.push_back({Attachment, view});
    }
  }
  std::erase_if(uses, [](const ReplayUse& use) {
    return use.view == no_index && use.range.resource == no_index;
  });
  return uses;
}

std::vector<ReplayUse> all_uses(const Replay& replay) {
  SeenTables seen;
  std::vector<ReplayUse> uses = uses_of(replay, replay.event, seen);
  for (const ReplayStep& step : replay.earlier) {
    std::ranges::copy(uses_of(replay, step, seen), std::back_inserter(uses));
  }
  return uses;
}

uint32_t resource_of(const Replay& replay, const ReplayUse& use) {
  return use.view == no_index ? use.range.resource : replay.views.at(use.view).resource;
}

ReplayPart image_part(const ReplayResource& image, VkImageAspectFlags aspect, uint32_t level,
                      uint32_t layer) {
  const Texture one{aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? VK_FORMAT_R8_UINT : image.format,
                    image.extent};
  return {.aspect = aspect, .level = level, .layer = layer, .size = one.bytes_at(level)};
}

std::vector<ReplayPart> parts_of(const Replay& replay, const ReplayUse& use) {
  const ReplayResource& resource = replay.resources.at(resource_of(replay, use));
  std::vector<ReplayPart> parts;
  if (use.view == no_index) {
    for (uint64_t offset = use.range.offset / page_bytes * page_bytes;
         resource.bytes.empty() && offset < use.range.offset + use.range.size;
         offset += page_bytes) {
      parts.push_back({.offset = offset, .size = std::min(page_bytes, resource.size - offset)});
    }
    return parts;
  }
  const VkImageSubresourceRange& range = replay.views[use.view].range;
  // An attachment has all its aspects, whatever its view says. The layers of a volume's view are
  // its slices.
  const VkImageAspectFlags aspects =
      aspects_of(resource.format) &
      (use.role == ReplayUse::Role::Attachment ? ~0U : range.aspectMask);
  const bool is_volume = resource.type == VK_IMAGE_TYPE_3D;
  for (VkImageAspectFlags aspect = 1; aspect <= aspects; aspect <<= 1U) {
    for (uint32_t level = 0; (aspects & aspect) != 0 && level < range.levelCount; ++level) {
      for (uint32_t layer = 0; layer < (is_volume ? 1 : range.layerCount); ++layer) {
        parts.push_back(image_part(resource, aspect, range.baseMipLevel + level,
                                   is_volume ? 0 : range.baseArrayLayer + layer));
      }
    }
  }
  return parts;
}

ReplayPart picture_part(const Replay& replay, uint32_t view, uint32_t layer) {
  const ReplayView& own = replay.views.at(view);
  const ReplayResource& image = replay.resources.at(own.resource);
  return image_part(image, aspects_of(image.format) & ~VkFlags{VK_IMAGE_ASPECT_STENCIL_BIT},
                    own.range.baseMipLevel,
                    image.type == VK_IMAGE_TYPE_3D ? 0 : own.range.baseArrayLayer + layer);
}

std::optional<Texture> picture_of(const Replay& replay, uint32_t view, uint32_t layer,
                                  std::vector<ReplayPart> ReplayResource::* side) {
  const ReplayResource& image = replay.resources.at(replay.views.at(view).resource);
  const ReplayPart wanted = picture_part(replay, view, layer);
  const auto found = std::ranges::find(image.*side, wanted.place(), &ReplayPart::place);
  if (found == (image.*side).end()) {
    return std::nullopt;
  }
  return Texture{
      image.format, image.shape().extent_at(wanted.level), 1, false, {replay.bytes_of(*found)}};
}

VkImageAspectFlags aspects_of(VkFormat format) {
  const FormatInfo info = describe_format(format);
  if (!info.is_depth()) {
    return VK_IMAGE_ASPECT_COLOR_BIT;
  }
  return VK_IMAGE_ASPECT_DEPTH_BIT |
         (info.has("S8_UINT") ? VkFlags{VK_IMAGE_ASPECT_STENCIL_BIT} : 0);
}

void drop_unused(Replay& replay) {
  std::set<uint32_t> resources;
  std::set<uint32_t> jobs;
  SeenTables tables;
  const auto add = [&](const ReplayStep& step) {
    jobs.insert(step.job);
    for (const ReplayUse& use : uses_of(replay, step, tables)) {
      resources.insert(resource_of(replay, use));
    }
  };
  add(replay.event);
  std::ranges::for_each(replay.earlier, add);
  const auto keep = [](auto& items, const auto& used) {
    for (uint32_t index = 0; index < items.size(); ++index) {
      if (!used.contains(index)) {
        items[index] = {};
      }
    }
  };
  keep(replay.resources, resources);
  keep(replay.tables, tables);
  keep(replay.jobs, jobs);
}

std::vector<AddressRange> lay_out_addresses(const Replay& replay, uint64_t margin) {
  std::vector<AddressRange> buffers;
  for (const ReplayResource& buffer : replay.resources) {
    if (buffer.address != 0) {
      const uint64_t before = buffer.address % address_alignment;
      buffers.push_back({buffer.address - before, before + buffer.size});
    }
  }
  std::ranges::sort(buffers, {}, &AddressRange::first);
  std::vector<AddressRange> ranges;
  // Ever wider gaps are closed, for as long as that takes little room.
  for (uint64_t widest = address_alignment;
       widest == address_alignment || ranges.size() > wanted_address_ranges; widest *= 2) {
    std::vector<AddressRange> joined;
    uint64_t closed = 0;
    for (const AddressRange& buffer : buffers) {
      const uint64_t end = joined.empty() ? 0 : joined.back().first + joined.back().size;
      if (joined.empty() || buffer.first > end + widest) {
        joined.push_back(buffer);
      } else {
        closed += std::max(buffer.first, end) - end;
        joined.back().size = std::max(end, buffer.first + buffer.size) - joined.back().first;
      }
    }
    if (!ranges.empty() && (closed > most_address_gaps || widest > most_address_gaps)) {
      break;
    }
    ranges = std::move(joined);
  }
  for (AddressRange& range : ranges) {
    range.offset = margin;
    margin += ((range.size / address_alignment) + 1) * address_alignment;
  }
  return ranges;
}

}  // namespace shaderlens
