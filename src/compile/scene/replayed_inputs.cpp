// A device gets the replay itself. The estimate reads the scene's inputs, so each of those gets the
// first descriptor of its table, and keeps the scene's own addresses.
#include "compile/scene/replayed_inputs.hpp"

#include <fmt/format.h>

#include <cstring>
#include <ranges>

#include "compile/pictures/picture_files.hpp"
#include "compile/scene/replayed_job.hpp"
#include "model/formats.hpp"
#include "model/packing.hpp"
#include "model/replay_file.hpp"

namespace shaderlens::live {
namespace {

/// Beyond this, the estimate takes a buffer to hold noise.
constexpr uint64_t most_sampled_bytes = 64 << 20;

/// Calls `visit` with the offset and the bytes of each word that the user gave, up to `size`.
template <typename Visit>
void visit_given(const BufferData& data, uint64_t size, const Visit& visit) {
  constexpr uint64_t word = sizeof(uint32_t);
  const std::set<uint64_t> addresses(data.addresses.begin(), data.addresses.end());
  const uint64_t period =
      data.bytes.size() - std::min<uint64_t>(data.repeat_from, data.bytes.size());
  for (uint64_t at = 0; at + word <= data.bytes.size(); at += word) {
    if ((!data.sources.empty() && data.sources[at / word] != WordSource::Known) ||
        addresses.contains(at) || addresses.contains(at - word)) {
      continue;
    }
    const bool repeats =
        !data.sources.empty() && at >= data.repeat_from && data.size > data.bytes.size();
    for (uint64_t own = at; own + word <= size; own += repeats ? period : size) {
      visit(own, std::string_view(data.bytes).substr(at, word));
    }
  }
}

bool has_members_beyond(const BufferData& data, uint64_t size) {
  return !data.may_shrink && data.size > size &&
         std::ranges::any_of(
             data.fields, [&](const NumberField& field) { return field.offsets.front() >= size; });
}

class ReplayedInputs {
 public:
  ReplayedInputs(WorkloadInputs& workload_inputs, Scene& scene)
      : inputs_(workload_inputs), scene_(scene), replay_(*workload_inputs.replay) {}

  void run(const std::map<size_t, uint32_t>& moved) {
    const std::vector<ReplayBinding> recorded = std::exchange(replay_.event.bindings, {});
    std::set<std::string> made_up;
    for (size_t index = 0; index < scene_.inputs.size(); ++index) {
      BoundInput& input = scene_.inputs[index];
      const uint32_t binding = moved.contains(index) ? moved.at(index) : input.binding;
      const auto found = std::ranges::find_if(recorded, [&](const ReplayBinding& each) {
        return each.set == input.set && each.binding == binding;
      });
      if (found != recorded.end() && !is_given(input)) {
        take_table(found->table, index);
      }
    }
    take_push_constants();
    add_unnamed_outputs();
    for (const BoundInput& input : scene_.inputs) {
      if (input.table == no_index) {
        made_up.insert(input.name);
      } else {
        replay_.event.bindings.push_back(
            {input.set, input.binding, input.table, !input.is_read_only});
      }
    }
    // One that only tells sizes has made-up inputs, and cannot be run.
    if (replay_.draw.is_replayed) {
      inputs_.note_as_recorded(made_up, said_);
      fit_to_step(replay_, replay_.draw, replay_.event, scene_.job);
    }
    drop_unused(replay_);
    scene_.replay = std::make_shared<const Replay>(std::move(replay_));
  }

 private:
  bool is_given(const BoundInput& input) {
    const bool is_image = input.format != VK_FORMAT_UNDEFINED;
    return (input.buffer.size != 0 || is_image) &&
           (inputs_.file_for(input.name) != nullptr ||
            (is_image && inputs_.texture_for(input.name) != nullptr));
  }

