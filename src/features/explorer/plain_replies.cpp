// The page's calls that need no workspace.
#include "base/fields.hpp"
#include "features/explorer/replies.hpp"
#include "model/estimate_json.hpp"
#include "shaderlens/diff.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/report.hpp"
#include "shaderlens/workspace.hpp"

namespace shaderlens {

std::string stage_reply(const std::string& stage, const std::string& language) {
  const std::optional<Stage> own_stage = stage_named(stage);
  const std::optional<Language> own_language = language_named(language);
  if (!own_stage || !own_language) {
    throw Error(Status::WrongUsage, "there is no such stage or language");
  }
  const Revision revision = stage_template(*own_stage, *own_language);
  return reply_text(StageReply{revision.stages.at(0), revision.files});
}

std::string diff_reply(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  return to_json(compare({"the old revision", compact_json(fields.raw("old"))},
                         {"the new revision", compact_json(fields.raw("new"))}));
}

std::string verdicts_reply(const std::string& body) {
  const Document document = parse_document(body, "");
  Fields fields(document);
  VerdictsReply reply;
  for (Fields& pair : fields.tables("pairs").value_or(std::vector<Fields>())) {
    reply.verdicts.push_back(
        judge_change(pair.raw("old").get<Estimate>(), pair.raw("new").get<Estimate>()));
  }
  return reply_text(reply);
}

std::string refusal_reply(const std::vector<Diagnostic>& diagnostics) {
  return reply_text(RefusalReply{diagnostics});
}

std::string refusal_reply(const SaveConflict& conflict) {
  return reply_text(RefusalReply{conflict.diagnostics(), conflict.version()});
}

}  // namespace shaderlens
