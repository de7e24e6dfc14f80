// The side of `record --inputs` that runs outside the application. The layer tells it of objects
// and commands; it answers with the copies to make, and stores the bytes that come of them.
#pragma once

#include <deque>
#include <iosfwd>

#include "features/capture/contents_store.hpp"
#include "features/capture/event_choice.hpp"
#include "features/capture/line.hpp"
#include "features/capture/tracker.hpp"

namespace shaderlens::capture {

/// For one device.
class InputKeeper {
 public:
  InputKeeper(const RecordOptions& options, ContentsStore& store);

  /// Throws Error for a message that makes no sense.
  recording::Message take(const Tree& fields, std::string data);

  /// Writes the chunks of the events that have those places.
  void write(uint64_t device, const std::set<uint64_t>& places, std::ostream& stream);

 private:
  struct Kept {
    Segment segment;
    /// Why none of it is kept.
    std::string problem;
  };

  /// The copies that still hold what a buffer or image does.
  struct Current {
    Tree described;
    std::map<decltype(ReplayPart().place()), uint64_t> copies;
  };

  void take_objects(const Tree& objects);
  Tree plan(const Tree& fields, const Tree& lines);
  void keep(Segment segment, size_t first_line, size_t last_line);
  void leave_out_uncopyable(ReplayResource& resource) const;
  Current& current_of(const ReplayResource& resource);
  void plan_copies(Segment& segment, std::vector<ReplayPart> ReplayResource::* parts, size_t line);
  void forget(const std::string& kind, uint64_t id);
  void forget_aliases(const Tree& buffer);
  /// False if some of its copies never came.
  bool give_contents(Segment& segment) const;

  uint64_t limit_;
  ContentsStore& store_;
  EventChoice choice_;
  std::deque<std::string> texts_;
  CaptureContents contents_;
  DeviceObjects objects_{contents_};
  std::vector<Kept> kept_;
  /// By the layer's serial number.
  std::map<uint64_t, Current> current_;
  uint64_t frame_ = 0;
  bool can_draw_ = false;
  Tree planned_;
  uint64_t copies_made_ = 0;
  /// The sizes of the copies that are yet to come, and their sum.
  std::map<uint64_t, uint64_t> awaited_;
  uint64_t awaited_bytes_ = 0;
  /// By copy. One of an image that held nothing defined is empty.
  std::map<uint64_t, std::optional<uint64_t>> copied_;
};

}  // namespace shaderlens::capture
