#include "shaderlens/workspace.hpp"

#include <algorithm>
#include <charconv>

#include "base/cancellation.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "compile/languages/source.hpp"
#include "features/batch/items.hpp"
#include "features/explorer/compared_pictures.hpp"
#include "features/explorer/opened_capture.hpp"
#include "features/explorer/replies.hpp"
#include "features/explorer/searches.hpp"
#include "features/explorer/versions.hpp"
#include "features/project/includes.hpp"
#include "features/project/layout.hpp"
#include "model/settings.hpp"
#include "shaderlens/git.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

/// `permutation` is that of one of the work's items, in which the manifest's comes first.
void take_own_permutation(const std::string& permutation, batch::Work& work) {
  Input& input = work.request.inputs.front();
  const std::string start = work.permutation.empty() ? "" : work.permutation + " ";
  for (const Program& program : find_entry_points(input, work.request, [] { return false; })) {
    if (start + program.permutation == permutation) {
      input.defines = program.input.defines;
      return;
    }
  }
  throw Error(Status::InputFailed, "it no longer has the permutation " + permutation, input.path);
}

namespace fs = std::filesystem;

ProjectFile read_edited_file(Fields& fields) {
  return {fields.required_text("path"), fields.text("text").value_or(""), false,
          fields.text("form").value_or("")};
}

/// Its paths start at the working folder, which a project's need not.
Request with_absolute_paths(Request request) {
  const auto absolute = [](const std::string& path) { return explorer::real_path(path).string(); };
  Settings settings = settings_of(request);
  std::ranges::transform(settings.include_folders, settings.include_folders.begin(), absolute);
  move_files(settings, "", absolute);
  set_settings(std::move(settings), request);
  return request;
}

}  // namespace

struct Workspace::Parts {
  Parts(Project project, Request launch_request, std::optional<Capture> opened,
        WorkspaceOptions given_options)
      : launch(std::move(launch_request)),
        options(std::move(given_options)),
        versions(std::move(project), folders) {
    options.given = with_absolute_paths(options.given);
    const Project first = versions.newest().project;
    folders.add(first.folder);
    if (opened) {
      folders.add(capture.emplace(std::move(*opened), launch.device).folder());
    }
    folders.add_named_by(options.given);
    for (const std::string& folder : options.folders) {
      folders.add(folder);
    }
    for (const Revision& revision : first.revisions) {
      const Request request = request_for(first, revision);
      folders.add(revision.source_folder.empty() ? first.folder : request.folder);
      folders.add_named_by(request);
    }
    if (!options.tree.empty()) {
      tree.emplace(BatchOptions{options.tree, options.excluded, options.given}, folders, sources);
    }
  }

  explorer::Tree& required_tree() {
    if (!tree) {
      throw Error(Status::WrongUsage, "the explorer was not started on a folder or a manifest");
    }
    return *tree;
  }

  explorer::OpenedCapture& required_capture() {
    if (!capture) {
      throw Error(Status::WrongUsage, "the explorer was not started on a capture");
    }
    return *capture;
  }

  [[nodiscard]] std::string reply_for(ExportedPipeline exported) {
    exported.project.folder = versions.home();
    for (Revision& revision : exported.project.revisions) {
      apply_request({.targets = launch.targets, .workload = launch.workload},
                    exported.project.folder, revision.settings);
    }
    return reply_text(PipelineReply{{exported.project}, exported.notes});
  }

  /// The page's unsaved texts of sources in place.
  std::map<std::string, std::string> texts_in(Fields& fields) const {
    std::vector<ProjectFile> files;
    for (Fields& file : fields.tables("texts").value_or(std::vector<Fields>())) {
      files.push_back(read_edited_file(file));
    }
    return sources.as_if_saved(files);
  }

