#include "model/replay_file.hpp"

#include <fmt/format.h>

#include <cstring>

#include "model/job_json.hpp"
#include "model/packing.hpp"

// These names are those of stored files.
// NOLINTBEGIN(misc-use-internal-linkage): the JSON library finds them by argument.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkComponentMapping, r, g, b, a)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkImageSubresourceRange, aspectMask, baseMipLevel, levelCount,
                                   baseArrayLayer, layerCount)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkOffset2D, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkExtent2D, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkRect2D, offset, extent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VkViewport, x, y, width, height, minDepth, maxDepth)

namespace shaderlens {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayPart, offset, aspect, level, layer, size, contents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayResource, id, size, address, is_in_host_memory, bytes,
                                   format, type, flags, usage, extent, levels, layers, samples,
                                   before, after, missing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayView, resource, type, format, swizzle, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferRange, resource, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplaySlot, view, sampler, range, format)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayBinding, set, binding, table, is_written)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayTargets, colours, inputs, depth, area, layers, view_mask)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplayStep, action, numbers, arguments, draws, stride, count,
                                   bindings, push_constants, vertex_buffers, indices, index_type,
                                   targets, reads_addresses, writes_addresses, viewports, scissors,
                                   job)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Replay, title, resources, views, samplers, tables, jobs, earlier,
                                   event, draw, group_size, invocations, caveats)
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr std::string_view replay_magic = "\x89SLREPLAY\r\n\n";
constexpr uint32_t replay_version = 1;

/// The description follows it, and then the contents.
struct ReplayHeader {
  std::array<char, replay_magic.size()> magic{};
  uint32_t version = replay_version;
  uint64_t description_bytes = 0;
  /// Of all that follows.
  uint64_t check = 0;
};

ReplayHeader header_of_replay(std::string_view bytes) {
  ReplayHeader header;
  if (bytes.size() < sizeof(header) || !bytes.starts_with(replay_magic)) {
    throw Error(
        Status::InputFailed,
        "this is not the file of an event's inputs, which `import --event N --export` makes");
  }
  std::memcpy(&header, bytes.data(), sizeof(header));
  if (header.version != replay_version) {
    throw Error(
        Status::InputFailed,
        fmt::format(
            "these inputs have version {} of the format, and this shaderlens reads version {}",
            header.version, replay_version));
  }
  if (header.check != contents_number(bytes.substr(sizeof(header)))) {
    refuse_damaged("the file is cut off, or has the wrong checksum");
  }
  return header;
}

template <typename Read>
auto read_description(const Read& read) {
  try {
    return read();
  } catch (const nlohmann::json::exception& error) {
    refuse_damaged(error.what());
  }
}

}  // namespace

nlohmann::json describe_replay(const Replay& replay) {
  return replay;
}

Replay replay_described_by(const nlohmann::json& description) {
  Replay replay = read_description([&] { return description.get<Replay>(); });
  check_replay(replay);
  return replay;
}

std::string encode(const Replay& replay) {
  std::map<uint64_t, std::pair<size_t, size_t>> places;
  uint64_t total = 0;
  for (const ReplayResource& resource : replay.resources) {
    for (const ReplayPart& part : resource.before) {
      places[part.contents];
      total += part.size;
    }
  }
  if (total > most_replayed_bytes) {
    throw Error(Cause::Unsupported,
                fmt::format("the event's inputs take {} MiB, and the limit is {}", total >> 20U,
                            most_replayed_bytes >> 20U));
  }
  std::string contents;
  for (auto& [number, place] : places) {
    place.first = contents.size();
    place.second = contents.append(replay.packed(number)).size() - place.first;
  }
  nlohmann::json description = describe_replay(replay);
  description["contents"] = places;
  const std::string text =
      pack(description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  ReplayHeader header{.description_bytes = text.size()};
  std::ranges::copy(replay_magic, header.magic.begin());
  header.check = contents_number(contents.insert(0, text));
  return std::move(contents.insert(0, reinterpret_cast<const char*>(&header), sizeof(header)));
}

Replay decode_replay(std::string bytes) {
  const ReplayHeader header = header_of_replay(bytes);
  const auto whole = std::make_shared<const std::string>(std::move(bytes));
  std::string_view rest = std::string_view(*whole).substr(sizeof(header));
  const nlohmann::json description = read_description(
      [&] { return nlohmann::json::parse(unpack_text(rest.substr(0, header.description_bytes))); });
  rest.remove_prefix(std::min<size_t>(header.description_bytes, rest.size()));
  using Places = std::map<uint64_t, std::pair<size_t, size_t>>;
  Replay replay = replay_described_by(description);
  replay.packed = [whole, rest, places = read_description([&] {
                                  return description.at("contents").get<Places>();
                                })](uint64_t number) {
    const auto found = places.find(number);
    if (found == places.end() || found->second.first > rest.size()) {
      refuse_damaged("some contents are missing");
    }
    return std::string(rest.substr(found->second.first, found->second.second));
  };
  return replay;
}

}  // namespace shaderlens
