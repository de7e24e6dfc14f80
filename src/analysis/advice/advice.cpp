#include <algorithm>
#include <set>

#include "analysis/advice/rules.hpp"
#include "base/assertion.hpp"

namespace shaderlens {
namespace advice {

Case::Case(const Shader& examined, const Traits& target, const Provenance& provenance)
    : shader(examined), traits(target), facts(provenance.facts) {
  for (Index at = 0; at < shader.listing.instructions.size(); ++at) {
    runs_.push_back(shader.cost.runs.blocks[block_of(shader.listing, at)]);
    fetches_.push_back(has(at, "texels") || (has(at, "load_bytes") && !has(at, "uniform")));
    if (runs_.back() <= 0) {
      continue;
    }
    for (const uint32_t origin : (*this)[at].origins) {
      if (const auto found = provenance.constructs.find(origin);
          found != provenance.constructs.end()) {
        translations.try_emplace(origin, &found->second).first->second.instructions.push_back(at);
      }
    }
    for (const Tag& tag : (*this)[at].tags) {
      Instructions& bearers = tagged_[tag.name];
      if (tag.value != 0 && (bearers.empty() || bearers.back() != at)) {
        bearers.push_back(at);
      }
    }
  }
}

Instructions Case::where(const std::function<bool(Index)>& test) const {
  Instructions found;
  for (Index at = 0; at < runs_.size(); ++at) {
    if (runs_[at] > 0 && test(at)) {
      found.push_back(at);
    }
  }
  return found;
}

Instructions Case::all() const {
  return where([](Index) { return true; });
}

Instructions Case::tagged(std::string_view tag) const {
  const auto found = tagged_.find(tag);
  return found == tagged_.end() ? Instructions() : found->second;
}

std::map<std::string, Instructions> Case::by_name(std::string Construct::* name) const {
  std::map<std::string, std::set<Index>> sets;
  for (const auto& [origin, translation] : translations) {
    sets[translation.construct->*name].insert(translation.instructions.begin(),
                                              translation.instructions.end());
  }
  sets.erase("");
  std::map<std::string, Instructions> lists;
  for (const auto& [key, set] : sets) {
    lists[key].assign(set.begin(), set.end());
  }
  return lists;
}

double Case::count(const Instructions& instructions) const {
  double total = 0;
  for (const Index at : instructions) {
    total += runs_[at] * (*this)[at].repeat;
  }
  return total;
}

double Case::sum(const Instructions& instructions, std::string_view tag) const {
  double total = 0;
  for (const Index at : instructions) {
    total += runs_[at] * tag_of((*this)[at], tag);
  }
  return total;
}

double Case::cycles(const Instructions& instructions) const {
  double total = 0;
  for (const Index at : instructions) {
    total += runs_[at] * shader.cost.instructions[at].cycles;
  }
  return total;
}

double Case::share(const Instructions& instructions) const {
  return shader.cost.total == 0 ? 0 : cycles(instructions) / shader.cost.total;
}

std::optional<Index> Case::hottest(const Instructions& instructions) const {
  std::map<std::pair<std::string, unsigned>, double> by_line;
  std::optional<Index> best;
  double most = -1;
  for (const Index at : instructions) {
    for (const Index index : shader.correlation.by_instruction[at]) {
      const Location& location = shader.correlation.locations[index];
      const double so_far = by_line[{location.file, location.line}] += cycles({at});
      if (so_far > most) {
        most = so_far;
        best = index;
      }
    }
  }
  return best;
}

Index Case::add_location(const Location& location) {
  added_locations.push_back(location);
  return static_cast<Index>(shader.correlation.locations.size() + added_locations.size() - 1);
}

void Case::report(Advice advice) {
  advice.location = advice.location ? advice.location : hottest(advice.instructions);
  // Sums in another order may differ in their last digits.
  SHADERLENS_ASSERT(advice.gain >= 0 && advice.gain < 1 + 1e-9);
  findings.push_back(std::move(advice));
}

}  // namespace advice

bool spills_to_memory(const Instruction& instruction) {
  return instruction.role == Role::Spill &&
         (tag_of(instruction, "scratch_access") != 0 || tag_of(instruction, "shared_bytes") != 0);
}

void add_advice(Shader& shader, const Traits& traits, const Provenance& provenance) {
  advice::Case subject(shader, traits, provenance);
  advice::check_registers(subject);
  advice::check_arithmetic(subject);
  advice::check_precision(subject);
  advice::check_memory(subject);
  advice::check_structure(subject);
  std::ranges::stable_sort(subject.findings, std::greater(), &Advice::gain);
  shader.advice = std::move(subject.findings);
  std::ranges::copy(subject.added_locations, std::back_inserter(shader.correlation.locations));
}

}  // namespace shaderlens
