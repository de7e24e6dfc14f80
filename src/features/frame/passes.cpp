#include "features/frame/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/hash.hpp"
#include "compile/spirv/module.hpp"
#include "features/capture/contents.hpp"

namespace shaderlens::frame {
namespace {

std::optional<Index> nearest(const Capture& capture, Index event, EventKind kind) {
  std::optional<Index> at = event;
  while (at && capture.events[*at].kind != kind) {
    at = capture.events[*at].parent;
  }
  return at;
}

/// A marker within a pass names it if it holds all its draws.
std::optional<Index> marker_of(const Capture& capture, Index first_action) {
  const unsigned actions = capture.events[pass_around(capture, first_action)].actions;
  std::optional<Index> marker = nearest(capture, first_action, EventKind::Marker);
  while (marker && capture.events[*marker].actions < actions) {
    marker = nearest(capture, capture.events[*marker].parent.value_or(0), EventKind::Marker);
  }
  return marker;
}

FramePass start_pass(const Capture& capture, Index action) {
  FramePass pass{.event = pass_around(capture, action)};
  const Event& own = capture.events[pass.event];
  if (const std::optional<Index> marker = marker_of(capture, action)) {
    pass.name = capture.events[*marker].name;
  } else if (own.pipeline) {
    pass.name = capture.pipelines[*own.pipeline].name;
  }
  pass.is_named = !pass.name.empty();
  if (!pass.is_named) {
    pass.name = own.size ? fmt::format("{} {}", own.name, fmt::join(*own.size, "x")) : own.name;
  }
  return pass;
}

bool continues(const Capture& capture, Index earlier, Index action) {
  const Index pass = pass_around(capture, action);
  const Index other = pass_around(capture, earlier);
  if (pass != action || other != earlier) {
    return pass == other;
  }
  const Event& own = capture.events[action];
  return own.parent == capture.events[earlier].parent &&
         (marker_of(capture, action) || own.pipeline == capture.events[earlier].pipeline);
}

/// Names, lines and the source's text are no part of it.
std::string hash_of_code(const std::string& bytes) {
  using enum spv::Op;
  constexpr std::array told = {
      OpSourceContinued, OpSource, OpSourceExtension, OpName,           OpMemberName,
      OpString,          OpLine,   OpNoLine,          OpModuleProcessed};
  try {
    spirv::Module module = spirv::parse(bytes, "");
    std::erase_if(module.operations, [&](const spirv::Operation& each) {
      return std::ranges::count(told, each.opcode) != 0;
    });
    return hash_of(fmt::to_string(fmt::join(to_words(module), " ")));
  } catch (const Error&) {
    // The estimate names its pipeline as left out.
    return hash_of(bytes);
  }
}

std::optional<double> measured_time(const Capture& capture, const Pass& pass) {
  const Event& first = capture.events[pass.summary.event];
  const bool is_whole = first.kind == EventKind::Pass && first.actions == pass.actions.size();
  double sum = 0;
  for (const Index index : is_whole ? std::vector{pass.summary.event} : pass.actions) {
    const std::optional<double> time = capture.events[index].time;
    if (!time || capture.is_cpu) {
      return std::nullopt;
    }
    sum += *time / 1e3;
  }
  return sum;
}

}  // namespace

Index end_of(const Capture& capture, Index event) {
  const Event& own = capture::event_at(capture, event);
  Index end = event + 1;
  while (end < capture.events.size() && capture.events[end].depth > own.depth) {
    ++end;
  }
  return end;
}

std::vector<Index> actions_in(const Capture& capture, Index event) {
  std::vector<Index> actions;
  for (const Index end = end_of(capture, event); event < end; ++event) {
    if (capture.events[event].is_action()) {
      actions.push_back(event);
    }
  }
  return actions;
}

Index pass_around(const Capture& capture, Index event) {
  return nearest(capture, event, EventKind::Pass).value_or(event);
}

double largest_share(const FrameEstimate& frame, const FrameTimes& times) {
  double largest = 0;
  for (size_t card = 0; card < times.size(); ++card) {
    largest = std::max(
        largest, times[card].microseconds / std::max(frame.cards[card].time.microseconds, 1e-9));
  }
  return largest;
}

std::vector<Pass> passes_in(const Capture& capture, Index event) {
  std::vector<Pass> passes;
  for (const Index action : actions_in(capture, event)) {
    if (passes.empty() || !continues(capture, passes.back().actions.back(), action)) {
      passes.push_back({start_pass(capture, action)});
    }
    passes.back().actions.push_back(action);
  }
  std::map<uint64_t, std::string> hashes;
  for (Pass& pass : passes) {
    std::set<Index> pipelines;
    for (const Index action : pass.actions) {
      if (const std::optional<Index> pipeline = capture.events[action].pipeline) {
        pipelines.insert(*pipeline);
      }
    }
    std::set<std::string> shaders;
    for (const Index pipeline : pipelines) {
      for (const CapturedStage& stage : capture.pipelines[pipeline].stages) {
        const auto found = capture.contents->modules.find(stage.module);
        if (!hashes.contains(stage.module) && found != capture.contents->modules.end()) {
          hashes[stage.module] = hash_of_code(found->second());
        }
        shaders.insert(hashes[stage.module] + stage.entry);
      }
    }
    pass.summary.actions = static_cast<unsigned>(pass.actions.size());
    pass.summary.pipelines = {pipelines.begin(), pipelines.end()};
    pass.summary.shaders_hash = hash_of(fmt::to_string(fmt::join(shaders, " ")));
    pass.summary.has_inputs = std::ranges::all_of(
        pass.actions, [&](Index each) { return capture.events[each].has_inputs; });
    pass.summary.has_counts = std::ranges::all_of(
        pipelines, [&](Index each) { return capture.pipelines[each].has_counts; });
    pass.summary.measured = measured_time(capture, pass);
  }
  return passes;
}

}  // namespace shaderlens::frame
