// A part is copied again only if something may have written it since its last copy. Until the
// recording is written, the contents of a part are the number of its copy.
#include "features/capture/keeper.hpp"

#include <fmt/format.h>

#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

constexpr size_t largest_piece = limits::entry_bytes / 2;

void write_chunk(Tree fields, uint64_t device, std::string_view data, std::ostream& stream) {
  fields["device"] = device;
  stream << recording::make_chunk(fields.dump(-1, ' ', false, Tree::error_handler_t::replace),
                                  data);
}

void add_contents_numbers(const Replay& replay, std::set<uint64_t>& numbers) {
  for (const ReplayResource& resource : replay.resources) {
    for (const std::vector<ReplayPart>* parts : {&resource.before, &resource.after}) {
      std::ranges::transform(*parts, std::inserter(numbers, numbers.end()), &ReplayPart::contents);
    }
  }
}

bool is_image_info(const Tree& described) {
  return described.contains("format");
}

}  // namespace

InputKeeper::InputKeeper(const RecordOptions& options, ContentsStore& store)
    : limit_(uint64_t{options.inputs_limit} << 20U), store_(store), choice_(options.events) {}

recording::Message InputKeeper::take(const Tree& fields, std::string data) {
  const std::string type = name_in(fields, "type");
  if (type == "object") {
    take_recorded_object(fields, texts_.emplace_back(std::move(data)), contents_);
  } else if (type == "resources") {
    take_objects(parse_tree(data));
  } else if (type == "submission") {
    choice_.add(fields, whole(fields, "queues"), flag(fields, "is_first"));
  } else if (type == "plan") {
    return {"{}", plan(fields, parse_tree(data)).dump()};
  } else if (const auto awaited = awaited_.find(whole(fields, "copy")); awaited != awaited_.end()) {
    if (type == "copy") {
      copied_[awaited->first] = data.empty() ? std::nullopt : std::optional(store_.add(data));
    } else {
      current_.clear();
    }
    awaited_bytes_ -= awaited->second;
    awaited_.erase(awaited);
  }
  return {"{}"};
}

void InputKeeper::take_objects(const Tree& objects) {
  for (const Tree& object : elements(objects, "objects")) {
    const std::string kind = name_in(object, "kind");
    const Tree& info = member(object, "info");
    if (kind != "set") {
      objects_.entry(kind, whole(object, "id")) = info;
      continue;
    }
    DescriptorSet& set =
        *(objects_.sets[whole(object, "id")] = objects_.make_set(whole(info, "setLayout")));
    for (const Tree& write : elements(info, "pDescriptorWrites")) {
      set.write(write);
    }
  }
}

Tree InputKeeper::plan(const Tree& fields, const Tree& lines) {
  const bool is_new_frame = std::exchange(frame_, whole(fields, "frame")) != whole(fields, "frame");
  std::erase_if(current_, [&](const auto& each) {
    return is_new_frame || flag(each.second.described, "is_host_written");
  });
  can_draw_ = flag(fields, "can_draw");
  std::vector<uint64_t>& addressed = objects_.addressed.emplace();
  for (const Tree& id : elements(lines, "addressed")) {
    addressed.push_back(whole(id));
  }
  planned_ = Tree::array();
  Tracker tracker(objects_, {[&](Segment segment, size_t first, size_t last) {
                               keep(std::move(segment), first, last);
                             },
                             [&](const std::string& kind, uint64_t id) { forget(kind, id); }});
  for (const Tree& line : elements(lines, "lines")) {
    if (flag(line, "starts_buffer")) {
      tracker.start_buffer();
    }
    tracker.take({name_in(line, "command"), member(line, "arguments"), whole(line, "line"),
                  place_of_step(whole(fields, "submission"), whole(line, "step")),
                  whole(line, "pipeline")});
  }
  return std::move(planned_);
}

InputKeeper::Current& InputKeeper::current_of(const ReplayResource& resource) {
  const Tree& described = objects_.find(resource.is_image() ? "image" : "buffer", resource.id);
  Current& current = current_[whole(described, "serial")];
  if (current.described.is_null()) {
    current.described = described;
  }
  return current;
}

void InputKeeper::leave_out_uncopyable(ReplayResource& resource) const {
  if (!resource.is_image()) {
    return;
  }
  std::string reason;
  if (resource.samples > 1) {
    reason = "it is multisampled, and no copy reads samples";
  } else if ((word(objects_.find("image", resource.id), "usage") &
              VK_IMAGE_USAGE_TRANSFER_SRC_BIT) == 0) {
    reason = "the device lets nothing copy from it";
  } else if (!can_draw_ && aspects_of(resource.format) != VK_IMAGE_ASPECT_COLOR_BIT) {
    reason = "a compute queue cannot copy depths";
  }
  if (!reason.empty()) {
    resource.missing = resource.before.empty() ? "" : reason;
    resource.before.clear();
    resource.after.clear();
  }
}

