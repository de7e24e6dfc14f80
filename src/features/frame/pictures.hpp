// What a captured event leaves and reads, as pictures.
#pragma once

#include "features/capture/event_replay.hpp"
#include "shaderlens/frame.hpp"

namespace shaderlens::frame {

/// It takes what the application left where the capture holds that, and replays the rest, once.
class EventPictures {
 public:
  /// Throws Error unless the event is a pass, draw or dispatch whose inputs were kept.
  EventPictures(const Capture& capture, Index event, std::string device);

  [[nodiscard]] const std::vector<EventPicture>& list() const { return pictures_; }

  /// One layer of its first level.
  Texture texture(size_t picture, uint32_t layer);

  /// For each pixel of that layer of the attachments, whether the draw writes it. Empty for other
  /// events, and if that cannot be told.
  const std::vector<bool>& coverage(uint32_t layer);

 private:
  void add(PictureRole role, const std::string& name, uint32_t view);
  void add_targets(const ReplayTargets& targets);
  void add_bound(const ReplayStep& step);
  /// After those steps of `replay`.
  [[nodiscard]] std::vector<Texture> read_back(Replay replay, uint32_t view) const;

  const Capture& capture_;
  Index event_;
  std::string device_;
  capture::KeptEvent kept_;
  std::vector<EventPicture> pictures_;
  /// For each picture, its view, and its layers once they were replayed.
  std::vector<uint32_t> views_;
  std::map<size_t, std::vector<Texture>> replayed_;
  std::map<uint32_t, std::vector<bool>> coverage_;
};

}  // namespace shaderlens::frame
