// The chunks of a recording that hold inputs.
#pragma once

#include <mutex>

#include "features/capture/contents.hpp"
#include "features/capture/segment.hpp"

namespace shaderlens::capture {

/// It points into the recording. Once it has taken all chunks, any thread may use it.
class RecordedInputs {
 public:
  /// An `inputs` or a `contents` chunk.
  void take(const Tree& fields, std::string_view data);

  /// Says of each event whether it has inputs, and warns of those that lack them.
  void mark_events(const CaptureContents& contents, Capture& capture) const;

  std::shared_ptr<const Segment> segment_at(uint64_t place);

 private:
  std::map<uint64_t, std::vector<std::string_view>> contents_;
  std::map<uint64_t, std::string_view> segments_;
  std::map<uint64_t, std::string> problems_;
  std::mutex mutex_;
  /// The one that was last asked for.
  std::pair<const char*, std::shared_ptr<const Segment>> latest_;
};

}  // namespace shaderlens::capture