  /// For the revision in the field `key`.
  Request request_in(Fields& fields, const std::string& key) {
    std::optional<Fields> home = fields.table("project");
    const Project project = home ? explorer::outline_of_page(*home, folders) : versions.outline();
    Request request = request_for(project, revision_from_json(compact_json(fields.raw(key))));
    folders.confine(request);
    for (auto& [path, text] : texts_in(fields)) {
      if (!request.texts.contains(fs::path(path).lexically_relative(request.folder))) {
        request.texts[path] = std::move(text);
      }
    }
    request.cost_file = launch.cost_file;
    request.time_limit = launch.time_limit;
    request.device = launch.device;
    return request;
  }

  /// For its `revision`, at its `commit` if it has one.
  Request side_in(Fields& fields) {
    const Request request = request_in(fields, "revision");
    const std::optional<std::string> commit = fields.text("commit");
    return commit ? at_commit(request, *commit) : request;
  }

  /// With the options of the launch beside it, if it is a project that must not take them in.
  [[nodiscard]] OpenReply reply_for(const explorer::VersionedProject& opened) const {
    OpenReply reply{{opened.project, opened.version}};
    if (opened.project.kind == Project::Kind::Saved) {
      Revision& revision = reply.with_options.emplace(find_revision(opened.project));
      apply_request(options.given, opened.project.folder, revision.settings);
    }
    return reply;
  }

  /// `fields` may choose among the entry points and permutations of its file.
  Project open_work(batch::Work work, Fields& fields) const {
    Request& request = work.request;
    const std::string path = request.inputs.front().path;
    folders.require(path);
    if (is_project(path)) {
      return open_project(explorer::real_path(path));
    }
    request.readable_folders = folders.readable();
    batch::open_work(work);
    if (work.finds_entry_points) {
      Input& input = request.inputs.front();
      input.entry = fields.text("entry").value_or(input.entry);
      input.stage = input.stage ? input.stage : fields.choice("stage", stage_named);
      if (const std::string permutation = fields.text("permutation").value_or("");
          !permutation.empty() && permutation != work.permutation) {
        take_own_permutation(permutation, work);
      }
    }
    return open_files(request);
  }

  /// Those that are not among `known` come with their texts.
  [[nodiscard]] std::vector<LinkedFile> linked_files(const Request& request,
                                                     const std::vector<std::string>& known,
                                                     bool is_of_commit) const {
    std::vector<LinkedFile> files;
    const auto name_of_path = [&](const fs::path& path) {
      return path.lexically_proximate(request.folder).string();
    };
    for (const UsedFile& used : files_used_by(request)) {
      LinkedFile& file =
          files.emplace_back(name_of_path(used.path), explorer::real_path(used.path));
      for (const IncludeLine& include : used.includes) {
        file.includes.push_back({include.line, name_of_path(include.path)});
      }
      if (std::ranges::count(known, file.path) == 0 && !request.texts.contains(file.name)) {
        file.disk = sources.read(file.path);
      }
      if (is_of_commit) {
        file.committed = with_plain_line_ends(used.text);
      }
    }
    return files;
  }

  Request launch;
  std::optional<explorer::OpenedCapture> capture;
  WorkspaceOptions options;
  explorer::Folders folders;
  explorer::Sources sources{folders};
  explorer::Versions versions;
  std::optional<explorer::Tree> tree;
  explorer::ComparedPictures pictures;
  explorer::Searches searches;
  /// Two runs at once would spoil each other's times.
  std::mutex device_mutex;
};

Workspace::Workspace(Project project, Request launch, std::optional<Capture> capture,
                     WorkspaceOptions options)
    : parts_(std::make_unique<Parts>(std::move(project), std::move(launch), std::move(capture),
                                     std::move(options))) {}

Workspace::~Workspace() = default;

std::string Workspace::session() {
  const explorer::VersionedProject newest = parts_->versions.newest();
  return reply_text(SessionReply{parts_->reply_for(newest), parts_->versions.home(),
                                 parts_->capture.has_value(), parts_->tree.has_value()});
}

std::string Workspace::fresh_project(const std::string& template_name) {
  Project project = new_project(template_name);
  project.folder = parts_->versions.home();
  return to_json(project);
}

