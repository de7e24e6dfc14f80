//   targets = ["gfx1100", "a740"]
//   [[shaders]]
//   name = "lit"
//   stages = [{ file = "lit.hlsl", entry = "VS" }, { file = "lit.hlsl", entry = "PS" }]
//   matrix = { FOG = [false, true], LIGHTS = [1, 4] }
#include <algorithm>

#include "base/files.hpp"
#include "compile/sources/file_access.hpp"
#include "features/batch/plan.hpp"
#include "model/settings.hpp"
#include "shaderlens/card.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::batch {
namespace {

namespace fs = std::filesystem;

/// Its path is as it is written.
Input read_stage(Fields& fields) {
  return {with_forward_slashes(fields.required_text("file")),
          fields.choice("language", language_named), fields.choice("stage", stage_named),
          fields.text("entry").value_or(""), fields.text("profile").value_or("")};
}

/// What all the entries of a manifest share.
struct Manifest {
  fs::path folder;
  Settings settings;
  Exclusion excluded;
};

Settings read_resolved_settings(Fields& fields, const fs::path& folder) {
  Settings settings = read_settings(fields);
  for (std::string& include : settings.include_folders) {
    include = fs::absolute(in_any_case(folder / with_forward_slashes(include)));
  }
  try {
    settings = resolve_settings(std::move(settings), folder);
    canonical_cards(settings.targets);
    return settings;
  } catch (const Error& error) {
    // A mistake in a card file names its own place.
    if (!error.diagnostics().front().file.empty()) {
      throw;
    }
    fields.refuse("", error.what());
  }
}

Group read_group(Fields& fields, const Manifest& manifest, const Request& given) {
  const fs::path& folder = manifest.folder;
  Group group{fields.text("name").value_or(""), given, read_matrix(fields)};
  const Settings entry = read_resolved_settings(fields, folder);
  set_settings(merge_settings(settings_of(given), merge_settings(entry, manifest.settings)),
               group.request);
  std::vector<Input>& inputs = group.request.inputs;
  if (std::optional<std::vector<Fields>> stages = fields.tables("stages")) {
    if (stages->empty() || fields.has("file")) {
      fields.refuse("stages", "it must have one or more, and takes the place of `file`");
    }
    inputs.clear();
    for (Fields& stage : *stages) {
      Input& input = inputs.emplace_back(read_stage(stage));
      input.path = in_any_case(folder / input.path);
      input.defines = without_overridden(stage.texts("defines"), given.options.defines);
      stage.finish();
    }
  } else {
    inputs = {read_stage(fields)};
    const std::string& file = inputs.front().path;
    const bool is_pattern = file.find_first_of("*?") != std::string::npos;
    const auto find = [&](const Exclusion& excluded) {
      return is_pattern ? find_matching(folder, file, excluded)
                        : find_shaders(in_any_case(folder / file), excluded);
    };
    group.paths = find(manifest.excluded);
    if (group.paths.empty() && find({}).empty()) {
      fields.refuse("file", "no shader fits `" + file + "`");
    }
    inputs.resize(group.paths.empty() ? 0 : 1);
  }
  fields.finish();
  return group;
}

}  // namespace

ManifestContents read_manifest(const std::string& path, const BatchOptions& options) {
  if (const DocumentKind kind = kind_of_document(path);
      kind == DocumentKind::BatchResults || kind == DocumentKind::Baseline ||
      kind == DocumentKind::Result || kind == DocumentKind::Profile) {
    throw Error(Status::InputFailed, "this is a result, not a manifest", path);
  }
  const Document document = parse_document(read_file(path), path);
  const fs::path folder = fs::path(path).parent_path();
  Fields fields(document);
  fields.check_format(1);
  Manifest manifest{
      folder, read_resolved_settings(fields, folder), {options.excluded, {full_path(folder)}}};
  std::ranges::copy(fields.texts("exclude"), std::back_inserter(manifest.excluded.patterns));
  std::vector<Fields> shaders = fields.tables("shaders").value_or(std::vector<Fields>());
  fields.raw("budgets");
  fields.finish();
  if (shaders.empty()) {
    fields.refuse("shaders", "a manifest needs one or more");
  }
  std::vector<Group> groups;
  for (Fields& entry : shaders) {
    Group group = read_group(entry, manifest, options.request);
    if (!group.request.inputs.empty()) {
      groups.push_back(std::move(group));
    }
  }
  return {std::move(groups), std::move(manifest.settings)};
}

}  // namespace shaderlens::batch
