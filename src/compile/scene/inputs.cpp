#include "compile/scene/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/text.hpp"

namespace shaderlens::live {

const Setting* WorkloadInputs::take(const std::vector<Setting>& settings, const std::string& name) {
  const Setting* best = nullptr;
  for (const Setting& setting : settings) {
    if (("." + name).ends_with("." + setting.name) ||
        ("." + known_as(name)).ends_with("." + setting.name)) {
      taken_.insert(&setting);
      best = best == nullptr || setting.name.size() > best->name.size() ? &setting : best;
    }
  }
  return best;
}

const Setting* WorkloadInputs::value_for(const std::string& name) {
  const Setting* given = take(workload_.values, name);
  return given != nullptr ? given : take(usual_values, name);
}

const Setting* WorkloadInputs::file_for(const std::string& name) {
  file_names_.insert(name);
  const Setting* file = take(workload_.files, name);
  return is_sketch ? nullptr : file;
}

const Setting* WorkloadInputs::texture_for(const std::string& name) {
  texture_names_.insert(name);
  return take(workload_.textures, name);
}

uint64_t WorkloadInputs::seed_for(const std::string& name) const {
  const std::string& known = known_as(name);
  return XXH3_64bits_withSeed(known.data(), known.size(), workload_.seed);
}

double WorkloadInputs::scale_for(const std::string& name) const {
  const bool is_scaled =
      float_scale <= 1 || hints_at(name.substr(name.rfind('.') + 1),
                                   {"intens", "exposure", "bright", "lumin", "emissi", "radiance",
                                    "power", "shininess", "radius", "range", "scale", "freq"});
  return is_scaled ? float_scale : 1;
}

const std::string& WorkloadInputs::known_as(const std::string& name) const {
  const auto former = former_names.find(name);
  return former == former_names.end() ? name : former->second;
}

void WorkloadInputs::note(const std::string& name, const std::string& value, bool is_synthetic) {
  if (noted_.insert(name).second) {
    notes_.push_back({name, value, is_synthetic});
  }
}

void WorkloadInputs::note_as_recorded(const std::set<std::string>& own,
                                      const std::map<std::string, InputValue>& said) {
  for (InputValue& note : notes_) {
    const std::string whole = note.name.substr(0, note.name.find_first_of(".["));
    if (!note.is_synthetic || own.contains(whole) || own.contains(note.name)) {
      continue;
    }
    const auto found = said.find(said.contains(note.name) ? note.name : whole);
    note.value = found == said.end() ? "as recorded" : found->second.value;
    note.is_synthetic = found != said.end() && found->second.is_synthetic;
  }
}

std::vector<Diagnostic> WorkloadInputs::find_untaken() const {
  std::vector<Diagnostic> errors;
  std::set<std::string> value_names;
  for (const InputValue& note : notes_) {
    if (!file_names_.contains(note.name)) {
      value_names.insert(note.name);
    }
  }
  const auto check = [&](const std::vector<Setting>& settings, const std::set<std::string>& names,
                         const char* what) {
    for (const Setting& setting : settings) {
      if (!taken_.contains(&setting)) {
        errors.push_back(
            {.message = fmt::format("the shader reads no {} `{}`; {}{}", what, setting.name,
                                    names.empty() ? "it reads none" : "there are ",
                                    fmt::join(names, ", ")),
             .unread_input = setting.name});
      }
    }
  };
  check(workload_.files, file_names_, "texture or buffer");
  check(workload_.textures, texture_names_, "texture");
  check(workload_.values, value_names, "value");
  return errors;
}

void WorkloadInputs::check_all_taken() const {
  if (std::vector<Diagnostic> errors = find_untaken(); !errors.empty()) {
    throw Error(Status::WrongUsage, std::move(errors));
  }
}

uint64_t default_elements(const WorkloadInputs& workload_inputs, double reach, uint64_t stride) {
  constexpr uint64_t most_bytes = 1 << 30;
  const uint64_t most = std::max<uint64_t>(most_bytes / stride, 1);
  const auto reached = static_cast<uint64_t>(std::min(std::ceil(reach), static_cast<double>(most)));
  return std::min(std::max(workload_inputs.invocations(), reached), most);
}

double next_fraction(std::mt19937_64& random) {
  // No more bits than a float has, so that rounding cannot make it 1.
  constexpr int bits = 24;
  return std::ldexp(static_cast<double>(random() >> (64 - bits)), -bits);
}

std::vector<std::string> split_values(const std::string& text) {
  std::vector<std::string> values;
  std::istringstream list(text);
  for (std::string value; std::getline(list >> std::ws, value, ',');) {
    values.push_back(value);
  }
  values.resize(std::max<size_t>(values.size(), 1));
  return values;
}

bool hints_at(const std::string& name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

}  // namespace shaderlens::live
