//   targets = ["gfx1100", "a740"]
//   [[shaders]]
//   name = "lit"
//   stages = [{ file = "lit.hlsl", entry = "VS" }, { file = "lit.hlsl", entry = "PS" }]
//   matrix = { FOG = [false, true], LIGHTS = [1, 4] }
#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "compile/sources/file_access.hpp"
#include "features/batch/plan.hpp"
#include "model/settings.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens::batch {
namespace {

namespace fs = std::filesystem;

std::vector<Axis> read_matrix(Fields& fields) {
  std::optional<Fields> table = fields.table("matrix");
  std::vector<Axis> matrix;
  if (!table) {
    return matrix;
  }
  size_t count = 1;
  for (const std::string& name : table->keys()) {
    const Json& values = table->raw(name);
    if (!values.is_array() || values.empty() || std::ranges::any_of(values, [](const Json& value) {
          return value.is_structured() || value.is_null();
        })) {
      table->refuse(name, "it must be a list of one or more values");
    }
    count *= values.size();
    if (count > limits::permutations) {
      fields.refuse("matrix", fmt::format("it has over {} permutations, which is the limit",
                                          limits::permutations));
    }
    Axis& axis = matrix.emplace_back(name);
    for (const Json& value : values) {
      const std::string defined = value == true ? name : name + "=" + scalar_text(value);
      axis.choices.push_back(value == false ? "" : defined);
    }
    if (std::set(axis.choices.begin(), axis.choices.end()).size() != axis.choices.size()) {
      table->refuse(name, "it has a value twice");
    }
  }
  return matrix;
}

/// Its path is as it is written.
Input read_stage(Fields& fields) {
  return {with_forward_slashes(fields.required_text("file")),
          fields.choice("language", language_named), fields.choice("stage", stage_named),
          fields.text("entry").value_or(""), fields.text("profile").value_or("")};
}

void settle(Fields& fields, Settings settings, const fs::path& folder, Request& request) {
  for (std::string& include : settings.include_folders) {
    include = fs::absolute(in_any_case(folder / with_forward_slashes(include)));
  }
  // The targets that are there come first, as all else does.
  settings.targets = request.targets.empty() ? settings.targets : request.targets;
  try {
    apply_settings(settings, folder, request);
    canonical_targets(request.targets);
  } catch (const Error& error) {
    fields.refuse("", error.what());
  }
}

Group read_group(Fields& fields, const fs::path& folder, const BatchOptions& options) {
  Group group{fields.text("name").value_or(""), options.request, read_matrix(fields)};
  settle(fields, read_settings(fields), folder, group.request);
  std::vector<Input>& inputs = group.request.inputs;
  if (std::optional<std::vector<Fields>> stages = fields.tables("stages")) {
    if (stages->empty() || fields.has("file")) {
      fields.refuse("stages", "it must have one or more, and takes the place of `file`");
    }
    inputs.clear();
    for (Fields& stage : *stages) {
      Input& input = inputs.emplace_back(read_stage(stage));
      input.path = in_any_case(folder / input.path);
      input.defines = stage.texts("defines");
      stage.finish();
    }
  } else {
    inputs = {read_stage(fields)};
    const std::string& file = inputs.front().path;
    const bool is_pattern = file.find_first_of("*?") != std::string::npos;
    const auto find = [&](const std::vector<std::string>& excluded) {
      return is_pattern ? find_matching(folder, file, excluded)
                        : find_shaders(in_any_case(folder / file), excluded);
    };
    group.paths = find(options.excluded);
    if (group.paths.empty() && find({}).empty()) {
      fields.refuse("file", "no shader fits `" + file + "`");
    }
    inputs.resize(group.paths.empty() ? 0 : 1);
  }
  fields.finish();
  return group;
}

}  // namespace

std::vector<Group> read_manifest(const std::string& path, const BatchOptions& options) {
  const Document document = parse_document(read_file(path), path);
  const fs::path folder = fs::path(path).parent_path();
  Fields fields(document);
  if (fields.has("items") || fields.has("results")) {
    fields.refuse("", "this is a result, not a manifest");
  }
  fields.check_format(1);
  const Settings shared = read_settings(fields);
  BatchOptions own = options;
  std::ranges::copy(fields.texts("exclude"), std::back_inserter(own.excluded));
  std::vector<Fields> shaders = fields.tables("shaders").value_or(std::vector<Fields>());
  fields.raw("budgets");
  fields.finish();
  if (shaders.empty()) {
    fields.refuse("shaders", "a manifest needs one or more");
  }
  std::vector<Group> groups;
  for (Fields& entry : shaders) {
    Group group = read_group(entry, folder, own);
    settle(fields, shared, folder, group.request);
    if (!group.request.inputs.empty()) {
      groups.push_back(std::move(group));
    }
  }
  return groups;
}

}  // namespace shaderlens::batch
