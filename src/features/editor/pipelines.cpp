#include "features/editor/pipelines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/cancellation.hpp"
#include "base/files.hpp"
#include "compile/languages/source.hpp"
#include "features/batch/items.hpp"
#include "features/editor/inference.hpp"
#include "features/project/includes.hpp"

namespace shaderlens::editor {
namespace {

namespace fs = std::filesystem;

/// A list of more is of no use to choose from.
constexpr size_t most_variants = 4096;
constexpr size_t most_variants_of_a_host = 256;
/// Each try reads a shader with all its headers.
constexpr size_t most_hosts_tried = 32;

/// One permutation of a host.
struct Variant {
  const Host* host = nullptr;
  size_t permutation = 0;
  std::string name;
};

std::string joined_names(std::vector<std::string> parts, std::string_view gap = " ") {
  std::erase(parts, "");
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  return fmt::to_string(fmt::join(parts, gap));
}

std::vector<Input> inputs_of(const Host& host) {
  std::vector<Input> inputs = host.group->request.inputs;
  if (!host.group->paths.empty()) {
    inputs.front().path = host.group->paths[host.index];
  }
  return inputs;
}

/// Such as `lit.hlsl VS+PS`, with paths from `folder`.
std::string name_of_host(const Host& host, const fs::path& folder) {
  std::vector<std::string> files;
  std::vector<std::string> entries;
  for (const Input& input : inputs_of(host)) {
    files.push_back(fs::path(input.path).lexically_proximate(folder));
    entries.push_back(input.entry);
  }
  const std::string& label = host.group->label;
  return joined_names(
      {label.empty() ? "" : label + ":", joined_names(files, " + "), joined_names(entries, "+")});
}

/// The chosen one comes first. `names` gets all their names, in order.
std::vector<Variant> list_variants(const std::vector<Host>& hosts, const Surroundings& around,
                                   std::vector<std::string>& names) {
  std::vector<Variant> variants;
  std::map<std::string, unsigned> uses;
  for (const Host& host : hosts) {
    const std::string start = name_of_host(host, fs::path(around.path).parent_path());
    const std::vector<batch::Axis>& matrix = host.group->matrix;
    const size_t count = std::min(batch::permutations_of(matrix), most_variants_of_a_host);
    for (size_t number = 0; number < count && variants.size() < most_variants; ++number) {
      std::string name =
          joined_names({start, batch::describe_choices(batch::choices_at(matrix, number))});
      if (const unsigned use = ++uses[name]; use > 1) {
        name += fmt::format(" ({})", use);
      }
      names.push_back(name);
      variants.push_back({&host, number, std::move(name)});
    }
  }
  // A file's own permutation follows the name, after a comma.
  std::ranges::stable_partition(variants, [&](const Variant& each) {
    return around.chosen == each.name || around.chosen.starts_with(each.name + ", ");
  });
  return variants;
}

batch::Work open_variant(const Variant& variant, const Surroundings& around,
                         std::vector<std::string>& inferred_folders) {
  const batch::Group& group = *variant.host->group;
  batch::Work work = batch::work_at(
      group, (variant.host->index * batch::permutations_of(group.matrix)) + variant.permutation);
  Request& request = work.request;
  request.texts = around.texts.all();
  request.is_untrusted = true;
  std::erase(request.targets, device_target);
  if (!variant.host->is_listed) {
    infer_language(around.state, request);
    inferred_folders = infer_include_folders(around.state, request);
  }
  batch::open_work(work);
  request.uses_one_core = false;
  return work;
}

/// A header's function that this shader does not call can look like an entry point. Beside `main`,
/// `analyze` would not take it either.
std::vector<Program> without_strays(std::vector<Program> programs, const Request& request) {
  const auto is_main = [](const Program& each) { return each.input.entry == "main"; };
  if (programs.size() > 1 && std::ranges::any_of(programs, is_main)) {
    const std::string& path = request.inputs.front().path;
    const std::string text = decode_text(FileAccess(request).read(path, path));
    std::erase_if(programs, [&](const Program& each) {
      return !is_main(each) && text.find(each.input.entry) == std::string::npos;
    });
  }
  return programs;
}

void watch_includes(const Request& request, const Surroundings& around) {
  const FileAccess access(request);
  read_input(request.inputs.front(), request, access);
  for (const std::vector<std::string>& paths : {access.files_read(), access.files_missed()}) {
    for (const std::string& path : paths) {
      around.watched[path] = around.texts.stamp(path);
    }
  }
}

std::vector<Program> programs_in(const batch::Work& work, const Surroundings& around,
                                 bool checks_syntax) {
  const Request& request = work.request;
  try {
    return without_strays(
        find_entry_points(request.inputs.front(), request, [&] { return !checks_syntax; }),
        request);
  } catch (const Error& error) {
    if (error.diagnostics().front().cause != Cause::NoEntryPoint) {
      watch_includes(request, around);
      throw;
    }
    return {};
  }
}

/// Each entry point comes once: in the chosen permutation if it has that, and else in its first.
void add_programs(const batch::Work& work, std::vector<Program> programs, const std::string& name,
                  const std::string& chosen, Selection& selection) {
  const auto name_of_program = [&](const Program& program) {
    return joined_names({name, program.permutation}, ", ");
  };
  for (const Program& program : programs) {
    if (std::ranges::count(selection.shaders, name_of_program(program)) == 0) {
      selection.shaders.push_back(name_of_program(program));
    }
    selection.shader = name_of_program(program) == chosen ? chosen : selection.shader;
  }
  std::ranges::stable_partition(
      programs, [&](const Program& each) { return name_of_program(each) == chosen; });
  std::set<std::pair<std::string, std::optional<Stage>>> taken;
  for (const Program& program : programs) {
    if (taken.emplace(program.input.entry, program.input.stage).second) {
      Pipeline& pipeline = selection.pipelines.emplace_back(work.request, program.input.entry);
      pipeline.request.inputs = {program.input};
    }
  }
}

/// Adds the variant's pipelines, and gives its work.
batch::Work add_variant(const Variant& variant, const Surroundings& around, bool checks_syntax,
                        Selection& selection) {
  batch::Work work = open_variant(variant, around, selection.inferred_folders);
  if (selection.pipelines.empty()) {
    selection.shader = variant.name;
    selection.settings_file = variant.host->home;
  }
  if (work.finds_entry_points) {
    add_programs(work, programs_in(work, around, checks_syntax), variant.name, around.chosen,
                 selection);
  } else {
    selection.pipelines.push_back({work.request, work.label});
  }
  return work;
}

/// The entry points that these inputs name in the file. An empty name stands for any.
std::set<std::string> entries_in(const std::vector<Input>& inputs, const std::string& path) {
  std::set<std::string> entries;
  for (const Input& input : inputs) {
    if (true_path(input.path) == path) {
      entries.insert(input.entry);
    }
  }
  return entries;
}

/// Those that no host names get the settings of `work`.
void add_unlisted_entries(batch::Work work, const Surroundings& around,
                          const std::set<std::string>& listed, Selection& selection) {
  const auto own = std::ranges::find(work.request.inputs, true_path(around.path),
                                     [](const Input& input) { return true_path(input.path); });
  work.request.inputs = {{.path = own->path, .language = own->language, .defines = own->defines}};
  work.request.saved_profile.clear();
  std::vector<Program> programs;
  try {
    programs = programs_in(work, around, false);
  } catch (const Error&) {
    // The listed ones will say what is wrong.
    throw_if_cancelled();
  }
  std::erase_if(programs, [&](const Program& each) {
    return each.input.entry.empty() || !each.permutation.empty() ||
           listed.contains(each.input.entry);
  });
  add_programs(work, std::move(programs), selection.shader, "", selection);
}

bool reads(const Request& request, const std::string& path) {
  return std::ranges::any_of(files_used_by(request),
                             [&](const UsedFile& file) { return true_path(file.path) == path; });
}

}  // namespace

Selection select_own(const std::vector<Host>& hosts, const Surroundings& around,
                     bool checks_syntax) {
  Selection selection;
  const std::string path = true_path(around.path);
  std::set<std::string> covered;
  std::set<const Host*> seen;
  std::optional<batch::Work> first;
  for (const Variant& variant : list_variants(hosts, around, selection.shaders)) {
    if (covered.contains("") || !seen.insert(variant.host).second) {
      continue;
    }
    const std::set<std::string> entries = entries_in(inputs_of(*variant.host), path);
    if (covered.empty() || (!entries.contains("") && !std::ranges::includes(covered, entries))) {
      covered.insert(entries.begin(), entries.end());
      batch::Work work = add_variant(variant, around, checks_syntax, selection);
      first = first ? std::move(first) : std::move(work);
    }
  }
  if (first && !covered.contains("")) {
    add_unlisted_entries(std::move(*first), around, covered, selection);
  }
  return selection;
}

Selection select_including(const std::vector<Host>& hosts, const Surroundings& around) {
  const std::string path = true_path(around.path);
  std::vector<std::string> names;
  std::set<const Host*> tried;
  for (const Variant& variant : list_variants(hosts, around, names)) {
    if (!tried.insert(variant.host).second || tried.size() > most_hosts_tried) {
      continue;
    }
    Selection selection{.shaders = names};
    try {
      add_variant(variant, around, false, selection);
    } catch (const Error&) {
      throw_if_cancelled();
      // The mistake may be in the header, and the analysis will name it.
      selection.pipelines = {{open_variant(variant, around, selection.inferred_folders).request}};
    }
    if (!selection.pipelines.empty() &&
        (around.chosen == selection.shader || reads(selection.pipelines.front().request, path))) {
      return selection;
    }
  }
  return {};
}

}  // namespace shaderlens::editor
