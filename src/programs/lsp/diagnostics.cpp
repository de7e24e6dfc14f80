#include "programs/lsp/diagnostics.hpp"

#include <algorithm>
#include <ranges>

namespace shaderlens::lsp {
namespace {

/// The protocol's are 1 for an error, 2 for a warning and 3 for information.
int severity_number(Severity severity) {
  return static_cast<int>(severity) + 1;
}

/// Reads each file once.
class DiagnosticWriter {
 public:
  DiagnosticWriter(const Documents& documents, Encoding encoding)
      : documents_(documents), encoding_(encoding) {}

  Json write(const Remark& remark) {
    const Diagnostic& diagnostic = remark.diagnostic;
    Json json = {{"range", range_of(diagnostic)},
                 {"severity", severity_number(diagnostic.severity)},
                 {"source", "shaderlens"},
                 {"message", diagnostic.message}};
    if (!remark.rule.empty()) {
      json["code"] = remark.rule;
    }
    if (const std::optional<Diagnostic>& other = remark.elsewhere; other) {
      json["relatedInformation"].push_back(
          {{"location", {{"uri", documents_.uri_at(other->file)}, {"range", range_of(*other)}}},
           {"message", other->message}});
    }
    return json;
  }

 private:
  Json range_of(const Diagnostic& diagnostic) {
    auto text = texts_.find(diagnostic.file);
    if (text == texts_.end()) {
      text = texts_.emplace(diagnostic.file, documents_.text_at(diagnostic.file, encoding_)).first;
    }
    // Compilers that know no column say the first.
    return text->second.range_at(diagnostic.line, diagnostic.column > 1 ? diagnostic.column : 0);
  }

  const Documents& documents_;
  Encoding encoding_;
  std::map<std::string, Text> texts_;
};

/// Each patch is marked at the first line that it changes, so that the editor offers it there.
std::vector<Remark> remarks_with_patches(const OpenDocument& document, const Documents& documents) {
  std::vector<Remark> remarks = document.view->remarks;
  for (const Patch& patch : document.patches) {
    for (const EditedFile& file : patch.files) {
      if (documents.at_path(file.path) == &document && still_applies(patch, documents)) {
        remarks.push_back({{Severity::Note, "There is a faster edit. " + patch.title, document.path,
                            edits_between(file.before, file.after).at(0).first},
                           "tune"});
      }
    }
  }
  return remarks;
}

}  // namespace

bool still_applies(const Patch& patch, const Documents& documents) {
  return std::ranges::all_of(patch.files, [&](const EditedFile& file) {
    return documents.text_at(file.path, Encoding::Utf8).plain() == file.before;
  });
}

void DiagnosticsPublisher::update(const Documents& documents, const Client& client,
                                  const std::string& renewed) {
  DiagnosticWriter writer(documents, client.encoding);
  std::map<std::string, Json> wanted;
  for (const auto& [uri, document] : documents.by_uri) {
    if (!document.view) {
      continue;
    }
    for (const Remark& remark : remarks_with_patches(document, documents)) {
      const std::string& file = remark.diagnostic.file;
      if (file != document.path && documents.at_path(file) != nullptr) {
        continue;
      }
      Json& list = wanted[file == document.path ? uri : uri_of_path(file)];
      if (Json json = writer.write(remark); std::ranges::count(list, json) == 0) {
        list.push_back(std::move(json));
      }
    }
  }
  if (!renewed.empty()) {
    sent_[renewed] = nullptr;
  }
  for (const std::string& uri : std::views::keys(sent_)) {
    wanted.try_emplace(uri, Json::array());
  }
  for (auto& [uri, list] : wanted) {
    const auto document = documents.by_uri.find(uri);
    const bool is_open = document != documents.by_uri.end();
    // The editor has moved the marks of an edited text, and knows better where they are.
    if ((is_open && !document->second.is_fresh) || sent_[uri] == list) {
      continue;
    }
    Json parameters = {{"uri", uri}, {"diagnostics", list}};
    if (is_open) {
      parameters["version"] = document->second.version;
    }
    client.notify("textDocument/publishDiagnostics", std::move(parameters));
    sent_[uri] = std::move(list);
  }
  std::erase_if(sent_, [](const auto& each) { return each.second.empty(); });
}

}  // namespace shaderlens::lsp
