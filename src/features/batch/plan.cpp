#include "features/batch/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "model/result_json.hpp"
#include "model/settings.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens::batch {
namespace {

/// One that is neither in nor above `root` may be anywhere on another machine, so only its name
/// counts.
std::string portable_path(const std::string& path, const std::filesystem::path& root) {
  const std::filesystem::path full = full_path(path);
  return path_within(full, root)
      .value_or(path_within(root, full) ? full.lexically_relative(root) : full.filename());
}

std::string describe_group(const Group& group, const std::filesystem::path& root) {
  Settings settings = settings_of(group.request);
  for (std::string& folder : settings.include_folders) {
    folder = portable_path(folder, root);
  }
  move_files(settings, "", [&](const std::string& path) { return portable_path(path, root); });
  std::string text =
      fmt::format("{:?} {} {} {}", group.label, group.pipelines, compact_json(json_of(settings)),
                  compact_json(json_of(settings.workload)));
  for (const Axis& axis : group.matrix) {
    for (const Choice& choice : axis) {
      text += fmt::format(" {:?} {:?} {}", choice.name, choice.define, choice.is_constant);
    }
  }
  for (const Input& input : group.request.inputs) {
    const bool has_own_path = group.paths.empty() && !group.capture;
    text += fmt::format(
        " {:?} {} {} {:?} {:?} {} {}", has_own_path ? portable_path(input.path, root) : "",
        input.language ? name_of(*input.language) : "", input.stage ? name_of(*input.stage) : "",
        input.entry, input.profile, input.defines, input.flags);
  }
  for (const std::string& path : group.paths) {
    text += fmt::format(" {:?}", portable_path(path, root));
  }
  return text;
}

}  // namespace

Plan::Plan(const BatchOptions& options) : sources_(sources_of(options.paths)) {
  const std::vector<PatternRoot> roots = roots_of(sources_);
  for (size_t index = 0; index < sources_.size(); ++index) {
    const std::string& path = options.paths[index];
    if (is_capture(path)) {
      if (Group group = group_of_capture(path, options.request); !group.pipelines.empty()) {
        add(std::move(group));
      }
    } else if (sources_[index].kind == BatchSource::Kind::Manifest) {
      add_manifest(options, sources_[index]);
    } else if (Group group{.request = options.request,
                           .paths = find_shaders(path, {options.excluded, roots[index]})};
               !group.paths.empty()) {
      group.request.inputs.resize(1);
      add(std::move(group));
    }
  }
  if (size() == 0) {
    throw Error(Status::InputFailed,
                fmt::format("found no shader in {}", fmt::join(options.paths, ", ")));
  }
}

void Plan::add_manifest(const BatchOptions& options, BatchSource& source) {
  std::set<std::string> targets;
  source.begin = size();
  for (Group& group : read_manifest(source.path, options).groups) {
    add(std::move(group));
    targets.insert(groups_.back().request.targets.begin(), groups_.back().request.targets.end());
  }
  source.end = size();
  source.targets.assign(targets.begin(), targets.end());
}

void Plan::add(Group group) {
  group.request.targets = canonical_cards(group.request.targets);
  const size_t inputs = std::max({group.paths.size(), group.pipelines.size(), size_t{1}});
  ends_.push_back(size() + (inputs * permutations_of(group.matrix)));
  groups_.push_back(std::move(group));
  if (size() > limits::pipelines) {
    throw Error(
        Status::InputFailed,
        fmt::format("this batch has over {} pipelines, which is the limit", limits::pipelines));
  }
}

std::vector<std::string> Plan::targets() const {
  std::vector<std::string> all;
  for (const Group& group : groups_) {
    std::ranges::copy(group.request.targets.empty() ? Request().targets : group.request.targets,
                      std::back_inserter(all));
  }
  return all;
}

std::string Plan::hash() const {
  const std::filesystem::path root = folder_around(sources_);
  std::string all;
  for (const Group& group : groups_) {
    all += hash_of(describe_group(group, root));
  }
  return hash_of(all);
}

Work Plan::work(size_t order) const {
  const size_t index = std::ranges::upper_bound(ends_, order) - ends_.begin();
  Work found = work_at(groups_.at(index), order - (index == 0 ? 0 : ends_[index - 1]));
  found.order = order;
  return found;
}

Work work_at(const Group& group, size_t number) {
  const size_t permutations = permutations_of(group.matrix);
  Work work{
      .label = group.label, .request = group.request, .finds_entry_points = !group.paths.empty()};
  if (work.finds_entry_points) {
    work.request.inputs.front().path = group.paths[number / permutations];
  }
  if (group.capture) {
    work.capture = group.capture;
    work.pipeline = group.pipelines[number];
    work.label = group.capture->pipelines[work.pipeline].name;
    work.request.inputs = {{fmt::format("{}#{}", group.capture->file, work.pipeline)}};
  }
  work.choices = choices_at(group.matrix, number % permutations);
  work.permutation = describe_choices(work.choices);
  apply_choices(work.choices, work.request);
  return work;
}

}  // namespace shaderlens::batch

namespace shaderlens {

BatchScope scope_of(const BatchOptions& options) {
  const Request& request = options.request;
  BatchScope scope{.sources = batch::sources_of(options.paths),
                   .excluded = options.excluded,
                   .targets = canonical_targets(request.targets),
                   .entry = request.inputs.empty() ? "" : request.inputs.front().entry};
  if (std::ranges::count(scope.sources, BatchSource::Kind::Manifest, &BatchSource::kind) != 0) {
    BatchOptions as_written = options;
    as_written.request.targets.clear();
    scope.sources = batch::Plan(as_written).sources();
  }
  for (const BatchSource& source : scope.sources) {
    if (source.kind == BatchSource::Kind::Manifest) {
      std::ranges::move(read_budgets(source.path), std::back_inserter(scope.budgets));
    }
  }
  if (options.shard.count > 1) {
    scope.plan_hash = batch::Plan(options).hash();
  }
  return scope;
}

}  // namespace shaderlens
