// The inputs that a RenderDoc capture holds: what was there when the frame began, and what the host
// wrote during it. What the frame's own draws and dispatches write is not in the file.
#pragma once

#include "features/capture/contents.hpp"
#include "features/capture/renderdoc_data.hpp"

namespace shaderlens::capture {

/// A chunk, in the order in which it takes effect. An empty one starts a primary command buffer.
struct RunChunk {
  Node chunk;
  uint64_t place = 0;
  uint64_t pipeline = 0;
};

/// Gives CaptureContents::segment_at, whose first call follows the whole history. It refers to the
/// data and the contents.
decltype(CaptureContents::segment_at) find_renderdoc_inputs(std::vector<RunChunk> history,
                                                            StructuredData& data,
                                                            const CaptureContents& contents);

}  // namespace shaderlens::capture
