// Our own JSON, and SARIF 2.1.0 for code-scanning services and editors.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "features/check/wording.hpp"
#include "model/result_json.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

/// From the working folder, which is where a service takes the repository to start.
std::string uri_of(const std::string& file) {
  std::string uri;
  for (const char letter : std::filesystem::absolute(file)
                               .lexically_normal()
                               .lexically_proximate(std::filesystem::current_path())
                               .string()) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = (byte < 0x80 && std::isalnum(byte) != 0) ||
                          std::string_view("/.-_~").find(letter) != std::string_view::npos;
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// Square brackets would start a link.
Json sarif_message(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '[' || letter == ']' || letter == '\\' ? "\\" : "";
    escaped += letter;
  }
  return {{"text", escaped}};
}

Json sarif_location(const std::string& file, unsigned line) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(file)}}},
            {"region", {{"startLine", std::max(line, 1U)}}}}}};
}

std::string rule_of(const Finding& finding) {
  return std::string(name_of(finding.kind)) + (finding.metric.empty() ? "" : "/" + finding.metric);
}

Json sarif_result(const Finding& finding) {
  const bool is_warning = (finding.kind == Finding::Kind::Hurt && !finding.is_harmless) ||
                          finding.kind == Finding::Kind::LoopsChanged ||
                          finding.kind == Finding::Kind::Unclear;
  const std::string& gpu = checks::gpu_of(finding);
  const char* level = is_warning ? "warning" : "note";
  Json related = Json::array();
  for (const LineBlame& line : finding.lines) {
    if (line.line != 0) {
      Json& location = related.emplace_back(sarif_location(line.file, line.line));
      location["id"] = related.size();
      location["message"] =
          sarif_message(checks::amounts_of(line, finding.line_unit, finding.kind));
    }
  }
  Json result = {
      {"ruleId", rule_of(finding)},
      {"level", finding.is_fatal ? "error" : level},
      {"message", sarif_message(fmt::format(
                      "{}{}: {}", finding.shader, gpu.empty() ? "" : " on " + gpu,
                      finding.message.empty() ? name_of(finding.kind) : finding.message))}};
  if (!related.empty()) {
    result["locations"].push_back({{"physicalLocation", related.front().at("physicalLocation")}});
    result["relatedLocations"] = related;
  } else if (!finding.file.empty()) {
    result["locations"].push_back(sarif_location(finding.file, finding.line));
  }
  return result;
}

}  // namespace

template <>
void describe_json(JsonObject<LineBlame>& object) {
  object.name("LineBlame");
  object.field("file", &LineBlame::file);
  object.field("line", &LineBlame::line);
  object.field("text", &LineBlame::text);
  object.field("before", &LineBlame::before);
  object.field("after", &LineBlame::after);
}

template <>
void describe_json(JsonObject<Finding>& object) {
  object.name("Finding");
  object.field("kind", &Finding::kind);
  object.field("fails", &Finding::is_fatal);
  object.field("shader", &Finding::shader);
  object.field("target", &Finding::target);
  object.field("gpu", &Finding::gpu);
  object.field("file", &Finding::file);
  object.optional_field("line", &Finding::line);
  object.field("metric", &Finding::metric);
  object.field("before", &Finding::before);
  object.field("after", &Finding::after);
  object.field("message", &Finding::message);
  object.field("line_unit", &Finding::line_unit);
  object.field("lines", &Finding::lines);
  object.field("changed_files", &Finding::changed_files);
  object.field("harmless", &Finding::is_harmless);
}

template <>
void describe_json(JsonObject<FindingGroup>& object) {
  object.name("FindingGroup");
  object.field("kind", &FindingGroup::kind);
  object.field("fails", &FindingGroup::is_fatal);
  object.field("harmless", &FindingGroup::is_harmless);
  object.field("changed_files", &FindingGroup::changed_files);
  object.field("message", &FindingGroup::message);
  object.field("line_unit", &FindingGroup::line_unit);
  object.field("lines", &FindingGroup::lines);
  object.field("shaders", &FindingGroup::shaders);
}

template <>
void describe_json(JsonObject<CheckReport>& object) {
  object.name("CheckReport");
  object.field("schema", [](auto&) { return SchemaVersion(); });
  object.field("passes", &CheckReport::passes);
  object.field("checked", &CheckReport::checked);
  object.optional_field("notes", &CheckReport::notes);
  object.optional_field("causes", group_by_cause);
  object.field("findings", &CheckReport::findings);
}

std::string to_json(const CheckReport& report) {
  return print_json(json_of(report));
}

std::string to_sarif(const CheckReport& report) {
  std::map<std::string, std::string> titles;
  for (const Finding& finding : report.findings) {
    titles[rule_of(finding)] = std::string(checks::heading_for(finding.kind)) +
                               (finding.metric.empty() ? "" : ": " + finding.metric);
  }
  const Json rules = array_of(titles, [](const auto& title) {
    return Json{{"id", title.first}, {"shortDescription", {{"text", title.second}}}};
  });
  Json invocation = {{"executionSuccessful", report.checked > 0}};
  if (report.checked == 0) {
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "error"}, {"message", sarif_message(checks::verdict_of(report, {}))}});
  }
  for (const std::string& note : report.notes) {
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "note"}, {"message", sarif_message(note)}});
  }
  const Json run = {
      {"tool", {{"driver", {{"name", "shaderlens"}, {"version", version()}, {"rules", rules}}}}},
      {"invocations", Json::array({invocation})},
      {"results", array_of(report.findings, sarif_result)}};
  return print_json({{"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace shaderlens