std::string Workspace::open(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  batch::Work work{.request = parts_->options.given, .finds_entry_points = true};
  if (const std::optional<std::string> row = fields.text("row")) {
    work = parts_->required_tree().work_of(*row);
  } else {
    const fs::path path = fields.required_text("path");
    work.request.inputs = {{path.filename() == manifest_name ? path.parent_path() : path}};
  }
  const explorer::VersionedProject opened = parts_->versions.add(parts_->open_work(work, fields));
  return reply_text(parts_->reply_for(opened));
}

std::string Workspace::analyze(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  try {
    const Request request = parts_->side_in(fields);
    if (!fields.has("known")) {
      return analyze_revision(request);
    }
    // Before the analysis, so that the page notices a file that changes meanwhile.
    const Json files =
        json_of(parts_->linked_files(request, fields.texts("known"), fields.has("commit")));
    Json result = analysis_of(request);
    result["files"] = files;
    return compact_json(result);
  } catch (const Error& error) {
    // To the page, a mistake in the settings is one more failed compile.
    return to_page_json({.status = error.status(), .diagnostics = error.diagnostics()});
  }
}

std::string Workspace::profile(const std::string& body, const std::function<bool()>& is_cancelled) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  ProfileOptions options{.counters = fields.texts("counters")};
  std::optional<Fields> baseline = fields.table("baseline");
  if (baseline) {
    options.baseline = parts_->request_in(fields, "baseline");
  }
  const Request request = parts_->request_in(fields, "revision");
  const std::scoped_lock lock(parts_->device_mutex);
  const CancellationScope scope(is_cancelled);
  throw_if_cancelled();
  return profile_revision(request, options, baseline ? baseline->required_text("name") : "");
}

std::string Workspace::outputs(const std::string& body, const std::function<bool()>& is_cancelled) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  const auto side = [&](const std::string& key) {
    std::optional<Fields> own = fields.table(key);
    if (!own) {
      fields.refuse(key, "it is missing");
    }
    return parts_->side_in(*own);
  };
  const Request before = side("old");
  const Request after = side("new");
  const std::scoped_lock lock(parts_->device_mutex);
  const CancellationScope scope(is_cancelled);
  throw_if_cancelled();
  return reply_text(parts_->pictures.compare(before, after));
}

std::string Workspace::output_pixels(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  return parts_->pictures.planes_of(fields.whole("run").value_or(0),
                                    fields.whole("output").value_or(0),
                                    fields.whole("slice").value_or(0));
}

std::string Workspace::tune(const std::string& body, const std::function<bool()>& is_cancelled) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  const Request request = parts_->request_in(fields, "revision");
  const std::scoped_lock lock(parts_->device_mutex);
  const CancellationScope scope(is_cancelled);
  return parts_->searches.run(request, fields, is_cancelled);
}

std::string Workspace::tune_progress(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  return reply_text(parts_->searches.progress(fields.required_text("id"), fields.flag("stop")));
}

std::string Workspace::save(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  const auto [project, version] = parts_->versions.save(fields);
  SaveReply reply{project.folder, project.kind, version};
  std::ranges::transform(project.revisions, std::back_inserter(reply.folders), &Revision::folder);
  return reply_text(reply);
}

std::string Workspace::changes(const std::string& version) {
  return reply_text(ChangesReply{parts_->versions.changes(version)});
}

std::string Workspace::reload(const std::string& version) {
  const explorer::VersionedProject now = parts_->versions.reload(version);
  return reply_text(ProjectView{now.project, now.version});
}

std::string Workspace::capture() {
  return to_json(parts_->required_capture().capture());
}

std::string Workspace::captured_pipeline(const std::string& index) {
  Index pipeline = 0;
  const auto [end, error] = std::from_chars(index.data(), index.data() + index.size(), pipeline);
  if (!parts_->capture || error != std::errc() || *end != '\0') {
    throw Error(Status::WrongUsage, "there is no such captured pipeline");
  }
  return parts_->reply_for(export_pipeline(parts_->required_capture().capture(), pipeline));
}

