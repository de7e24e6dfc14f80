// The JSON of the calls about files in place, the tree, commits and drafts.
#include "features/batch/json.hpp"
#include "features/explorer/replies.hpp"

namespace shaderlens {

template <>
void describe_json(JsonObject<explorer::DiskFile>& object) {
  object.name("DiskFile");
  object.fields_of(&explorer::DiskFile::file);
  object.field("real_path", &explorer::DiskFile::real_path);
  object.field("stamp", &explorer::DiskFile::stamp);
  object.optional_field("problem", &explorer::DiskFile::problem);
}

template <>
void describe_json(JsonObject<IncludeLink>& object) {
  object.name("IncludeLink");
  object.field("line", &IncludeLink::line);
  object.field("name", &IncludeLink::name);
}

template <>
void describe_json(JsonObject<LinkedFile>& object) {
  object.name("LinkedFile");
  object.field("name", &LinkedFile::name);
  object.field("path", &LinkedFile::path);
  object.field("includes", &LinkedFile::includes);
  object.optional_field("disk", &LinkedFile::disk);
  object.optional_field("committed", &LinkedFile::committed);
}

template <>
void describe_json(JsonObject<ListReply>& object) {
  object.name("ListReply");
  object.field("paths", &ListReply::paths);
}

template <>
void describe_json(JsonObject<FilesReply>& object) {
  object.name("FilesReply");
  object.field("files", &FilesReply::files);
}

template <>
void describe_json(JsonObject<explorer::StampedFile>& object) {
  object.name("StampedFile");
  object.field("path", &explorer::StampedFile::path);
  object.field("stamp", &explorer::StampedFile::stamp);
}

template <>
void describe_json(JsonObject<StampsReply>& object) {
  object.name("StampsReply");
  object.field("files", &StampsReply::files);
}

template <>
void describe_json(JsonObject<explorer::TreeRow>& object) {
  object.name("TreeRow");
  object.field("id", &explorer::TreeRow::id);
  object.field("files", &explorer::TreeRow::files);
  object.field("label", &explorer::TreeRow::label);
  object.field("permutation", &explorer::TreeRow::permutation);
  object.field("settings", &explorer::TreeRow::settings);
}

template <>
void describe_json(JsonObject<TreeReply>& object) {
  object.name("TreeReply");
  object.field("hash", &TreeReply::hash);
  object.field("rows", &TreeReply::rows);
}

template <>
void describe_json(JsonObject<explorer::MeasuredRow>& object) {
  object.name("MeasuredRow");
  object.field("id", &explorer::MeasuredRow::id);
  object.field("items", &explorer::MeasuredRow::items);
  object.field("files", &explorer::MeasuredRow::files);
}

template <>
void describe_json(JsonObject<explorer::MeasuredRows>& object) {
  object.name("MeasuredRows");
  object.field("rows", &explorer::MeasuredRows::rows);
  object.field("files", &explorer::MeasuredRows::files);
}

template <>
void describe_json(JsonObject<git::CommitTitle>& object) {
  object.name("CommitTitle");
  object.field("hash", &git::CommitTitle::hash);
  object.field("subject", &git::CommitTitle::subject);
}

template <>
void describe_json(JsonObject<CommitsReply>& object) {
  object.name("CommitsReply");
  object.field("commits", &CommitsReply::commits);
}

template <>
void describe_json(JsonObject<explorer::KeptDraft>& object) {
  object.name("KeptDraft");
  object.field("id", &explorer::KeptDraft::id);
  object.field("path", &explorer::KeptDraft::path);
  object.field("content", &explorer::KeptDraft::content);
}

template <>
void describe_json(JsonObject<DraftsReply>& object) {
  object.name("DraftsReply");
  object.field("drafts", &DraftsReply::drafts);
}

}  // namespace shaderlens
