// The recording format, which the layer writes and the library reads; docs/captures.md lists its
// chunks. The layer links none of our libraries, so all that the two share is in this header.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

namespace shaderlens::recording {

constexpr std::string_view magic = "\x89SLCAPTURE\r\n";
/// It goes up when a reader of the last one would misread. New chunks and fields need no new one.
constexpr uint32_t version = 1;
constexpr size_t header_bytes = magic.size() + sizeof(version);

/// Holds the layer's settings, as JSON.
constexpr const char* settings_variable = "SHADERLENS_RECORDING";

/// JSON and then plain bytes follow it. The sizes have a check of their own, which tells a damaged
/// file from one that was cut off.
struct ChunkHeader {
  uint32_t text_bytes = 0;
  uint32_t data_bytes = 0;
  uint32_t sizes_check = 0;
  uint32_t contents_check = 0;
};

inline uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0) {
  return XXH64(bytes.data(), bytes.size(), seed);
}

inline ChunkHeader header_for(size_t text_bytes, size_t data_bytes) {
  const uint64_t sizes = text_bytes | (uint64_t{data_bytes} << 32);
  return {static_cast<uint32_t>(text_bytes), static_cast<uint32_t>(data_bytes),
          static_cast<uint32_t>(hash_bytes("sizes", sizes))};
}

inline uint32_t check_of(std::string_view text, std::string_view data) {
  return static_cast<uint32_t>(hash_bytes(data, hash_bytes(text)));
}

inline std::string make_chunk(std::string_view text, std::string_view data) {
  ChunkHeader header = header_for(text.size(), data.size());
  header.contents_check = check_of(text, data);
  std::string chunk(reinterpret_cast<const char*>(&header), sizeof(header));
  return chunk.append(text).append(data);
}

/// What a Vulkan command means for the tree of events.
enum class StepKind : uint8_t {
  None,
  Draw,
  Dispatch,
  Rays,
  /// Any other work for the GPU: copies, clears, builds and generated commands.
  Transfer,
  PassBegin,
  PassEnd,
  LabelBegin,
  LabelEnd,
  MarkerBegin,
  MarkerEnd,
};

constexpr bool is_work(StepKind kind) {
  return kind >= StepKind::Draw && kind <= StepKind::Transfer;
}

constexpr bool opens_region(StepKind kind) {
  return kind == StepKind::PassBegin || kind == StepKind::LabelBegin ||
         kind == StepKind::MarkerBegin;
}

constexpr StepKind kind_of_command(std::string_view command) {
  using enum StepKind;
  constexpr auto prefixes = std::to_array<std::pair<std::string_view, StepKind>>({
      {"vkCmdDraw", Draw},
      {"vkCmdDispatchTile", Transfer},
      {"vkCmdDispatchDataGraph", Transfer},
      {"vkCmdDispatch", Dispatch},
      {"vkCmdTraceRays", Rays},
      {"vkCmdBeginRender", PassBegin},
      {"vkCmdEndRender", PassEnd},
      {"vkCmdBeginDebugUtilsLabel", MarkerBegin},
      {"vkCmdEndDebugUtilsLabel", MarkerEnd},
      {"vkCmdDebugMarkerBegin", MarkerBegin},
      {"vkCmdDebugMarkerEnd", MarkerEnd},
      {"vkQueueBeginDebugUtilsLabel", LabelBegin},
      {"vkQueueEndDebugUtilsLabel", LabelEnd},
      {"vkCmdCopyQueryPoolResults", None},
      {"vkCmdCopy", Transfer},
      {"vkCmdBlit", Transfer},
      {"vkCmdClear", Transfer},
      {"vkCmdFill", Transfer},
      {"vkCmdResolve", Transfer},
      {"vkCmdUpdateBuffer", Transfer},
      {"vkCmdBuild", Transfer},
      {"vkCmdExecuteGenerated", Transfer},
  });
  for (const auto& [prefix, kind] : prefixes) {
    if (command.starts_with(prefix)) {
      return kind;
    }
  }
  return None;
}

/// The commands whose state bears on a shader's code. Extensions add a suffix to some.
constexpr std::array<std::string_view, 12> state_commands = {
    "vkCmdSetDepthTestEnable",          "vkCmdSetDepthWriteEnable",
    "vkCmdSetDepthCompareOp",           "vkCmdSetVertexInputEXT",
    "vkCmdBindVertexBuffers2",          "vkCmdSetPrimitiveTopology",
    "vkCmdSetPatchControlPointsEXT",    "vkCmdSetRasterizationSamplesEXT",
    "vkCmdSetAlphaToCoverageEnableEXT", "vkCmdSetColorBlendEnableEXT",
    "vkCmdSetColorBlendEquationEXT",    "vkCmdSetColorWriteMaskEXT"};
/// Of each, since one call may set only one buffer or attachment.
constexpr size_t kept_state_calls = 16;

/// The binding and element that an update of descriptors comes to, which goes on in the next
/// binding once it passes the end of one. `length_of` takes a value of `bindings`.
template <typename Bindings, typename Length>
std::pair<uint32_t, uint32_t> rolled_over(std::pair<uint32_t, uint32_t> place,
                                          const Bindings& bindings, Length length_of) {
  for (auto own = bindings.find(place.first);
       own != bindings.end() && place.second >= std::invoke(length_of, own->second);) {
    place.second -= std::invoke(length_of, own->second);
    place.first = ++own == bindings.end() ? UINT32_MAX : own->first;
  }
  return place;
}

/// The bits of VkQueryPipelineStatisticFlags that a recording has, which are the lowest.
constexpr size_t statistic_count = 11;

}  // namespace shaderlens::recording
