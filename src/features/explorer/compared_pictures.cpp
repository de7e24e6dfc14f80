#include "features/explorer/compared_pictures.hpp"

#include "analysis/outputs/differences.hpp"
#include "model/measurement_json.hpp"
#include "model/result_json.hpp"
#include "model/texels.hpp"

namespace shaderlens {
namespace explorer {
namespace {

constexpr unsigned comparisons_kept = 3;

bool can_be_shown(const outputs::OutputPair& pair, const OutputDiff& diff) {
  return diff.problem.empty() && !pair.after->is_buffer();
}

}  // namespace

OutputsReply ComparedPictures::compare(const Request& before, const Request& after) {
  const auto runs = std::make_shared<const outputs::ComparedRuns>(
      outputs::compare_runs(outputs::Rig(after.device), before, after));
  OutputsReply reply{.comparison = runs->comparison};
  const std::vector<outputs::OutputPair> pairs = outputs::pair_outputs(runs->before, runs->after);
  for (size_t index = 0; index < pairs.size(); ++index) {
    if (can_be_shown(pairs[index], reply.comparison.outputs[index])) {
      const Texture& texture = pairs[index].after->written.texture;
      reply.pictures.push_back({index, texture.extent[0], texture.extent[1], texture.slices(),
                                TexelCodec(texture.format).channels()});
    }
  }
  const std::scoped_lock lock(mutex_);
  reply.run = ++count_;
  runs_[reply.run] = runs;
  runs_.erase(reply.run - comparisons_kept);
  return reply;
}

std::string ComparedPictures::planes_of(unsigned run, size_t output, uint32_t slice) {
  std::unique_lock lock(mutex_);
  const auto runs = runs_.contains(run) ? runs_[run] : nullptr;
  lock.unlock();
  const std::vector<outputs::OutputPair> pairs =
      runs ? outputs::pair_outputs(runs->before, runs->after) : std::vector<outputs::OutputPair>();
  if (output >= pairs.size() || !can_be_shown(pairs[output], runs->comparison.outputs[output]) ||
      slice >= pairs[output].after->written.texture.slices()) {
    throw Error(Status::WrongUsage, "this picture is no longer kept; run both sides again");
  }
  std::string bytes;
  const auto add = [&](const outputs::Plane& plane) {
    bytes.append(reinterpret_cast<const char*>(plane.data()), plane.size() * sizeof(float));
  };
  std::vector<Texture> sides;
  for (const Output* side : {pairs[output].before, pairs[output].after}) {
    Texture& texture = sides.emplace_back(slice_of(side->written.texture, slice));
    if (runs->is_upside_down) {
      turn_upside_down(texture);
    }
    std::ranges::for_each(outputs::channels_of(texture), add);
  }
  add(outputs::flip_of(sides.front(), sides.back()));
  return bytes;
}

}  // namespace explorer

template <>
void describe_json(JsonObject<explorer::ShownOutput>& object) {
  using explorer::ShownOutput;
  object.name("ShownOutput");
  object.field("output", &ShownOutput::output);
  object.field("width", &ShownOutput::width);
  object.field("height", &ShownOutput::height);
  object.field("slices", &ShownOutput::slices);
  object.field("channels", &ShownOutput::channels);
}

template <>
void describe_json(JsonObject<explorer::OutputsReply>& object) {
  object.name("OutputsReply");
  object.field("run", &explorer::OutputsReply::run);
  object.field("pictures", &explorer::OutputsReply::pictures);
  object.field("outputs", [](auto& it) { return it.comparison.outputs; });
  object.field("ranges", [](auto& it) { return it.comparison.ranges; });
  object.field("device", [](auto& it) { return it.comparison.device; });
  object.field("workload", [](auto& it) { return it.comparison.workload; });
  object.field("inputs", [](auto& it) { return it.comparison.inputs; });
  object.field("diagnostics", [](auto& it) { return it.comparison.diagnostics; });
}

}  // namespace shaderlens
