// What the explorer's page gets from its calls, other than a result, a diff or a capture.
#pragma once

#include "features/explorer/drafts.hpp"
#include "features/explorer/tree.hpp"
#include "features/git/commit.hpp"
#include "features/project/json.hpp"

namespace shaderlens {

struct OpenReply {
  ProjectView project;
  /// Its current revision, with the options of the launch.
  std::optional<Revision> with_options;
};

struct SessionReply {
  OpenReply opened;
  /// Where new projects go, and where the paths that the page shows start.
  std::string home;
  bool has_capture = false;
  bool has_tree = false;
};

struct SaveReply {
  std::string folder;
  Project::Kind kind = Project::Kind::Saved;
  std::string version;
  /// Of each revision.
  std::vector<std::string> folders;
};

struct IncludeLink {
  unsigned line = 0;
  std::string name;
};

/// A file that an analysis reads.
struct LinkedFile {
  /// As its result calls it.
  std::string name;
  std::string path;
  std::vector<IncludeLink> includes;
  /// Only for a source in place that the page does not have yet.
  std::optional<explorer::DiskFile> disk;
  /// Only in the analysis of a commit.
  std::optional<std::string> committed;
};

struct ListReply {
  std::vector<std::string> paths;
};

struct FilesReply {
  std::vector<explorer::DiskFile> files;
};

struct StampsReply {
  std::vector<explorer::StampedFile> files;
};

struct TreeReply {
  std::string hash;
  /// None if the page knew that hash.
  std::vector<explorer::TreeRow> rows;
};

struct CommitsReply {
  std::vector<git::CommitTitle> commits;
};

struct DraftsReply {
  std::vector<explorer::KeptDraft> drafts;
};

struct VerdictsReply {
  std::vector<TimeChange> verdicts;
};

struct ChangesReply {
  std::vector<std::string> changed;
};

struct PipelineReply {
  ProjectView project;
  std::vector<std::string> notes;
};

struct StageReply {
  ProjectStage stage;
  std::vector<ProjectFile> files;
};

struct RefusalReply {
  std::vector<Diagnostic> diagnostics;
  /// Only after a conflict.
  std::string version;
};

template <>
void describe_json(JsonObject<SessionReply>& object);
template <>
void describe_json(JsonObject<OpenReply>& object);
template <>
void describe_json(JsonObject<LinkedFile>& object);
template <>
void describe_json(JsonObject<ListReply>& object);
template <>
void describe_json(JsonObject<FilesReply>& object);
template <>
void describe_json(JsonObject<StampsReply>& object);
template <>
void describe_json(JsonObject<TreeReply>& object);
template <>
void describe_json(JsonObject<explorer::MeasuredRows>& object);
template <>
void describe_json(JsonObject<CommitsReply>& object);
template <>
void describe_json(JsonObject<DraftsReply>& object);
template <>
void describe_json(JsonObject<VerdictsReply>& object);
template <>
void describe_json(JsonObject<SaveReply>& object);
template <>
void describe_json(JsonObject<ChangesReply>& object);
template <>
void describe_json(JsonObject<PipelineReply>& object);
template <>
void describe_json(JsonObject<StageReply>& object);
template <>
void describe_json(JsonObject<RefusalReply>& object);

template <typename Reply>
std::string reply_text(const Reply& reply) {
  return compact_json(json_of(reply));
}

}  // namespace shaderlens
