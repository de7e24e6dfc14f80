#include "features/project/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/toml_edit.hpp"
#include "features/project/json.hpp"
#include "model/settings.hpp"
#include "model/workload.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

constexpr size_t longest_name = 200;

/// One that every system takes as the name of a folder.
std::string slug_of(const std::string& name) {
  constexpr size_t longest_slug = 60;
  std::string slug;
  for (const unsigned char letter : lower_case(name.substr(0, longest_slug))) {
    if (std::isalnum(letter) != 0 || letter == '_') {
      slug += static_cast<char>(letter);
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  slug.erase(slug.find_last_not_of('-') + 1);
  return slug.empty() ? "revision" : slug;
}

Json without_defaults(const Json& object) {
  Json kept = Json::object();
  for (const auto& member : object.items()) {
    const Json& value = member.value();
    const bool is_empty = value.is_string() ? value.get<std::string>().empty() : value.empty();
    if (!is_empty && value != false) {
      kept[member.key()] = value;
    }
  }
  return kept;
}

std::vector<Json> revision_names(const Json& manifest) {
  std::vector<Json> names;
  for (const Json& revision : manifest.at("revisions")) {
    names.push_back(revision.at("name"));
  }
  return names;
}

}  // namespace

std::string folder_of(const Project& project, const Revision& revision) {
  if (project.kind == Project::Kind::Files) {
    return ".";
  }
  std::vector<const Revision*> all;
  all.reserve(project.revisions.size() + 1);
  for (const Revision& other : project.revisions) {
    all.push_back(&other);
  }
  all.push_back(&revision);
  std::set<std::string> on_disk;
  for (const auto& [name, folder] : project.disk.folders) {
    on_disk.insert(folder);
  }
  std::set<std::string> free = on_disk;
  std::map<std::string, std::string> folders;
  const auto claim = [&](const Revision& claimant, const std::string& folder) {
    if (!folders.contains(claimant.name) && free.erase(folder) != 0) {
      folders[claimant.name] = folder;
    }
  };
  const auto by_name = [&](const Revision& any) {
    const auto found = project.disk.folders.find(any.name);
    return found == project.disk.folders.end() ? "" : found->second;
  };
  // A copy names the folder of its original, which has the better claim.
  for (const Revision* each : all) {
    claim(*each, each->folder == by_name(*each) ? each->folder : "");
  }
  for (const Revision* each : all) {
    claim(*each, each->folder);
  }
  for (const Revision* each : all) {
    claim(*each, by_name(*each));
  }
  for (const Revision* each : all) {
    const std::string slug = slug_of(each->name);
    for (unsigned number = 1; !folders.contains(each->name); ++number) {
      const std::string folder = number == 1 ? slug : fmt::format("{}-{}", slug, number);
      if (on_disk.insert(folder).second) {
        folders[each->name] = folder;
      }
    }
  }
  return folders.at(revision.name);
}

std::filesystem::path folder_of_sources(const Project& project, const Revision& revision) {
  return revision.source_folder.empty() ? folder_of(project, revision) : revision.source_folder;
}

std::string problem_with_path(const std::string& name) {
  const std::filesystem::path path(name);
  if (name.empty() || path.is_absolute() || name.ends_with('/') ||
      name.find("//") != std::string::npos) {
    return "it must be a relative path";
  }
  if (std::ranges::any_of(name,
                          [](unsigned char letter) { return letter < ' ' || letter == '\\'; })) {
    return "it has a backslash or a control character";
  }
  for (const std::filesystem::path& part : path) {
    if (part.native().starts_with('.') || part.native().size() > longest_name) {
      return fmt::format("no part of it may start with a dot or be over {} bytes long",
                         longest_name);
    }
  }
  return "";
}

void check_revision(const Revision& revision) {
  const auto refuse = [&](const std::string& problem) {
    throw Error(Status::InputFailed, fmt::format("revision `{}`: {}", revision.name, problem));
  };
  std::set<std::string> names;
  for (const ProjectFile& file : revision.files) {
    const bool is_reserved = lower_case(file.name) == result_name ||
                             lower_case(file.name) == measurement_name ||
                             lower_case(file.name) == manifest_name;
    const std::string problem =
        is_reserved ? "the project uses that name" : problem_with_path(file.name);
    if (!problem.empty()) {
      refuse(fmt::format("a file cannot be named `{}`: {}", file.name, problem));
    }
    if (!names.insert(file.name).second) {
      refuse(fmt::format("two files are named `{}`", file.name));
    }
  }
  for (const std::string& name : names) {
    if (const auto next = names.lower_bound(name + "/");
        next != names.end() && next->starts_with(name + "/")) {
      refuse(fmt::format("`{}` is both a file and a folder", name));
    }
  }
  for (const ProjectStage& stage : revision.stages) {
    if (stage.files.empty()) {
      refuse(fmt::format("the {} stage has no file", name_of(stage.stage)));
    }
    for (const std::string& name : stage.files) {
      if (!names.contains(name) && revision.source_folder.empty()) {
        refuse(fmt::format("the {} stage has `{}`, which is none of its files",
                           name_of(stage.stage), name));
      }
    }
  }
}

void check_project(const Project& project) {
  std::set<std::string> names;
  for (const Revision& revision : project.revisions) {
    if (!names.insert(revision.name).second) {
      throw Error(Status::InputFailed, "two revisions are named `" + revision.name + "`");
    }
    check_revision(revision);
  }
  find_revision(project);
}

const Revision& find_revision(const Project& project, const std::string& name) {
  const std::string& wanted = name.empty() ? project.current : name;
  const auto found = std::ranges::find(project.revisions, wanted, &Revision::name);
  if (found == project.revisions.end()) {
    std::vector<std::string> names;
    std::ranges::transform(project.revisions, std::back_inserter(names), &Revision::name);
    throw Error(name.empty() ? Status::InputFailed : Status::WrongUsage,
                fmt::format("there is no revision `{}`; the project has {}{}", wanted,
                            names.empty() ? "none" : "", fmt::join(names, ", ")),
                project.folder);
  }
  return *found;
}

Settings settings_of(const Revision& revision) {
  Settings settings = revision.settings;
  settings.workload = merge_workloads(std::move(settings.workload), revision.workload);
  return settings;
}

Revision read_revision(Fields& fields) {
  Revision revision{.name = fields.required_text("name"), .settings = read_settings(fields)};
  revision.workload = std::exchange(revision.settings.workload, {});
  revision.source_folder = with_forward_slashes(fields.text("source_folder").value_or(""));
  for (Fields& own : fields.tables("stages").value_or(std::vector<Fields>())) {
    own.required_text("stage");
    ProjectStage& stage = revision.stages.emplace_back(
        own.choice("stage", stage_named).value_or(Stage::Fragment), own.texts("files"),
        own.choice("language", language_named), own.text("entry").value_or(""),
        own.text("profile").value_or(""), own.texts("defines"), own.texts("flags"));
    std::ranges::transform(stage.files, stage.files.begin(), with_forward_slashes);
    if (stage.files.empty()) {
      own.refuse("files", "a stage needs at least one file");
    }
    for (const std::string& name : stage.files) {
      if (const std::string problem = problem_with_path(name); !problem.empty()) {
        own.refuse("files",
                   fmt::format("a file cannot be named `{}`: {}{}", name, problem,
                               name.starts_with("../") || name.starts_with('/')
                                   ? "; name the folder of sources elsewhere in `source_folder`"
                                   : ""));
      }
    }
    own.finish();
  }
  return revision;
}

std::string manifest_of(const Project& project) {
  const auto entry_for = [&](const Revision& revision) {
    std::vector<std::string> others;
    std::ranges::transform(revision.files, std::back_inserter(others), &ProjectFile::name);
    std::erase_if(others, [&](const std::string& name) {
      return !revision.source_folder.empty() ||
             std::ranges::any_of(revision.stages, [&](const ProjectStage& stage) {
               return std::ranges::count(stage.files, name) != 0;
             });
    });
    Json entry = {
        {"name", revision.name}, {"folder", folder_of(project, revision)}, {"files", others}};
    entry.update(json_of(RevisionSettingsView{revision}));
    entry["stages"] = array_of(entry["stages"], without_defaults);
    return without_defaults(entry);
  };
  return to_toml({{"format", 1},
                  {"current", project.current},
                  {"revisions", array_of(project.revisions, entry_for)}});
}

std::string edited_manifest(const Project& project, const std::string& text,
                            const std::string& seen) {
  std::string fresh = manifest_of(project);
  if (fresh == seen) {
    return text;
  }
  Document document;
  try {
    document = parse_document(text, manifest_name);
  } catch (const Error&) {
    return fresh;
  }
  // Only TOML has lines, and JSON has no comments.
  if (document.lines.empty()) {
    return fresh;
  }
  const Json after = parse_document(fresh, manifest_name).root;
  Json before = seen.empty() ? document.root : parse_document(seen, manifest_name).root;
  // The defaults of these follow from the names and their order, so now they are spelled out.
  if (!seen.empty() && revision_names(before) != revision_names(after)) {
    before.erase("current");
    for (Json& revision : before.at("revisions")) {
      revision.erase("folder");
    }
  }
  std::string edited = edit_toml(text, before, after);
  // This throws rather than let a project be saved that would not open.
  parse_document(edited, manifest_name);
  return edited;
}

}  // namespace shaderlens
