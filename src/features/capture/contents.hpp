// The Vulkan objects of a capture, in one form for all three kinds: each is the structure that it
// was made from, as JSON with Vulkan's names for the members and the capture's numbers for handles.
#pragma once

#include <functional>

#include "features/capture/tree.hpp"
#include "shaderlens/capture.hpp"

namespace shaderlens {
namespace capture {

enum class ObjectKind : uint8_t {
  Sampler,
  SetLayout,
  Layout,
  RenderPass,
  Pipeline,
  /// By a pipeline's id: what fix_dynamic_state() takes.
  DynamicState,
};

/// What one stage recorded, as spirv::read_counts() takes it.
struct RawCounts {
  bool by_wave = false;
  std::string_view bytes;
};

struct Segment;

}  // namespace capture

struct CaptureContents {
  struct Object {
    /// About how much it takes to read it.
    size_t bytes = 0;
    std::function<capture::Tree()> read;
  };

  /// The first of an id stands.
  void add(capture::ObjectKind kind, uint64_t id, Object object);
  void add_module(uint64_t id, std::function<std::string()> read);

  /// Keeps alive what the readers point into.
  std::shared_ptr<const void> memory;
  std::map<std::pair<capture::ObjectKind, uint64_t>, Object> objects;
  std::map<uint64_t, std::function<std::string()>> modules;
  /// In the capture's order.
  std::vector<uint64_t> pipelines;
  std::map<uint64_t, std::string> pipeline_names;
  std::map<std::pair<uint64_t, Stage>, capture::RawCounts> counts;
  bool robust_access = false;
  /// Of a recording: the layer's number for the device that was taken.
  uint64_t device = 0;
  /// For each event, a number that tells the run of a command from all others.
  std::vector<uint64_t> places;
  /// The pass or dispatch that has that place, or null if it was not kept. Throws Error for damage.
  std::function<std::shared_ptr<const capture::Segment>(uint64_t)> segment_at;
};

namespace capture {

/// Reads objects for one operation, and holds that to its limit.
class ObjectReader {
 public:
  explicit ObjectReader(const CaptureContents& contents) : contents_(contents) {}

  /// Null if the capture lacks it.
  Tree read(ObjectKind kind, uint64_t id);

  /// The pipeline and then its libraries, and theirs.
  std::vector<Tree> parts_of(uint64_t pipeline);

  /// Throws Error if all that it has read is over the limit.
  void check_total() const;

 private:
  const CaptureContents& contents_;
  size_t bytes_ = 0;
};

/// The member of the first part that has it.
const Tree& first_of(const std::vector<Tree>& parts, const char* name);

/// The descriptions of the stages of these parts, in pipeline order.
std::vector<const Tree*> stages_in(const std::vector<Tree>& parts);

std::vector<CapturedStage> list_stages(const std::vector<Tree>& parts);

/// Takes an `object` chunk of a recording. The data must outlive the contents.
void take_recorded_object(const Tree& fields, std::string_view data, CaptureContents& contents);

/// Empty for one that we do not analyse.
std::optional<Stage> stage_with_bit(uint64_t bit);

/// Gives the capture its contents, and lists the pipelines that have stages and are no other's
/// library. Returns the index of each by its id.
std::map<uint64_t, Index> list_pipelines(std::shared_ptr<const CaptureContents> contents,
                                         Capture& capture);

void warn(Capture& capture, const std::string& message);

const CapturedPipeline& pipeline_at(const Capture& capture, Index pipeline);

/// Throws Error if the capture has no such event.
const Event& event_at(const Capture& capture, Index event);

}  // namespace capture
}  // namespace shaderlens
