// What the explorer's page gets from its calls, other than a result, a diff or a capture.
#pragma once

#include "features/project/json.hpp"

namespace shaderlens {

struct SessionReply {
  ProjectView project;
  bool has_capture = false;
};

struct SaveReply {
  std::string folder;
  Project::Kind kind = Project::Kind::Saved;
  std::string version;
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
void describe_json(JsonObject<SaveReply>& object);
template <>
void describe_json(JsonObject<ChangesReply>& object);
template <>
void describe_json(JsonObject<PipelineReply>& object);
template <>
void describe_json(JsonObject<StageReply>& object);
template <>
void describe_json(JsonObject<RefusalReply>& object);

}  // namespace shaderlens
