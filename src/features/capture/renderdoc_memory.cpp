#include "features/capture/renderdoc_memory.hpp"

#include <bit>
#include <ranges>

#include "model/formats.hpp"
#include "model/packing.hpp"

namespace shaderlens::capture {
namespace {

constexpr const char* written_in_frame =
    "the frame writes it earlier, and the file has only what it held when the frame began";
constexpr const char* not_in_file = "the file has no contents for it";

/// RenderDoc stores each layer with all its levels, and a level's stencil after its depth. Gives
/// the offset of each part, and the size of all.
std::pair<std::map<decltype(ReplayPart().place()), uint64_t>, uint64_t> lay_out_image(
    const ReplayResource& image) {
  const FormatInfo format = describe_format(image.format);
  const uint64_t alignment =
      format.is_compressed() ? Texture{image.format}.bytes_at(0) : sizeof(uint32_t);
  std::map<decltype(ReplayPart().place()), uint64_t> offsets;
  uint64_t end = 0;
  for (uint32_t layer = 0; layer < image.layers; ++layer) {
    for (uint32_t level = 0; level < image.levels; ++level) {
      for (VkImageAspectFlags aspects = aspects_of(image.format); aspects != 0;
           aspects &= aspects - 1) {
        const ReplayPart part = image_part(image, aspects & ~(aspects - 1), level, layer);
        end = (offsets[part.place()] = (end + alignment - 1) / alignment * alignment) + part.size;
      }
    }
  }
  return {offsets, end};
}

}  // namespace

void RenderDocMemory::write(const MemoryRange& range, Node bytes) {
  writes_[range.memory].push_back({range, bytes});
}

void RenderDocMemory::fill(const MemoryRange& range, uint32_t word) {
  writes_[range.memory].push_back({.range = range, .word = word});
}

void RenderDocMemory::spoil(const MemoryRange& range) {
  writes_[range.memory].push_back({range});
}

/// Copies of copies are not followed, since reading those could take without end.
void RenderDocMemory::copy(const MemoryRange& from, const MemoryRange& to) {
  const std::vector<Write>& earlier = writes_[from.memory];
  if (!what_is_missing(from).empty() || std::ranges::any_of(earlier, [&](const Write& each) {
        return each.source && each.range.meets(from);
      })) {
    spoil(to);
    return;
  }
  const Write own{.range = to, .source = std::pair(from, earlier.size())};
  writes_[to.memory].push_back(own);
}

void RenderDocMemory::spoil_image(uint64_t id, const std::optional<ReplayPart>& part) {
  spoilt_.emplace(id, part ? std::optional(part->place()) : std::nullopt);
}

std::string RenderDocMemory::what_is_missing(const MemoryRange& range) const {
  const auto found = writes_.find(range.memory);
  bool is_held = false;
  for (const Write& each :
       (found == writes_.end() ? std::span<const Write>() : found->second) | std::views::reverse) {
    if (!each.range.meets(range)) {
      continue;
    }
    if (!each.is_known()) {
      return written_in_frame;
    }
    is_held = true;
    if (each.range.offset <= range.offset &&
        each.range.offset + each.range.size >= range.offset + range.size) {
      break;
    }
  }
  return is_held ? "" : not_in_file;
}

const std::string& RenderDocMemory::unzipped(Node bytes) {
  constexpr size_t most_kept = 8;
  const auto found = std::ranges::find(unzipped_, bytes, &std::pair<Node, std::string>::first);
  if (found != unzipped_.end()) {
    return found->second;
  }
  if (unzipped_.size() == most_kept) {
    unzipped_.pop_front();
  }
  return unzipped_.emplace_back(bytes, data_.buffer(bytes, most_replayed_bytes)).second;
}

// NOLINTNEXTLINE(misc-no-recursion): the source of a copy holds no copy.
std::string RenderDocMemory::read(const MemoryRange& range, size_t writes) {
  std::string bytes(range.size, '\0');
  for (const Write& each : std::span(writes_[range.memory]).first(writes)) {
    if (!each.range.meets(range)) {
      continue;
    }
    const uint64_t first = std::max(range.offset, each.range.offset);
    const uint64_t size =
        std::min(range.offset + range.size, each.range.offset + each.range.size) - first;
    const uint64_t within = first - each.range.offset;
    const std::span to = std::span(bytes).subspan(first - range.offset, size);
    if (each.source) {
      const auto& [from, count] = *each.source;
      read({from.memory, from.offset + within, size}, count).copy(to.data(), size);
    } else if (each.word) {
      const auto word = std::bit_cast<std::array<char, 4>>(*each.word);
      for (uint64_t at = 0; at < size; ++at) {
        to[at] = word.at((within + at) % 4);
      }
    } else if (each.is_known()) {
      const std::string& held = unzipped(each.bytes);
      held.copy(to.data(), size, std::min<uint64_t>(within, held.size()));
    }
  }
  return bytes;
}

void RenderDocMemory::give_pages(const MemoryRange& whole, ReplayResource& buffer) {
  for (ReplayPart& page : buffer.before) {
    page.contents = readers_.size();
    readers_.emplace_back([this,
                           range = MemoryRange{whole.memory, whole.offset + page.offset, page.size},
                           writes = writes_[whole.memory].size()] { return read(range, writes); });
  }
}

void RenderDocMemory::give_parts(ReplayResource& image) {
  if (image.before.empty()) {
    return;
  }
  const auto [offsets, size] = lay_out_image(image);
  const Node bytes = images_[image.id];
  const bool is_held = image.samples == 1 && bytes.attribute("byteLength").as_ullong() >= size;
  if (spoilt_.contains({image.id, std::nullopt}) ||
      std::ranges::any_of(image.before, [&](const ReplayPart& part) {
        return spoilt_.contains({image.id, part.place()});
      })) {
    image.missing = is_held ? written_in_frame
                            : "the frame writes it earlier, and the file has no contents for it";
  } else if (!is_held) {
    image.missing =
        image.samples > 1 ? "it is multisampled, and no copy writes samples" : not_in_file;
  }
  if (!is_held) {
    image.before.clear();
  }
  for (ReplayPart& part : image.before) {
    part.contents = readers_.size();
    readers_.emplace_back([this, bytes, offset = offsets.at(part.place()), length = part.size] {
      const std::string& held = unzipped(bytes);
      return held.substr(std::min<uint64_t>(offset, held.size()), length);
    });
  }
}

std::string RenderDocMemory::packed(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  return pack(readers_.at(number)());
}

}  // namespace shaderlens::capture
