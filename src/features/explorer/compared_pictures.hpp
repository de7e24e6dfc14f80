// Comparisons of outputs for the page, which fetches their pictures one at a time.
#pragma once

#include <mutex>

#include "base/json_description.hpp"
#include "features/outputs/comparison.hpp"

namespace shaderlens {
namespace explorer {

/// An output whose two sides can be shown.
struct ShownOutput {
  /// Among the comparison's.
  size_t output = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t slices = 1;
  size_t channels = 4;
};

struct OutputsReply {
  unsigned run = 0;
  OutputComparison comparison;
  std::vector<ShownOutput> pictures;
};

/// For any number of threads. It keeps the last few comparisons.
class ComparedPictures {
 public:
  OutputsReply compare(const Request& before, const Request& after);

  /// As Workspace::output_pixels(), with the top row first. Throws Error if there is no such
  /// picture.
  std::string planes_of(unsigned run, size_t output, uint32_t slice);

 private:
  std::mutex mutex_;
  unsigned count_ = 0;
  std::map<unsigned, std::shared_ptr<const outputs::ComparedRuns>> runs_;
};

}  // namespace explorer

template <>
void describe_json(JsonObject<explorer::OutputsReply>& object);

}  // namespace shaderlens
