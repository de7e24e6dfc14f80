// From Vulkan's description of a pipeline to our pipeline state.
#pragma once

#include "features/capture/contents.hpp"

namespace shaderlens::capture {

/// `parts` are as ObjectReader gives them. What cannot be said in our terms, or is set only while
/// drawing, is left to be inferred, with a note.
PipelineOptions read_pipeline_state(const std::vector<Tree>& parts, const CaptureContents& contents,
                                    std::vector<std::string>& notes);

}  // namespace shaderlens::capture
