// Each resource allows some number of waves, and the least of those fits. A workgroup's waves start
// together on one core, so what is left over after the last whole group stays empty.
#include <algorithm>

#include "base/assertion.hpp"
#include "shaderlens/analysis.hpp"

namespace shaderlens {
namespace {

unsigned divide_up(unsigned number, unsigned divisor) {
  return (number + divisor - 1) / divisor;
}

unsigned allocation(const Limit& limit, unsigned used) {
  const auto size = std::ranges::lower_bound(limit.sizes, used);
  return size != limit.sizes.end() ? *size : divide_up(used, limit.granule) * limit.granule;
}

/// Where a core's waves do not divide evenly among its units, this is the fullest unit's count.
unsigned waves_allowed(const Limit& limit, unsigned used, const Resources& resources) {
  if (used == 0) {
    return resources.max_waves;
  }
  const unsigned holders = limit.capacity / allocation(limit, used);
  return std::min(resources.max_waves, divide_up(holders * limit.waves_each, limit.shared_by));
}

unsigned in_whole_workgroups(unsigned waves, const Resources& resources) {
  if (resources.workgroup_waves == 0) {
    return waves;
  }
  const unsigned groups = waves * resources.units_per_core / resources.workgroup_waves;
  // A driver keeps to the registers and memory with which one whole workgroup fits.
  SHADERLENS_ASSERT(groups >= 1);
  return std::min(waves, divide_up(groups * resources.workgroup_waves, resources.units_per_core));
}

unsigned waves_that_fit(const std::vector<unsigned>& used, const Resources& resources) {
  unsigned waves = resources.max_waves;
  for (size_t index = 0; index < used.size(); ++index) {
    waves = std::min(waves, waves_allowed(resources.limits[index], used[index], resources));
  }
  return in_whole_workgroups(waves, resources);
}

/// Raises the goal one wave at a time until meeting it with every resource gains anything.
std::optional<OccupancyStep> find_next_step(const std::vector<unsigned>& present, unsigned waves,
                                            const Resources& resources) {
  for (unsigned goal = waves + 1; goal <= resources.max_waves; ++goal) {
    std::vector<unsigned> used = present;
    OccupancyStep step;
    for (size_t index = 0; index < used.size(); ++index) {
      const Limit& limit = resources.limits[index];
      while (waves_allowed(limit, used[index], resources) < goal) {
        --used[index];
      }
      if (used[index] == 0) {
        // To do without it altogether is no step.
        return std::nullopt;
      }
      if (used[index] != present[index]) {
        step.savings.push_back({limit.name, present[index] - used[index]});
      }
    }
    step.waves = waves_that_fit(used, resources);
    if (step.waves > waves) {
      return step;
    }
  }
  return std::nullopt;
}

}  // namespace

Occupancy compute_occupancy(const Resources& resources) {
  Occupancy occupancy{.waves = resources.max_waves, .limiter = "none"};
  const auto add = [&](const Allowance& allowance) {
    occupancy.allowances.push_back(allowance);
    if (allowance.waves < occupancy.waves) {
      occupancy.waves = allowance.waves;
      occupancy.limiter = allowance.limiter;
    }
  };
  std::vector<unsigned> used;
  for (const Limit& limit : resources.limits) {
    used.push_back(limit.used);
    add({limit.limiter, limit.name, limit.used, waves_allowed(limit, limit.used, resources)});
  }
  if (resources.workgroup_waves != 0) {
    const unsigned whole = in_whole_workgroups(occupancy.waves, resources);
    add({"workgroup", "waves in a workgroup", resources.workgroup_waves,
         whole < occupancy.waves ? whole : in_whole_workgroups(resources.max_waves, resources)});
  }
  occupancy.next_step = find_next_step(used, occupancy.waves, resources);
  return occupancy;
}

}  // namespace shaderlens