  // NOLINTNEXTLINE(misc-no-recursion): each input is taken once.
  void take_table(uint32_t table, size_t index) {
    BoundInput& input = scene_.inputs[index];
    input.table = table;
    const std::vector<ReplaySlot> slots = replay_.tables[table];
    const auto first = std::ranges::find_if(slots, [](const ReplaySlot& slot) {
      return slot.view != no_index || slot.range.resource != no_index;
    });
    if (const auto own = std::ranges::find_if(
            slots, [](const ReplaySlot& slot) { return slot.sampler != no_index; });
        own != slots.end()) {
      input.image.filter = filter_of(replay_.samplers[own->sampler]);
      if (input.compares && !replay_.samplers[own->sampler].compares) {
        input.table = add_comparison(slots, input.name);
      }
    }
    if (first == slots.end()) {
      return;
    }
    const ReplayResource& resource =
        replay_.resources[resource_of(replay_, {.view = first->view, .range = first->range})];
    if (!resource.missing.empty()) {
      said_[input.name] = {.value = "not as the application had it: " + resource.missing};
    }
    if (first->view != no_index) {
      take_image(replay_.views[first->view], slots.size(), input);
      take_texels(first->view, input.image);
    } else if (first->format != VK_FORMAT_UNDEFINED) {
      input.format = first->format;
      input.buffer.size = first->range.size;
      input.buffer.may_shrink = false;
      input.image.extent[0] = static_cast<uint32_t>(
          first->range.size / std::max(describe_format(input.format).bytes(), 1U));
    } else if (slots.size() == 1 && input.is_read_only &&
               has_members_beyond(input.buffer, first->range.size)) {
      take_table(add_table(lengthened(first->range, input)), index);
    } else {
      for (const ReplaySlot& slot : slots) {
        lay_given_over(input.buffer, slot.range);
      }
      take_buffer(first->range, index);
    }
  }

  /// A new buffer with the recorded bytes, and then the made-up ones.
  BufferRange lengthened(const BufferRange& range, const BoundInput& input) {
    std::string bytes = input.buffer.bytes;
    bytes.resize(input.buffer.size);
    bytes.replace(0, range.size, replay_.bytes_of(range));
    ReplayResource buffer{.size = bytes.size()};
    for (uint64_t at = 0; at < bytes.size(); at += page_bytes) {
      replay_.set_bytes(buffer.before.emplace_back(at),
                        std::string_view(bytes).substr(at, page_bytes));
    }
    replay_.resources.push_back(std::move(buffer));
    note_lengthened(input.name, range.size);
    return {static_cast<uint32_t>(replay_.resources.size() - 1), 0, bytes.size()};
  }

  void note_lengthened(const std::string& name, uint64_t size) {
    said_[name] = {.value = fmt::format("as recorded if it is in the first {} bytes", size)};
    replay_.caveats.push_back(
        fmt::format("the event had only the first {} bytes of `{}`; the later members are made up, "
                    "unless --set gives them",
                    size, name));
  }

  uint32_t add_comparison(std::vector<ReplaySlot> slots, const std::string& name) {
    for (ReplaySlot& slot : slots) {
      if (slot.sampler != no_index) {
        Sampler sampler = replay_.samplers[std::exchange(
            slot.sampler, static_cast<uint32_t>(replay_.samplers.size()))];
        sampler.compares = true;
        sampler.comparison = VK_COMPARE_OP_LESS_OR_EQUAL;
        replay_.samplers.push_back(sampler);
      }
    }
    replay_.caveats.push_back(
        fmt::format("the event's sampler for `{}` does not compare depths, so one that passes for "
                    "less or equal takes its place",
                    name));
    replay_.tables.push_back(std::move(slots));
    return static_cast<uint32_t>(replay_.tables.size() - 1);
  }

  void take_image(const ReplayView& view, size_t count, BoundInput& input) {
    const ReplayResource& own = replay_.resources[view.resource];
    ImageData& image = input.image;
    input.format = view.format;
    image.has_known_format = true;
    image.extent = own.shape().extent_at(view.range.baseMipLevel);
    image.levels = view.range.levelCount;
    image.layers = view.range.layerCount;
    image.samples = own.samples;
    said_.try_emplace(input.name, "",
                      fmt::format("{}{} {}, as recorded",
                                  count > 1 ? fmt::format("{} images, the first ", count) : "",
                                  describe_size({view.format, image.extent, image.layers}),
                                  describe_format(view.format).name),
                      false);
    // Noise is nearer to a picture than nothing is.
    if (own.before.empty() && !own.missing.empty() && count == 1 &&
        std::ranges::none_of(replay_.event.targets.inputs, [&](uint32_t each) {
          return each != no_index && replay_.views[each].resource == view.resource;
        })) {
      input.table = no_index;
    }
  }

