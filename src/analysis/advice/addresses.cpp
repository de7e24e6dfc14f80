// Rules on where the lanes of a wave go in memory.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/advice/rules.hpp"
#include "analysis/estimate/first_cache.hpp"
#include "base/text.hpp"

namespace shaderlens::advice {
namespace {

using estimate::MachineAccess;
using estimate::Path;
using estimate::Scenario;
using estimate::TimeModel;

constexpr double sector_size = 32;
/// Also the size of one pass through the banks of shared memory.
constexpr double line_size = 128;
/// An access is wasteful if it takes this many times the sectors or passes that it needs.
constexpr double wasteful = 1.9;
/// Each takes a pass over the whole shader.
constexpr size_t most_resources_tried = 3;
/// So much shared memory costs little occupancy.
constexpr double spare_shared_bytes = 16384;
constexpr double ample_workgroup = 256;

using Accesses = std::vector<const MachineAccess*>;

/// The accesses that run and pass the test, by their key.
template <typename Test, typename Key>
auto group_accesses(const Case& subject, Test test, Key key) {
  std::map<std::invoke_result_t<Key, const MachineAccess&>, Accesses> groups;
  for (const MachineAccess& access : subject.model.likely().accesses) {
    if (subject.runs(access.at) > 0 && test(access)) {
      groups[key(access)].push_back(&access);
    }
  }
  return groups;
}

std::optional<Index> resource_of(const MachineAccess& access) {
  return access.pattern.resource;
}

Instructions instructions_of(const Accesses& accesses) {
  Instructions instructions;
  for (const MachineAccess* access : accesses) {
    instructions.push_back(access->at);
  }
  return instructions;
}

const MachineAccess& dearest_of(const Case& subject, const Accesses& accesses) {
  return *std::ranges::max(accesses, {},
                           [&](const MachineAccess* each) { return subject.weight(each->at); });
}

std::string quoted_or(const std::string& name, const char* otherwise) {
  return name.empty() ? otherwise : "`" + name + "`";
}

std::string name_of_resource(const Case& subject, std::optional<Index> resource,
                             const char* otherwise) {
  return quoted_or(resource ? subject.model.likely().resources[*resource].name : "", otherwise);
}

/// The compiler may have merged several accesses into this one.
double width_of(const MachineAccess& access) {
  return std::max(access.pattern.bytes, access.lane_bytes);
}

AccessSample ordered(const MachineAccess& access) {
  AccessSample pattern = access.pattern;
  pattern.bytes = width_of(access);
  pattern = estimate::in_order(pattern);
  pattern.bytes = access.pattern.bytes;
  return pattern;
}

double used_bytes(const MachineAccess& access) {
  return access.pattern.addresses * width_of(access);
}

bool is_uncoalesced(const Case& subject, const MachineAccess& access) {
  const AccessSample& pattern = access.pattern;
  // One more sector is the price of not being aligned.
  return pattern.resource && pattern.space == MemorySpace::Buffer &&
         pattern.kind != AccessKind::Atomic && pattern.addresses >= 4 &&
         !subject.rests_on_noise(pattern) &&
         pattern.sectors >= 1 + (wasteful * std::ceil(used_bytes(access) / sector_size));
}

/// In order, the reads or the writes of a buffer bring in no more than the bytes that they use.
/// Returns what they then bring in for a wave.
double put_in_order(const Accesses& stream, const Case& subject, Scenario& scenario) {
  const MachineAccess* first = subject.model.likely().accesses.data();
  double fresh = 0;
  double used = 0;
  double touched = 0;
  for (const MachineAccess* access : stream) {
    const double runs = subject.runs(access->at) * access->share;
    fresh += runs * access->pattern.first_touches * access->pattern.sectors * sector_size;
    used += subject.runs(access->at) * access->pattern.addresses * access->moved_bytes();
    touched += runs * ordered(*access).sectors * sector_size;
  }
  const double first_touches = touched > 0 ? std::min({fresh, used, touched}) / touched : 1;
  const double again = touched > 0 ? std::max(0.0, 1 - (fresh / used)) : 0;
  for (const MachineAccess* access : stream) {
    AccessSample& pattern = scenario.accesses[static_cast<size_t>(access - first)].pattern;
    pattern = ordered(*access);
    pattern.first_touches = first_touches;
    for (double& share : pattern.reuse) {
      share *= again;
    }
  }
  return std::min(fresh, used);
}

Scenario with_coalesced(const Case& subject, Index resource, const Accesses& accesses) {
  Scenario scenario = subject.model.likely();
  double wave_bytes = 0;
  for (const AccessKind kind : {AccessKind::Load, AccessKind::Store}) {
    Accesses stream = accesses;
    std::erase_if(stream, [&](const MachineAccess* each) { return each->pattern.kind != kind; });
    wave_bytes = std::max(wave_bytes, put_in_order(stream, subject, scenario));
  }
  const double group_bytes = wave_bytes * subject.waves_in_group();
  ResourceSample& whole = scenario.resources[resource];
  whole.span = std::min(whole.span, group_bytes * scenario.launch.group_count());
  whole.group_span = std::min({whole.group_span, group_bytes, whole.span});
  return scenario;
}

std::string remedy_for_stride(const Case& subject, const MachineAccess& access) {
  const AccessSample& pattern = access.pattern;
  const Launch& launch = subject.model.likely().launch;
  const bool has_rows = launch.group_size[1] > 1;
  const ResourceSample& resource = subject.model.likely().resources[pattern.resource.value_or(0)];
  if (pattern.guesswork.data || (!has_rows && resource.group_span > resource.span / 2 &&
                                 pattern.lines > 0.9 * pattern.addresses)) {
    return "sort or group the data, so that neighbouring lanes get neighbouring indices";
  }
  if (launch.has_workgroups() && has_rows &&
      launch.group_size[0] * width_of(access) < sector_size) {
    return fmt::format(
        "if the buffer is stored by rows, make the workgroup wider than {} in x; "
        "the lanes of a wave count along x first",
        launch.group_size[0]);
  }
  if (has_rows && 2 * pattern.lines >= std::min<double>(pattern.addresses, launch.group_size[0])) {
    return launch.has_workgroups()
               ? fmt::format(
                     "change the index order so that x, and not y, steps from one element "
                     "to the next; for a transpose, go through a tile in {}",
                     subject.words.shared_memory)
               : "change the index order so that x, and not y, steps from one element to the next";
  }
  return "change the layout so that neighbouring lanes use neighbouring elements: give each member "
         "of a struct its own array, or let a loop step by the number of lanes";
}

/// The lines give the stride only if they are used as evenly as a stride would use them.
std::string describe_spread(const AccessSample& pattern) {
  if (pattern.lines >= 0.9 * pattern.addresses) {
    return "each have a cache line of their own";
  }
  const double even = std::min(pattern.addresses, pattern.lines * line_size / sector_size);
  return pattern.sectors >= 0.9 * even ? fmt::format("lie about {:.0f} bytes apart",
                                                     pattern.lines * line_size / pattern.addresses)
                                       : "lie far apart, a few at a time";
}

void report_uncoalesced(Case& subject, Index resource, const Accesses& accesses) {
  const MachineAccess& dearest = dearest_of(subject, accesses);
  const AccessSample& pattern = dearest.pattern;
  subject.report(
      {.id = "uncoalesced",
       .message = fmt::format("{} {} are not coalesced",
                              pattern.kind == AccessKind::Store ? "writes to" : "reads of",
                              name_of_resource(subject, resource, "a buffer")),
       .evidence = fmt::format(
           "the lanes {}, so a wave touches {:.0f} lines of 128 bytes where {:.0f} would hold "
           "what it uses",
           describe_spread(pattern), pattern.lines, std::ceil(used_bytes(dearest) / line_size)),
       .remedy = remedy_for_stride(subject, dearest),
       .location = subject.hottest({dearest.at}),
       .instructions = instructions_of(accesses)},
      subject.relief().turn_into(with_coalesced(subject, resource, accesses)));
}

void check_coalescing(Case& subject) {
  const auto groups = group_accesses(
      subject, [&](const MachineAccess& each) { return is_uncoalesced(subject, each); },
      [](const MachineAccess& each) { return each.pattern.resource.value_or(0); });
  std::vector<std::pair<double, Index>> candidates;
  for (const auto& [resource, accesses] : groups) {
    const double most = subject.relief().remove(instructions_of(accesses)).saving();
    if (subject.is_worthwhile(most)) {
      candidates.emplace_back(most, resource);
    }
  }
  std::ranges::sort(candidates, std::greater());
  candidates.resize(std::min(candidates.size(), most_resources_tried));
  for (const auto& [most, resource] : candidates) {
    report_uncoalesced(subject, resource, groups.at(resource));
  }
}

/// How the time of an access on its path would change as `changed`.
double cycle_ratio(const Case& subject, const MachineAccess& access, const MachineAccess& changed) {
  const estimate::Hardware& hardware = subject.model.hardware();
  return path_cycles(changed, hardware).cycles / path_cycles(access, hardware).cycles;
}

Construct shared_construct(const Case& subject, const MachineAccess& access) {
  for (const uint32_t origin : subject[access.at].origins) {
    const auto found = subject.translations.find(origin);
    if (found != subject.translations.end() && !found->second.construct->shared_array.empty()) {
      return *found->second.construct;
    }
  }
  return {};
}

double conflict_of(const MachineAccess& access) {
  return access.pattern.bank_passes / ordered(access).bank_passes;
}

std::string remedy_for_banks(const Construct& array, const MachineAccess& access) {
  if (array.row_length != 0 && array.row_length % 2 == 0) {
    return fmt::format("pad its rows from {} to {} elements, so that a column lies in all banks",
                       array.row_length, array.row_length + 1);
  }
  const double each = std::max(1.0, std::floor(line_size / std::max(access.pattern.bytes, 4.0)));
  return fmt::format(
      "let neighbouring lanes use neighbouring elements, or pad the array with one "
      "element after every {0}: index it with i + i / {0}",
      each);
}

void check_banks(Case& subject) {
  const auto conflicts = [&](const MachineAccess& access) {
    return access.path == Path::Shared && access.share > 0 && !access.pattern.guesswork.data &&
           access.pattern.bank_passes > 0 && conflict_of(access) >= wasteful;
  };
  const auto array_of = [&](const MachineAccess& access) {
    return shared_construct(subject, access).shared_array;
  };
  for (const auto& [name, accesses] : group_accesses(subject, conflicts, array_of)) {
    Relief relief = subject.relief();
    for (const MachineAccess* access : accesses) {
      MachineAccess spread = *access;
      spread.pattern.bank_passes = ordered(*access).bank_passes;
      relief.remove_from(TimeModel::shared_memory, {access->at},
                         1 - cycle_ratio(subject, *access, spread));
    }
    const MachineAccess& dearest = dearest_of(subject, accesses);
    subject.report(
        {.id = "bank-conflicts",
         .message = "lanes meet in the same banks of " + quoted_or(name, "shared memory"),
         .evidence =
             fmt::format("a wave takes {} passes through the 32 banks, where {} would do",
                         figure(dearest.pattern.bank_passes), figure(ordered(dearest).bank_passes)),
         .remedy = remedy_for_banks(shared_construct(subject, dearest), dearest),
         .instructions = instructions_of(accesses)},
        relief);
  }
}

std::string doubt_about(const Case& subject, const AccessSample& pattern) {
  return subject.rests_on_noise(pattern) ? "; that depends on data, for which noise stands in" : "";
}

void check_constants(Case& subject) {
  const auto takes_turns = [&](const MachineAccess& access) {
    return access.pattern.addresses >= 2 &&
           path_cycles(access, subject.model.hardware()).path == Path::Constant;
  };
  for (const auto& [resource, accesses] : group_accesses(subject, takes_turns, resource_of)) {
    Relief relief = subject.relief();
    for (const MachineAccess* access : accesses) {
      MachineAccess moved = *access;
      moved.path = Path::Buffer;
      moved.pattern.space = MemorySpace::Buffer;
      const double before = relief.total(TimeModel::constant);
      relief.remove_from(TimeModel::constant, {access->at});
      relief.set(TimeModel::load_store, relief.total(TimeModel::load_store) +
                                            ((before - relief.total(TimeModel::constant)) *
                                             cycle_ratio(subject, *access, moved)));
    }
    const AccessSample& pattern = dearest_of(subject, accesses).pattern;
    subject.report(
        {.id = "divergent-constants",
         .message = fmt::format("lanes read different elements of {}, and take turns",
                                name_of_resource(subject, resource, "a constant array")),
         .evidence = fmt::format("this card reads constants one address at a time, and a wave has "
                                 "{} addresses here{}",
                                 figure(pattern.addresses), doubt_about(subject, pattern)),
         .remedy = fmt::format("keep the array in {}, or compute the value",
                               subject.words.storage_buffer),
         .instructions = instructions_of(accesses)},
        relief);
  }
}

/// The share of an atomic's turns that would be left, and how to get there.
struct Combination {
  double left = 1;
  std::string remedy;
};

Combination combination_for(const Case& subject, const MachineAccess& access) {
  const AccessSample& pattern = access.pattern;
  const Scenario& likely = subject.model.likely();
  const bool is_single = pattern.addresses <= 1;
  const double turns = estimate::atomic_turns(pattern, subject.model.hardware());
  const double span = pattern.resource ? likely.resources[*pattern.resource].span : 0;
  if (likely.launch.has_workgroups() && (is_single || span <= spare_shared_bytes)) {
    const bool is_small = subject.waves_in_group() < 2;
    const double waves =
        is_small ? ample_workgroup / subject.shader.listing.wave_size : subject.waves_in_group();
    const double runs = std::max(1.0, waves * subject.runs(access.at));
    const double sectors =
        is_single ? 1 : std::min(std::ceil(span / sector_size), pattern.sectors * runs);
    return {sectors / (turns * runs),
            fmt::format("combine the values of a workgroup{} with atomics in {}, and then let it "
                        "update each address once",
                        is_small ? fmt::format(" of {} threads", ample_workgroup) : "",
                        subject.words.shared_memory)};
  }
  if (turns <= pattern.sectors) {
    return {};
  }
  return {pattern.sectors / turns,
          fmt::format("combine the lanes that have one address, as with {}, and let one of them do "
                      "the atomic",
                      subject.words.wave_sum)};
}

void check_atomics(Case& subject) {
  const auto is_atomic = [](const MachineAccess& access) {
    return access.pattern.kind == AccessKind::Atomic && access.path != Path::Shared;
  };
  for (const auto& [resource, accesses] : group_accesses(subject, is_atomic, resource_of)) {
    Relief relief = subject.relief();
    for (const MachineAccess* access : accesses) {
      relief.remove_from(TimeModel::atomics, {access->at},
                         std::max(0.0, 1 - combination_for(subject, *access).left));
    }
    const MachineAccess& dearest = dearest_of(subject, accesses);
    const AccessSample& pattern = dearest.pattern;
    const std::string remedy = combination_for(subject, dearest).remedy;
    if (remedy.empty()) {
      continue;
    }
    subject.report(
        {.id = "contended-atomics",
         .message = fmt::format("atomics on {} wait for each other",
                                name_of_resource(subject, resource, "one buffer")),
         .evidence =
             estimate::atomic_turns(pattern, subject.model.hardware()) <= 1
                 ? "the lanes of a wave share one address and are combined, but the waves still "
                   "take turns"
                 : fmt::format("a wave has {}, with up to {} on one, and other "
                               "workgroups use the same lines{}",
                               figure_of(pattern.addresses, "address"),
                               figure_of(pattern.repeats, "lane"), doubt_about(subject, pattern)),
         .remedy = remedy,
         .instructions = instructions_of(accesses)},
        relief);
  }
}

/// For each loop of the machine code, whether a loop of the source ends in it.
std::vector<bool> find_source_loops(const Case& subject, const StageSample& sample) {
  std::set<uint32_t> exits;
  for (const LoopSample& loop : sample.loops) {
    exits.insert(loop.exits.begin(), loop.exits.end());
  }
  const Shader& shader = subject.shader;
  std::vector<bool> found(shader.control_flow.loops.size());
  for (Index index = 0; index < shader.listing.blocks.size(); ++index) {
    const Block& block = shader.listing.blocks[index];
    const std::optional<Index> loop = shader.control_flow.blocks[index].loop;
    for (Index at = block.first; loop && at < block.end(); ++at) {
      if (subject[at].bound || std::ranges::any_of(subject[at].origins, [&](uint32_t origin) {
            return exits.contains(origin);
          })) {
        found[*loop] = true;
      }
    }
  }
  return found;
}

/// A waterfall is a loop that the driver put round an access to a resource.
void check_waterfalls(Case& subject, const StageSample& sample) {
  const Shader& shader = subject.shader;
  const std::vector<bool> is_in_source = find_source_loops(subject, sample);
  const auto loop_of = [&](const MachineAccess& access) {
    return shader.control_flow.blocks[access.block].loop;
  };
  const auto is_in_waterfall = [&](const MachineAccess& access) {
    const std::optional<Index> loop = loop_of(access);
    return loop && !is_in_source[*loop] && access.pattern.resource &&
           (access.pattern.kind != AccessKind::Atomic || access.pattern.descriptors > 1);
  };
  for (const auto& [resource, accesses] : group_accesses(subject, is_in_waterfall, resource_of)) {
    std::map<Index, double> trips;
    for (const MachineAccess* access : accesses) {
      trips.emplace(loop_of(*access).value_or(0), std::max(access->pattern.descriptors, 1.0));
    }
    // One trip's work stays, without what steers the loop.
    Relief relief = subject.relief();
    for (const auto& [loop, count] : trips) {
      for (const Index index : shader.control_flow.loops[loop].blocks) {
        const Block& block = shader.listing.blocks[index];
        for (Index at = block.first; at < block.end(); ++at) {
          relief.remove({at}, subject[at].role == Role::Control ? 1 : 1 - (1 / count));
        }
      }
    }
    const AccessSample& pattern = dearest_of(subject, accesses).pattern;
    subject.report(
        {.id = "waterfall",
         .message = fmt::format("a non-uniform index into {} makes a waterfall loop",
                                name_of_resource(subject, resource, "an array of descriptors")),
         .evidence = fmt::format("the driver repeats the access for each descriptor in a wave, "
                                 "which is {} here on average{}",
                                 figure(pattern.descriptors), doubt_about(subject, pattern)),
         .remedy =
             fmt::format("make the index the same for a whole draw or workgroup and then drop "
                         "{}, or merge the resources into one array texture or buffer",
                         subject.words.non_uniform),
         .instructions = instructions_of(accesses)},
        relief);
  }
}

}  // namespace

void check_addresses(Case& subject) {
  const StageSample* sample = subject.model.grounds().sample;
  if (sample == nullptr) {
    return;
  }
  check_coalescing(subject);
  check_banks(subject);
  check_constants(subject);
  check_atomics(subject);
  check_waterfalls(subject, *sample);
}

}  // namespace shaderlens::advice
