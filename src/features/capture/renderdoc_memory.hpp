// What the memory and the images of a RenderDoc capture hold, as its frame goes on.
#pragma once

#include <deque>
#include <set>

#include "features/capture/renderdoc_data.hpp"
#include "features/capture/segment.hpp"

namespace shaderlens::capture {

/// Bytes of one allocation.
struct MemoryRange {
  uint64_t memory = 0;
  uint64_t offset = 0;
  uint64_t size = 0;

  [[nodiscard]] bool meets(const MemoryRange& other) const {
    return memory == other.memory && offset < other.offset + other.size &&
           other.offset < offset + size;
  }
};

class RenderDocMemory {
 public:
  explicit RenderDocMemory(StructuredData& data) : data_(data) {}

  // These four are in the frame's order. `bytes` is one of the file's buffers.
  void write(const MemoryRange& range, Node bytes);
  void fill(const MemoryRange& range, uint32_t word);
  void copy(const MemoryRange& from, const MemoryRange& to);
  /// With bytes that the file lacks.
  void spoil(const MemoryRange& range);

  void set_image(uint64_t id, Node bytes) { images_[id] = bytes; }
  void spoil_image(uint64_t id, const std::optional<ReplayPart>& part);

  /// Why the file lacks what the range now holds; empty if it has that.
  [[nodiscard]] std::string what_is_missing(const MemoryRange& range) const;

  /// Gives the pages their contents as they now are. `whole` is where the buffer lies.
  void give_pages(const MemoryRange& whole, ReplayResource& buffer);
  /// It also says what is missing.
  void give_parts(ReplayResource& image);

  /// As Replay::packed. Any thread may call it, once the frame is over.
  std::string packed(uint64_t number);

 private:
  struct Write {
    MemoryRange range;
    /// The bytes come from one of the next three, or are not known.
    Node bytes;
    std::optional<uint32_t> word;
    /// With the number of writes that its memory had by then.
    std::optional<std::pair<MemoryRange, size_t>> source;

    [[nodiscard]] bool is_known() const { return !bytes.empty() || word || source; }
  };

  std::string read(const MemoryRange& range, size_t writes);
  const std::string& unzipped(Node bytes);

  StructuredData& data_;
  std::map<uint64_t, std::vector<Write>> writes_;
  std::map<uint64_t, Node> images_;
  /// An empty place stands for all of the image.
  std::set<std::pair<uint64_t, std::optional<decltype(ReplayPart().place())>>> spoilt_;
  std::vector<std::function<std::string()>> readers_;
  std::mutex mutex_;
  /// The latest few.
  std::deque<std::pair<Node, std::string>> unzipped_;
};

}  // namespace shaderlens::capture