  void take_texels(uint32_t view, ImageData& image) const {
    ReplayView own = replay_.views[view];
    const ReplayResource& resource = replay_.resources[std::exchange(own.resource, 0)];
    const Replay alone{.resources = {resource}, .views = {own}, .packed = replay_.packed};
    if (!resource.before.empty()) {
      image.texels = std::async(std::launch::deferred, [alone] {
        const std::optional<Texture> first = picture_of(alone, 0, 0, &ReplayResource::before);
        return first ? decompressed(*first) : Texture();
      });
    }
  }

  void lay_given_over(const BufferData& data, const BufferRange& range) {
    if (range.resource == no_index) {
      return;
    }
    ReplayResource& buffer = replay_.resources[range.resource];
    std::map<uint64_t, std::string> pages;
    visit_given(data, range.size, [&](uint64_t at, std::string_view word) {
      for (const char byte : word) {
        const uint64_t offset = range.offset + at++;
        const uint64_t start = offset / page_bytes * page_bytes;
        if (!pages.contains(start)) {
          pages[start] = replay_.bytes_of(
              BufferRange{range.resource, start, std::min(page_bytes, buffer.size - start)});
        }
        pages[start][offset - start] = byte;
      }
    });
    for (const auto& [start, bytes] : pages) {
      std::erase_if(buffer.before, [&](const ReplayPart& page) { return page.offset == start; });
      replay_.set_bytes(buffer.before.emplace_back(start), bytes);
      buffer.bytes.clear();
    }
  }

  /// Gives the scene's addresses to `bytes`, and the recorded buffers to their inputs.
  // NOLINTNEXTLINE(misc-no-recursion): as take_table().
  void follow_addresses(const BufferData& made_up, std::string& bytes) {
    for (const uint64_t at : made_up.addresses) {
      uint64_t own = 0;
      uint64_t recorded = 0;
      if (at + sizeof(own) > bytes.size()) {
        continue;
      }
      std::memcpy(&own, &made_up.bytes[at], sizeof(own));
      std::memcpy(&recorded, &bytes[at], sizeof(own));
      std::memcpy(&bytes[at], &own, sizeof(own));
      const size_t index = (own >> address_shift) - 1;
      if (index >= scene_.inputs.size() || scene_.inputs[index].table != no_index) {
        continue;
      }
      const auto found = std::ranges::find_if(replay_.resources, [&](const ReplayResource& each) {
        return each.address != 0 && recorded - each.address < each.size;
      });
      if (found != replay_.resources.end()) {
        const uint64_t offset = recorded - found->address;
        scene_.inputs[index].is_read_only |= !replay_.event.writes_addresses;
        take_table(add_table({static_cast<uint32_t>(found - replay_.resources.begin()), offset,
                              found->size - offset}),
                   index);
      }
    }
  }

