// The explorer's page with one result in it.
#include "base/files.hpp"
#include "base/tools.hpp"
#include "output/absolute_paths.hpp"
#include "output/page_json.hpp"
#include "output/report_json.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

/// Empty if no target made code.
std::string main_file_of(const Report& report) {
  for (const TargetResult& result : report.results) {
    if (!result.shaders.empty()) {
      return result.shaders.back().file;
    }
  }
  return "";
}

}  // namespace

Json page_json(const Report& report) {
  return json_of(ReportView{.report = report, .is_for_page = true});
}

PageFrame read_page(const std::string& name) {
  const std::string own = setting("SHADERLENS_PAGES");
  const std::filesystem::path path =
      (own.empty() ? tool_path("pages") : std::filesystem::path(own)) / (name + ".html");
  if (own.empty() && !std::filesystem::exists(tool_path("pages/.complete"))) {
    provision("pages");
  }
  const std::string page = read_file(path);
  constexpr std::string_view opening = R"(<script type="application/json" id="data">)";
  const size_t place = page.find(std::string(opening) + "null<");
  if (place == std::string::npos) {
    throw Error(Status::ToolFailed, "this page has no place for its data", path);
  }
  return {page.substr(0, place + opening.size()), page.substr(page.find('<', place + 1))};
}

std::string safe_in_script(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char letter : json) {
    if (letter == '<') {
      safe += "\\u003c";
    } else {
      safe += letter;
    }
  }
  return safe;
}

std::string to_page_json(const Report& report) {
  return compact_json(page_json(report));
}

std::string to_html(const Report& report) {
  const PageFrame page = read_page("explorer");
  Json data = page_json(report);
  hide_absolute_paths(data, main_file_of(report));
  return page.before + safe_in_script(compact_json(data)) + page.after;
}

std::string explorer_page() {
  const PageFrame page = read_page("explorer");
  return page.before + "null" + page.after;
}

}  // namespace shaderlens
