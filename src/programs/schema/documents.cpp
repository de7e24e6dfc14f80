#include "programs/schema/documents.hpp"

#include "features/batch/json.hpp"
#include "features/capture/json.hpp"
#include "features/explorer/compared_pictures.hpp"
#include "features/explorer/opened_capture.hpp"
#include "features/explorer/replies.hpp"
#include "features/explorer/searches.hpp"
#include "features/tune/json.hpp"
#include "output/diff_json.hpp"
#include "output/report_json.hpp"
#include "programs/schema/writers.hpp"

namespace shaderlens::schema {

std::vector<GeneratedFile> generate_files() {
  const JsonType report = json_type_of<ReportView>();
  // All that the pages get. The types within these come with them.
  const std::vector<JsonType> page_types = {report,
                                            json_type_of<Diff>(),
                                            json_type_of<Capture>(),
                                            json_type_of<FrameEstimate>(),
                                            json_type_of<explorer::PicturesReply>(),
                                            json_type_of<BatchItem>(),
                                            json_type_of<SessionReply>(),
                                            json_type_of<RunView>(),
                                            json_type_of<OpenReply>(),
                                            json_type_of<LinkedFile>(),
                                            json_type_of<ListReply>(),
                                            json_type_of<FilesReply>(),
                                            json_type_of<StampsReply>(),
                                            json_type_of<TreeReply>(),
                                            json_type_of<explorer::MeasuredRows>(),
                                            json_type_of<CommitsReply>(),
                                            json_type_of<DraftsReply>(),
                                            json_type_of<VerdictsReply>(),
                                            json_type_of<SaveReply>(),
                                            json_type_of<ChangesReply>(),
                                            json_type_of<PipelineReply>(),
                                            json_type_of<StageReply>(),
                                            json_type_of<explorer::OutputsReply>(),
                                            json_type_of<explorer::SearchProgress>(),
                                            json_type_of<TuningView>(),
                                            json_type_of<RefusalReply>()};
  return {{CHECKOUT "/data/result.schema.json",
           write_json_schema(report, "shaderlens analyze --format json")},
          {CHECKOUT "/ui/src/model/types.ts", write_typescript(page_types)}};
}

}  // namespace shaderlens::schema