  uint32_t add_table(const BufferRange& range) {
    replay_.tables.push_back({{.range = range}});
    return static_cast<uint32_t>(replay_.tables.size() - 1);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as take_table().
  void take_buffer(BufferRange range, size_t index) {
    const BufferData made_up = scene_.inputs[index].buffer;
    const uint64_t size = std::exchange(range.size, std::min(range.size, most_sampled_bytes));
    std::string bytes = replay_.bytes_of(range);
    follow_addresses(made_up, bytes);
    BufferData& data = scene_.inputs[index].buffer = {.bytes = std::move(bytes),
                                                      .repeat_from = range.size,
                                                      .size = size,
                                                      .float_words = made_up.float_words,
                                                      .member_names = made_up.member_names,
                                                      .fields = made_up.fields};
    for (NumberField& field : data.fields) {
      // An array without a size was given that of the made-up buffer.
      if (!field.arrays.empty() && field.arrays.front().first == made_up.size) {
        field.arrays.front().first = size;
      }
    }
  }

  void take_push_constants() {
    std::vector<uint8_t>& recorded = replay_.event.push_constants;
    if (!replay_.draw.is_replayed) {
      return;
    }
    const BufferData made_up{.bytes = scene_.push_constants,
                             .sources = scene_.push_constant_sources,
                             .addresses = scene_.push_constant_addresses};
    const size_t known = std::min(recorded.size(), made_up.bytes.size());
    if (std::ranges::count(made_up.sources | std::views::drop(known / sizeof(uint32_t)),
                           WordSource::MadeUp) != 0) {
      note_lengthened("push constants", known);
    }
    recorded.resize(known);
    recorded.insert(recorded.end(), made_up.bytes.begin() + static_cast<ptrdiff_t>(known),
                    made_up.bytes.end());
    visit_given(made_up, recorded.size(), [&](uint64_t at, std::string_view word) {
      std::ranges::copy(word, recorded.begin() + static_cast<ptrdiff_t>(at));
    });
    scene_.push_constants.assign(recorded.begin(), recorded.end());
    follow_addresses(made_up, scene_.push_constants);
    std::ranges::fill(scene_.push_constant_sources, WordSource::Known);
  }

  /// A shader may write to any buffer that has an address. Of those that no pointer in its blocks
  /// leads to the start of, the words are compared.
  void add_unnamed_outputs() {
    std::set<uint32_t> named;
    for (const BoundInput& input : scene_.inputs) {
      for (const ReplaySlot& slot : input.table == no_index || input.is_read_only
                                        ? std::vector<ReplaySlot>()
                                        : replay_.tables[input.table]) {
        named.insert(slot.range.offset == 0 ? slot.range.resource : no_index);
      }
    }
    for (uint32_t index = 0; replay_.event.writes_addresses && index < replay_.resources.size();
         ++index) {
      const ReplayResource& own = replay_.resources[index];
      if (own.address != 0 && !named.contains(index)) {
        scene_.inputs.push_back(
            {.set = no_set,
             .name = fmt::format("buffer at {:#x}", own.address),
             .buffer = {.size = own.size,
                        .fields = {{VK_FORMAT_R32_UINT, {0}, {{own.size, sizeof(uint32_t)}}}}},
             .is_read_only = false,
             .table = add_table({index, 0, own.size})});
      }
    }
  }

  WorkloadInputs& inputs_;
  Scene& scene_;
  Replay replay_;
  /// By the input's name.
  std::map<std::string, InputValue> said_;
};

}  // namespace

std::shared_ptr<const Replay> load_replay(const Workload& workload, const FileAccess& access) {
  if (!workload.replay) {
    return nullptr;
  }
  std::string bytes =
      access.read(access.locate(*workload.replay), *workload.replay, most_replayed_bytes);
  try {
    return std::make_shared<const Replay>(decode_replay(std::move(bytes)));
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), *workload.replay);
  }
}

std::array<uint32_t, 3> replayed_groups(const Replay& replay,
                                        const std::array<uint32_t, 3>& group_size) {
  std::array<uint32_t, 3> groups{};
  for (size_t axis = 0; axis < groups.size(); ++axis) {
    const uint32_t recorded = replay.group_size.at(axis);
    const uint64_t invocations = uint64_t{std::max(replay.event.numbers.at(axis), 1U)} *
                                 (recorded == 0 ? group_size.at(axis) : recorded);
    groups.at(axis) = static_cast<uint32_t>(
        std::min<uint64_t>(((invocations - 1) / group_size.at(axis)) + 1, UINT32_MAX));
  }
  return groups;
}

void take_replayed_inputs(const std::map<size_t, uint32_t>& bindings,
                          WorkloadInputs& workload_inputs, Scene& scene) {
  if (scene.is_dispatch() != (workload_inputs.replay->event.action == ReplayAction::Dispatch)) {
    throw Error(Status::InputFailed,
                "the replayed event and the shaders are not both of a draw, or both of a dispatch");
  }
  ReplayedInputs(workload_inputs, scene).run(bindings);
}

}  // namespace shaderlens::live
