#include "features/capture/segment.hpp"

#include <algorithm>
#include <ranges>

#include "model/packing.hpp"
#include "model/replay_file.hpp"

namespace shaderlens::capture {
namespace {

void sort_parts(std::vector<ReplayPart>& parts) {
  std::ranges::sort(parts, {}, &ReplayPart::place);
  parts.erase(std::ranges::unique(parts, {}, &ReplayPart::place).begin(), parts.end());
}

/// Many draws use the same vertices and attachments.
std::vector<ReplayUse> distinct_uses(const Replay& replay) {
  std::vector<ReplayUse> uses = all_uses(replay);
  const auto key = [](const ReplayUse& use) {
    const uint64_t end = use.range.offset + use.range.size;
    return std::tuple(use.role, use.view, use.range.resource, use.range.offset / page_bytes,
                      (end + page_bytes - 1) / page_bytes);
  };
  std::ranges::sort(uses, {}, key);
  uses.erase(std::ranges::unique(uses, {}, key).begin(), uses.end());
  return uses;
}

}  // namespace

void list_needed_parts(Segment& segment) {
  Replay& replay = segment.replay;
  const auto add = [&](const ReplayUse& use, VkImageAspectFlags before, VkImageAspectFlags after) {
    ReplayResource& resource = replay.resources[resource_of(replay, use)];
    for (const ReplayPart& part : parts_of(replay, use)) {
      for (const auto& [aspects, parts] :
           {std::pair(before, &resource.before), {after, &resource.after}}) {
        if (aspects != 0 && (part.aspect & ~aspects) == 0) {
          parts->push_back(part);
        }
      }
    }
  };
  for (const ReplayUse& use : distinct_uses(replay)) {
    if (use.role != ReplayUse::Role::Attachment) {
      add(use, ~0U, use.role == ReplayUse::Role::Written ? ~0U : 0);
    }
  }
  for (const auto& [view, loaded, stored] : segment.attachments) {
    add({ReplayUse::Role::Attachment, view}, loaded, stored);
  }
  for (ReplayResource& resource : replay.resources) {
    sort_parts(resource.before);
    sort_parts(resource.after);
  }
}

std::vector<std::pair<uint32_t, ReplayPart>> written_parts(const Segment& segment) {
  std::vector<ReplayUse> uses = distinct_uses(segment.replay);
  for (const AttachmentUse& attachment : segment.attachments) {
    uses.push_back({ReplayUse::Role::Attachment, attachment.view});
  }
  std::vector<std::pair<uint32_t, ReplayPart>> written;
  for (const ReplayUse& use : uses) {
    for (const ReplayPart& part : use.role == ReplayUse::Role::Read
                                      ? std::vector<ReplayPart>()
                                      : parts_of(segment.replay, use)) {
      written.emplace_back(resource_of(segment.replay, use), part);
    }
  }
  return written;
}

bool trim_segment(Segment& segment, const std::function<bool(uint64_t)>& is_wanted) {
  const auto last_with = [&](const std::function<bool(uint64_t)>& test) {
    return std::ranges::find_if(
               segment.facts | std::views::reverse,
               [&](const StepFacts& step) { return step.place != 0 && test(step.place); })
        .base();
  };
  const auto end = last_with(is_wanted);
  if (end == segment.facts.begin()) {
    return false;
  }
  if (end != last_with([](uint64_t) { return true; })) {
    segment.facts.erase(end, segment.facts.end());
    segment.replay.earlier.resize(segment.facts.size());
    segment.is_whole = false;
  }
  return true;
}

std::string pack_segment(const Segment& segment) {
  Tree facts = Tree::array();
  for (const auto& [place, pipeline, drawn, problem] : segment.facts) {
    facts.push_back(
        {{"place", place}, {"pipeline", pipeline}, {"drawn", drawn}, {"problem", problem}});
  }
  return pack(Tree{{"replay", describe_replay(segment.replay)},
                   {"facts", std::move(facts)},
                   {"drawn", segment.drawn},
                   {"is_whole", segment.is_whole}}
                  .dump(-1, ' ', false, Tree::error_handler_t::replace));
}

Segment unpack_segment(std::string_view packed) {
  const Tree described = parse_tree(unpack_text(packed));
  const std::span<const Tree> drawn = elements(described, "drawn");
  Segment segment{.replay = replay_described_by(member(described, "replay")),
                  .drawn = {drawn.begin(), drawn.end()},
                  .is_whole = flag(described, "is_whole")};
  for (const Tree& step : elements(described, "facts")) {
    segment.facts.push_back({whole(step, "place"), whole(step, "pipeline"), word(step, "drawn"),
                             name_in(step, "problem")});
  }
  if (segment.facts.size() != segment.replay.earlier.size() ||
      std::ranges::any_of(segment.facts, [&](const StepFacts& step) {
        return step.place != 0 && step.problem.empty() && step.drawn >= drawn.size();
      })) {
    damaged("the steps of a pass do not fit its description");
  }
  return segment;
}

}  // namespace shaderlens::capture