std::string Workspace::captured_event(const std::string& body) {
  const Document document = parse_document(body, "");
  const std::scoped_lock lock(parts_->device_mutex);
  return parts_->reply_for(
      parts_->required_capture().open_event(Fields(document).whole("event").value_or(0)));
}

std::string Workspace::captured_pictures(const std::string& body) {
  const Document document = parse_document(body, "");
  return reply_text(
      parts_->required_capture().list_pictures(Fields(document).whole("event").value_or(0)));
}

std::string Workspace::captured_pixels(const std::string& body,
                                       const std::function<bool()>& is_cancelled) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  const std::scoped_lock lock(parts_->device_mutex);
  if (is_cancelled && is_cancelled()) {
    return "";
  }
  return parts_->required_capture().pixels(
      fields.whole("event").value_or(0), fields.whole("picture").value_or(0),
      fields.whole("layer").value_or(0), fields.whole("side").value_or(UINT32_MAX),
      fields.flag("marks"));
}

std::string Workspace::estimate_frame(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  Request request{.targets = fields.texts("targets"), .folder = parts_->versions.home()};
  parts_->folders.confine(request);
  return reply_text(shaderlens::estimate_frame(
      parts_->required_capture().capture(),
      {request.targets.empty() ? parts_->launch.targets : request.targets, fields.whole("event")}));
}

std::string Workspace::list_files() {
  return reply_text(ListReply{parts_->folders.list()});
}

std::string Workspace::read_files(const std::string& body) {
  const Document document = parse_document(body, "");
  FilesReply reply;
  for (const std::string& path : Fields(document).texts("paths")) {
    reply.files.push_back(parts_->sources.read(path));
  }
  return reply_text(reply);
}

std::string Workspace::write_files(const std::string& body) {
  const Document document = parse_document(body, "");
  FilesReply reply;
  for (Fields& file : Fields(document).tables("files").value_or(std::vector<Fields>())) {
    reply.files.push_back(parts_->sources.write({read_edited_file(file), file.text("base")}));
  }
  return reply_text(reply);
}

std::string Workspace::changed_files(const std::string& body) {
  const Document document = parse_document(body, "");
  StampsReply reply;
  for (Fields& file : Fields(document).tables("files").value_or(std::vector<Fields>())) {
    const std::string path = file.required_text("path");
    if (std::string stamp = parts_->sources.stamp_of(path); stamp != file.text("stamp")) {
      reply.files.push_back({path, std::move(stamp)});
    }
  }
  return reply_text(reply);
}

std::string Workspace::tree(const std::string& known_hash) {
  TreeReply reply{.rows = parts_->required_tree().list()};
  reply.hash = hash_of(reply_text(reply));
  return reply_text(reply.hash == known_hash ? TreeReply{reply.hash} : reply);
}

std::string Workspace::measure_rows(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  return reply_text(
      parts_->required_tree().measure(fields.texts("rows"), parts_->texts_in(fields)));
}

std::string Workspace::commits(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  const std::string folder = fields.required_text("folder");
  parts_->folders.require(folder);
  return reply_text(CommitsReply{git::history_from(fields.text("name").value_or("HEAD"), folder,
                                                   fields.whole("count").value_or(1))});
}

std::string Workspace::drafts() {
  return reply_text(
      DraftsReply{explorer::drafts_within(parts_->options.drafts_folder, parts_->folders)});
}

std::string Workspace::keep_drafts(const std::string& body) {
  const Document document = parse_document(body, "");
  if (parts_->options.drafts_folder.empty()) {
    throw Error(Status::WrongUsage, "this explorer has no folder for drafts");
  }
  for (Fields& own : Fields(document).tables("drafts").value_or(std::vector<Fields>())) {
    explorer::keep_draft(
        parts_->options.drafts_folder,
        {own.required_text("id"), own.required_text("path"), own.text("content").value_or("")});
  }
  return "{}";
}

}  // namespace shaderlens
