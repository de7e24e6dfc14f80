#include "features/capture/counters.hpp"

#include "base/text.hpp"
#include "features/capture/format.hpp"

namespace shaderlens {
namespace capture {
namespace {

constexpr std::array<std::pair<const char*, const char*>, recording::statistic_count>
    statistic_texts = {{
        {"vertices", "Vertices that were assembled"},
        {"primitives", "Primitives that were assembled"},
        {"vertex invocations", "Runs of the vertex shader"},
        {"geometry invocations", "Runs of the geometry shader"},
        {"geometry primitives", "Primitives that the geometry shader made"},
        {"primitives before clipping", "Primitives that reached clipping"},
        {"primitives after clipping", "Primitives that clipping passed on"},
        {"fragment invocations", "Runs of the fragment shader; a device may count helper lanes"},
        {"patches", "Patches that the hull shader took"},
        {"domain invocations", "Runs of the domain shader"},
        {"compute invocations", "Runs of the compute shader"},
    }};

/// In the order of VkPerformanceCounterUnitKHR.
constexpr std::array unit_symbols = {"",  "%", "ns", "bytes", "bytes/s", "K",
                                     "W", "V", "A",  "Hz",    "cycles"};

/// Vulkan does not say what a percentage is of, so its name must. Hit rates and stalls are no load,
/// and neither is the share of time in which the GPU or one of its queues had any work.
bool names_a_load(const std::string& name) {
  const auto has_any = [lower = lower_case(name)](std::initializer_list<const char*> words) {
    return std::ranges::any_of(
        words, [&](const char* word) { return lower.find(word) != std::string::npos; });
  };
  return has_any({"busy", "active", "utiliz", "utilis", "throughput"}) &&
         !has_any({"gpu", "ring", "engine", "stall", "inactive"});
}

}  // namespace

std::vector<CaptureCounter> pipeline_statistics() {
  std::vector<CaptureCounter> counters;
  counters.reserve(statistic_texts.size());
  for (const auto& [name, description] : statistic_texts) {
    counters.push_back({name, "pipeline", description});
  }
  return counters;
}

CaptureCounter read_counter(const Tree& description) {
  const uint64_t unit = whole(description, "unit");
  CaptureCounter counter{name_in(description, "name"), name_in(description, "category"),
                         name_in(description, "description"),
                         unit < unit_symbols.size() ? unit_symbols.at(unit) : "", true};
  counter.is_load = counter.unit == "%" && names_a_load(counter.name);
  return counter;
}

}  // namespace capture

std::vector<Index> rank_units(const Capture& capture, const Event& event) {
  std::vector<Index> units;
  for (const auto& [counter, value] : event.values) {
    if (capture.counters[counter].is_load) {
      units.push_back(counter);
    }
  }
  std::ranges::stable_sort(units, std::greater(),
                           [&](Index counter) { return event.values.at(counter); });
  return units;
}

}  // namespace shaderlens
