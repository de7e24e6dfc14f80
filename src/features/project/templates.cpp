// New projects and stages, from the files of data/templates.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "shaderlens/names.hpp"
#include "shaderlens/project.hpp"

namespace shaderlens {
namespace {

const std::map<std::string_view, std::string_view>& template_files() {
  static const std::map<std::string_view, std::string_view> files = {
#include "data/templates.inc"
  };
  return files;
}

struct Recipe {
  ProjectTemplate description;
  Language language = Language::Hlsl;
  std::vector<Stage> stages;
};

const std::vector<Recipe>& recipes() {
  using enum Stage;
  static const std::vector<Recipe> all = {
      {{"compute-hlsl", "Compute, HLSL"}, Language::Hlsl, {Compute}},
      {{"graphics-hlsl", "Vertex and pixel, HLSL"}, Language::Hlsl, {Vertex, Fragment}},
      {{"mesh-hlsl", "Mesh and pixel, HLSL"}, Language::Hlsl, {Mesh, Fragment}},
      {{"rays-hlsl", "Ray tracing, HLSL"}, Language::Hlsl, {RayGeneration, ClosestHit, Miss}},
      {{"compute-glsl", "Compute, GLSL"}, Language::Glsl, {Compute}},
      {{"graphics-glsl", "Vertex and fragment, GLSL"}, Language::Glsl, {Vertex, Fragment}},
      {{"mesh-glsl", "Mesh and fragment, GLSL"}, Language::Glsl, {Mesh, Fragment}},
      {{"rays-glsl", "Ray tracing, GLSL"}, Language::Glsl, {RayGeneration, ClosestHit, Miss}},
      {{"shadertoy", "Shadertoy"}, Language::Shadertoy, {Fragment}}};
  return all;
}

/// The file of the language's folder whose name is `stem` and an extension.
void add_template_file(Language language, std::string_view stem, Revision& revision) {
  const std::string start = fmt::format("{}/{}.", name_of(language), stem);
  const auto found = template_files().lower_bound(start);
  if (found == template_files().end() || !found->first.starts_with(start)) {
    throw Error(Status::WrongUsage,
                fmt::format("there is no template of a {} stage in {}", stem, name_of(language)));
  }
  const std::string name(found->first.substr(found->first.find('/') + 1));
  revision.files.push_back({name, std::string(found->second)});
  revision.stages.back().files.push_back(name);
}

void add_template_stage(Stage stage, Language language, Revision& revision) {
  ProjectStage& own = revision.stages.emplace_back(stage);
  if (language == Language::Shadertoy) {
    own.language = language;
    add_template_file(language, "image", revision);
    add_template_file(language, "common", revision);
    return;
  }
  own.entry = language == Language::Hlsl ? "main" : "";
  add_template_file(language, name_of(stage), revision);
  if (stage == Stage::Fragment) {
    add_template_file(language, "lighting", revision);
  }
}

}  // namespace

std::vector<ProjectTemplate> project_templates() {
  std::vector<ProjectTemplate> all;
  std::ranges::transform(recipes(), std::back_inserter(all), &Recipe::description);
  return all;
}

Revision stage_template(Stage stage, Language language) {
  Revision revision{.name = "base"};
  add_template_stage(stage, language, revision);
  return revision;
}

Project new_project(const std::string& template_name) {
  std::vector<std::string> names;
  for (const Recipe& recipe : recipes()) {
    const std::string& name = names.emplace_back(recipe.description.name);
    if (name == template_name || name == template_name + "-hlsl") {
      Revision revision{.name = "base", .settings = {.targets = Request().targets}};
      for (const Stage stage : recipe.stages) {
        add_template_stage(stage, recipe.language, revision);
      }
      return {.current = revision.name, .revisions = {revision}};
    }
  }
  throw Error(Status::WrongUsage, fmt::format("there is no template `{}`; there are {}",
                                              template_name, fmt::join(names, ", ")));
}

}  // namespace shaderlens
