#include "programs/schema/documents.hpp"

#include "features/capture/json.hpp"
#include "output/diff_json.hpp"
#include "output/report_json.hpp"
#include "programs/schema/writers.hpp"

namespace shaderlens::schema {

std::vector<GeneratedFile> generate_files() {
  const JsonType report = json_type_of<ReportView>();
  // All that the pages get. The types within these come with them.
  const std::vector<JsonType> page_types = {report, json_type_of<Diff>(), json_type_of<Capture>()};
  return {{CHECKOUT "/data/result.schema.json",
           write_json_schema(report, "shaderlens analyze --format json")},
          {CHECKOUT "/ui/src/model/types.ts", write_typescript(page_types)}};
}

}  // namespace shaderlens::schema
