// The explorer's page with one result in it.
#include <mutex>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "output/page_json.hpp"
#include "output/profile_json.hpp"
#include "shaderlens/glossary.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

/// Empty if there is none. Searching the glossary at each edit would take as long as the driver.
std::string explanation_of(const std::string& term) {
  static std::mutex mutex;
  static std::map<std::string, std::string> known;
  const std::scoped_lock lock(mutex);
  if (!known.contains(term)) {
    const std::vector<Explanation> found = explain(term);
    known[term] = found.empty() ? "" : found.front().text;
  }
  return known[term];
}

Json explanations_json(const Report& report) {
  // Each term, with what to look it up as.
  std::map<std::string, std::string> terms;
  for (const TargetResult& result : report.results) {
    for (const Shader& shader : result.shaders) {
      for (const Instruction& instruction : shader.listing.instructions) {
        terms.try_emplace(instruction.opcode, instruction.opcode);
      }
      for (const Statistic& statistic : shader.driver_statistics) {
        terms[statistic.name] = statistic.name;
      }
      for (const Count& count : shader.counts) {
        terms[count.name] = count.name;
      }
      for (const Allowance& allowance : shader.occupancy.allowances) {
        terms[allowance.limiter] = allowance.limiter;
      }
      for (const auto& [unit, cycles] : shader.cost.by_unit) {
        terms[unit] = unit + " unit";
      }
    }
  }
  Json texts = Json::object();
  for (const auto& [term, spelling] : terms) {
    if (const std::string text = explanation_of(spelling); !text.empty()) {
      texts[term] = text;
    }
  }
  return texts;
}

/// For each register that is ever read or written, the runs of instructions before which it is
/// live.
Json lifetimes_json(const Shader& shader, const RegisterFile& file) {
  const Listing& listing = shader.listing;
  std::vector<std::vector<std::pair<Index, Index>>> runs(listing.registers.size());
  RegisterSet touched;
  RegisterSet live;
  for (Index at = 0; at <= listing.instructions.size(); ++at) {
    const bool is_past = at == listing.instructions.size();
    const RegisterSet now =
        is_past ? RegisterSet() : shader.liveness.instructions[at].before & registers_of(file);
    for (const Index reg : members(now ^ live)) {
      if (now[reg]) {
        runs[reg].emplace_back(at, at);
      } else {
        runs[reg].back().second = at - 1;
      }
    }
    live = now;
    touched |= is_past ? now : now | registers_of(listing.instructions[at].writes);
  }
  return array_of(members(touched & registers_of(file)), [&](Index reg) {
    return Json{{"register", listing.registers[reg].name}, {"ranges", runs[reg]}};
  });
}

}  // namespace

Json page_json(const Report& report) {
  Json root = report_json(report);
  for (size_t result = 0; result < report.results.size(); ++result) {
    const std::vector<Shader>& shaders = report.results[result].shaders;
    for (size_t index = 0; index < shaders.size(); ++index) {
      Json& shader = root["results"][result]["shaders"][index];
      // JavaScript would round it.
      shader["driver_statistics"].erase("Driver pipeline hash");
      for (size_t file = 0; file < shaders[index].listing.files.size(); ++file) {
        shader["register_files"][file]["lifetimes"] =
            lifetimes_json(shaders[index], shaders[index].listing.files[file]);
      }
    }
  }
  if (report.profile) {
    root["picture"] = picture_json(*report.profile);
  }
  root["sources"] = report.sources;
  root["explanations"] = explanations_json(report);
  return root;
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
  return page.before + safe_in_script(to_page_json(report)) + page.after;
}

std::string explorer_page() {
  const PageFrame page = read_page("explorer");
  return page.before + "null" + page.after;
}

}  // namespace shaderlens
