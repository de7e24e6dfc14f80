#include "compile/drivers/connection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "compile/pictures/picture_files.hpp"
#include "compile/spirv/guards.hpp"
#include "compile/spirv/wide_interface.hpp"
#include "model/formats.hpp"

namespace shaderlens::live {
namespace {

constexpr const char* runner_name = "shaderlens-runner";
constexpr std::chrono::seconds describing_limit{60};

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!variables.contains(text.substr(0, text.find('=')))) {
      all.push_back(text);
    }
  }
  for (const auto& [name, value] : variables) {
    all.push_back(fmt::format("{}={}", name, value));
  }
  return all;
}

using ShortBuffers = std::vector<spirv::ShortBuffer>;

ShortBuffers short_buffers_of(const Scene& scene, const DeviceFacts& facts) {
  ShortBuffers found;
  for (const BoundInput& input : scene.inputs) {
    if (input.buffer.may_shrink && input.buffer.size > facts.largest_buffer) {
      found.push_back({input.set, input.binding, facts.largest_buffer, input.buffer.size});
    }
  }
  return found;
}

void widen_interfaces(Job& job) {
  for (StageCode& code : job.stages) {
    const spirv::Module module = spirv::from_words(code.spirv);
    code.spirv = to_words(widen_interface(module, entry_point_of(module, code)));
  }
}

void decompress_for(const DeviceFacts& facts, Scene& scene) {
  for (BoundInput& input : scene.inputs) {
    std::shared_ptr<const Texture>& texture = input.image.texture;
    if (texture && !can_store(facts, texture->format)) {
      texture = std::make_shared<const Texture>(decompressed(*texture));
    }
  }
}

void decompress_image(uint32_t index, Replay& replay) {
  ReplayResource& image = replay.resources[index];
  const auto decoded = [&](uint32_t level, std::string bytes) {
    return decompressed(
        {image.format, image.shape().extent_at(level), 1, false, {std::move(bytes)}});
  };
  for (ReplayPart& part : image.before) {
    replay.set_bytes(part, decoded(part.level, replay.bytes_of(part)).levels.front());
  }
  const uint32_t last = image.levels - 1;
  image.format =
      decoded(last, std::string(image_part(image, VK_IMAGE_ASPECT_COLOR_BIT, last, 0).size, '\0'))
          .format;
  image.flags &= ~VkFlags{VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT};
  for (ReplayView& view : replay.views) {
    view.format = view.resource == index ? image.format : view.format;
  }
}

/// It also takes from the scene what only the estimate needs of the replayed inputs.
Replay replay_for(const DeviceFacts& facts, Scene& scene) {
  for (BoundInput& input : scene.inputs) {
    if (input.table != no_index) {
      input.buffer = {};
      input.image = {};
    }
  }
  Replay replay = *scene.replay;
  for (uint32_t index = 0; index < replay.resources.size(); ++index) {
    if (!can_store(facts, replay.resources[index].format)) {
      decompress_image(index, replay);
    }
  }
  return replay;
}

}  // namespace

bool can_store(const DeviceFacts& facts, VkFormat format) {
  const FormatInfo info = describe_format(format);
  return !info.is_compressed() ||
         std::ranges::any_of(facts.compressions, [&](const std::string& start) {
           return info.name.starts_with(start);
         });
}

Connection::Connection(std::string name)
    : name_(name.empty() ? setting("SHADERLENS_DEVICE") : std::move(name)) {
  if (!std::filesystem::exists(tool_path(runner_name))) {
    provision("runner");
  }
  if (name_ != software_device) {
    describe();
    if (!found_.has_loader) {
      use_own_loader();
      describe();
    }
    const LiveDevice& device = found_.facts.device;
    if (!device.name.empty() && (!device.is_cpu || !name_.empty())) {
      return;
    }
    if (!name_.empty()) {
      found_.device_names.emplace_back(software_device);
      throw Error(Status::WrongUsage, fmt::format("there is no Vulkan device `{}`; there are: {}",
                                                  name_, fmt::join(found_.device_names, ", ")));
    }
    fell_back_ = true;
  }
  use_own_loader();
  variables_["VK_DRIVER_FILES"] =
      tool_path(software_device) / "share/vulkan/icd.d/lvp_icd.x86_64.json";
  name_.clear();
  describe();
  if (found_.facts.device.name.empty()) {
    throw Error(Status::ToolFailed, "lavapipe does not start, and there is no other Vulkan device");
  }
}

void Connection::describe() {
  found_ = ask({}, describing_limit);
}

void Connection::use_own_loader() {
  const std::filesystem::path folder = tool_path(software_device);
  if (!std::filesystem::exists(folder / ".complete")) {
    provision(software_device);
  }
  loader_ = folder / "lib/libvulkan.so.1";
  const std::string others = setting("VK_ADD_LAYER_PATH");
  variables_["VK_ADD_LAYER_PATH"] =
      (folder / "share/vulkan/explicit_layer.d").string() + (others.empty() ? "" : ":" + others);
}

RunOutcome Connection::ask(RunJob job, std::chrono::seconds time_limit) const {
  job.device = name_;
  job.validates = job.mode != RunMode::Describe && !setting("SHADERLENS_VALIDATE").empty();
  if (job.mode != RunMode::Describe && job.mode != RunMode::Compile) {
    const auto guard = [&](Job& own, const Scene& scene) {
      // What is kept must be where the shader put it.
      const bool may_wrap =
          job.kept_buffers.empty() && !job.wants_images && job.mode != RunMode::Outputs;
      spirv::add_guards(own, job.checks_bounds,
                        may_wrap ? short_buffers_of(scene, facts()) : ShortBuffers(),
                        scene.replay ? lay_out_addresses(*scene.replay, arena_margin)
                                     : std::vector<AddressRange>());
      if (!facts().has_16_bit_interface) {
        widen_interfaces(own);
      }
    };
    for (Scene& scene : job.scenes) {
      guard(scene.job, scene);
      if (scene.replay) {
        Replay own = replay_for(facts(), scene);
        for (Job& earlier : own.jobs) {
          guard(earlier, scene);
        }
        scene.replay = std::make_shared<const Replay>(std::move(own));
      }
      decompress_for(facts(), scene);
    }
    if (!job.scenes.empty()) {
      guard(job.counting.job, job.scenes.front());
      guard(job.clocking.job, job.scenes.front());
    }
  }
  const Completion completion = run({.program = tool_path(runner_name),
                                     .arguments = {loader_},
                                     .input = encode(job),
                                     .environment = environment_with(variables_),
                                     .time_limit = time_limit,
                                     .limits_memory = false});
  if (completion.exit_status != 0) {
    const std::vector<std::string> said = split_lines(decode_text(completion.errors));
    throw Error(Status::ToolFailed,
                fmt::format("the Vulkan driver {}{}",
                            completion.exit_status
                                ? fmt::format("failed with status {}", *completion.exit_status)
                                : completion.termination,
                            said.empty() ? "" : "; its last words: " + said.back()));
  }
  RunOutcome outcome = decode_run_outcome(completion.output);
  if (outcome.status != Status::Done) {
    throw Error(outcome.status, {Diagnostic{.message = outcome.message, .cause = outcome.cause}});
  }
  return outcome;
}

}  // namespace shaderlens::live
