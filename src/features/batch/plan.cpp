#include "features/batch/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens::batch {
namespace {

size_t permutations_of(const Group& group) {
  size_t count = 1;
  for (const Axis& axis : group.matrix) {
    count *= axis.choices.size();
  }
  return count;
}

/// The last axis changes fastest.
void choose(const std::vector<Axis>& matrix, size_t number, Work& work) {
  std::vector<std::string>& defines = work.request.options.defines;
  std::vector<std::string> chosen;
  for (auto axis = matrix.rbegin(); axis != matrix.rend(); number /= axis++->choices.size()) {
    std::erase_if(defines, [&](const std::string& define) {
      return define.substr(0, define.find('=')) == axis->name;
    });
    if (const std::string& choice = axis->choices[number % axis->choices.size()]; !choice.empty()) {
      chosen.insert(chosen.begin(), choice);
    }
  }
  defines.insert(defines.end(), chosen.begin(), chosen.end());
  work.permutation = fmt::to_string(fmt::join(chosen, " "));
}

}  // namespace

Plan::Plan(const BatchOptions& options) {
  for (const std::string& path : options.paths) {
    if (is_capture(path)) {
      if (Group group = group_of_capture(path, options.request); !group.pipelines.empty()) {
        add(std::move(group), options.request.targets);
      }
    } else if (is_manifest(path)) {
      for (Group& group : read_manifest(path, options)) {
        add(std::move(group), options.request.targets);
      }
    } else if (Group group{.request = options.request,
                           .paths = find_shaders(path, options.excluded)};
               !group.paths.empty()) {
      group.request.inputs.resize(1);
      add(std::move(group), options.request.targets);
    }
  }
  if (size() == 0) {
    throw Error(Status::InputFailed,
                fmt::format("found no shader in {}", fmt::join(options.paths, ", ")));
  }
}

void Plan::add(Group group, const std::vector<std::string>& named_targets) {
  std::vector<std::string>& targets = group.request.targets;
  targets = canonical_targets(named_targets.empty() ? targets : named_targets);
  const size_t inputs = std::max({group.paths.size(), group.pipelines.size(), size_t{1}});
  ends_.push_back(size() + (inputs * permutations_of(group)));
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

Work Plan::work(size_t order) const {
  const size_t index = std::ranges::upper_bound(ends_, order) - ends_.begin();
  const Group& group = groups_.at(index);
  const size_t number = order - (index == 0 ? 0 : ends_[index - 1]);
  const size_t permutations = permutations_of(group);
  Work work{.order = order,
            .label = group.label,
            .request = group.request,
            .finds_entry_points = !group.paths.empty()};
  if (work.finds_entry_points) {
    work.request.inputs.front().path = group.paths[number / permutations];
  }
  if (group.capture) {
    work.capture = group.capture;
    work.pipeline = group.pipelines[number];
    work.label = group.capture->pipelines[work.pipeline].name;
    work.request.inputs = {{fmt::format("{}#{}", group.capture->file, work.pipeline)}};
  }
  choose(group.matrix, number % permutations, work);
  return work;
}

}  // namespace shaderlens::batch

namespace shaderlens {

bool is_manifest(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  return (extension == ".toml" || extension == ".json") && !is_project(path);
}

}  // namespace shaderlens