void InputKeeper::plan_copies(Segment& segment, std::vector<ReplayPart> ReplayResource::* parts,
                              size_t line) {
  for (ReplayResource& resource : segment.replay.resources) {
    for (ReplayPart& part : resource.*parts) {
      const auto [entry, is_new] =
          current_of(resource).copies.try_emplace(part.place(), copies_made_ + 1);
      part.contents = entry->second;
      if (!is_new) {
        continue;
      }
      awaited_[++copies_made_] = part.size;
      awaited_bytes_ += part.size;
      planned_.push_back({{"copy", part.contents},
                          {"line", line},
                          {"is_after", parts == &ReplayResource::after},
                          {"id", resource.id},
                          {"offset", part.offset},
                          {"size", part.size},
                          {"aspect", part.aspect},
                          {"level", part.level},
                          {"layer", part.layer}});
    }
  }
}

void InputKeeper::keep(Segment segment, size_t first_line, size_t last_line) {
  const std::vector<std::pair<uint32_t, ReplayPart>> written = written_parts(segment);
  const bool is_wanted = trim_segment(segment, [&](uint64_t place) { return choice_.has(place); });
  uint64_t bytes = store_.bytes() + awaited_bytes_;
  if (is_wanted) {
    list_needed_parts(segment);
  }
  for (ReplayResource& resource : segment.replay.resources) {
    leave_out_uncopyable(resource);
    for (const ReplayPart& part : resource.before) {
      bytes += current_of(resource).copies.contains(part.place()) ? 0 : part.size;
    }
    for (const ReplayPart& part : resource.after) {
      bytes += part.size;
    }
  }
  const bool fits = bytes <= limit_;
  if (fits) {
    plan_copies(segment, &ReplayResource::before, first_line);
  }
  uint32_t last = no_index;
  for (const auto& [index, part] : written) {
    Current& current = current_of(segment.replay.resources[index]);
    current.copies.erase(part.place());
    if (std::exchange(last, index) != index) {
      forget_aliases(current.described);
    }
  }
  if (segment.has_unknown_writes) {
    forget("buffer", 0);
  }
  if (fits) {
    plan_copies(segment, &ReplayResource::after, last_line);
  }
  if (is_wanted) {
    kept_.push_back(
        {std::move(segment), fits ? ""
                                  : fmt::format("they would pass the limit of {} MiB; raise it "
                                                "with --inputs-limit, or keep fewer with --events",
                                                limit_ >> 20U)});
  }
}

void InputKeeper::forget_aliases(const Tree& buffer) {
  const uint64_t memory = whole(buffer, "memory");
  const uint64_t first = whole(buffer, "memoryOffset");
  for (auto& [serial, current] : current_) {
    const Tree& other = current.described;
    if (memory != 0 && serial != whole(buffer, "serial") && whole(other, "memory") == memory &&
        whole(other, "memoryOffset") < first + whole(buffer, "size") &&
        first < whole(other, "memoryOffset") + whole(other, "size")) {
      current.copies.clear();
    }
  }
}

void InputKeeper::forget(const std::string& kind, uint64_t id) {
  const Tree& described = objects_.find(kind, id);
  current_.erase(whole(described, "serial"));
  forget_aliases(described);
  if (id == 0) {
    std::erase_if(current_, [](const auto& each) {
      const Tree& own = each.second.described;
      return !is_image_info(own) || (word(own, "usage") & VK_IMAGE_USAGE_STORAGE_BIT) != 0;
    });
  }
}

bool InputKeeper::give_contents(Segment& segment) const {
  for (ReplayResource& resource : segment.replay.resources) {
    for (std::vector<ReplayPart>* parts : {&resource.before, &resource.after}) {
      std::vector<ReplayPart> defined;
      for (const ReplayPart& part : *parts) {
        const auto found = copied_.find(part.contents);
        if (found == copied_.end()) {
          return false;
        }
        if (const std::optional<uint64_t> number = found->second) {
          defined.emplace_back(part).contents = *number;
        }
      }
      *parts = std::move(defined);
    }
  }
  return true;
}

void InputKeeper::write(uint64_t device, const std::set<uint64_t>& places, std::ostream& stream) {
  std::set<uint64_t> numbers;
  for (auto& [segment, problem] : kept_) {
    if (!trim_segment(segment, [&](uint64_t place) { return places.contains(place); })) {
      continue;
    }
    drop_unused(segment.replay);
    if (problem.empty() && !give_contents(segment)) {
      problem = "they were not copied, or the program ended before they could be read";
    }
    const std::string packed = problem.empty() ? pack_segment(segment) : "";
    problem =
        packed.size() > limits::entry_bytes ? "the description of its pass is too large" : problem;
    Tree events = Tree::array();
    for (const StepFacts& step : segment.facts) {
      if (step.place != 0 && places.contains(step.place)) {
        events.push_back(
            {{"place", step.place}, {"problem", step.problem.empty() ? problem : step.problem}});
      }
    }
    write_chunk({{"type", "inputs"}, {"events", std::move(events)}}, device,
                problem.empty() ? packed : "", stream);
    if (problem.empty()) {
      add_contents_numbers(segment.replay, numbers);
    }
  }
  for (const uint64_t number : numbers) {
    const std::string packed = store_.packed(number);
    for (size_t at = 0; at < packed.size(); at += largest_piece) {
      write_chunk({{"type", "contents"}, {"number", number}}, device,
                  std::string_view(packed).substr(at, largest_piece), stream);
    }
  }
}

}  // namespace shaderlens::capture
