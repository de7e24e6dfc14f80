// The lists of targets and of terms.
//
//   target   architecture  example             waves   also known as
//   gfx1100  AMD RDNA 3    Radeon RX 7900 XTX  32, 64  rdna3, navi31, rx7900
//
//   v_rsq_f32  (AMD special functions)
//     The reciprocal square root, ...
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/result_json.hpp"
#include "output/page.hpp"
#include "shaderlens/glossary.hpp"
#include "shaderlens/report.hpp"

namespace shaderlens {
namespace {

void list_terms(const std::vector<Explanation>& entries, Page& page) {
  std::vector<std::pair<std::string, std::vector<std::string>>> topics;
  for (const Explanation& entry : entries) {
    if (topics.empty() || topics.back().first != entry.topic) {
      topics.emplace_back(entry.topic, std::vector<std::string>());
    }
    topics.back().second.push_back(entry.terms.front());
  }
  for (const auto& [topic, terms] : topics) {
    page.heading(topic);
    page.add("  ").wrap(fmt::to_string(fmt::join(terms, ", "))).end_line();
  }
}

}  // namespace

template <>
void describe_json(JsonObject<Explanation>& object) {
  object.name("Explanation");
  object.field("topic", &Explanation::topic);
  object.field("terms", &Explanation::terms);
  object.field("text", &Explanation::text);
}

std::string to_text(const std::vector<Target>& targets) {
  constexpr auto row = "{:<9}{:<18}{:<21}{:<11}{}\n";
  std::string text =
      fmt::format(row, "target", "architecture", "example", "waves", "also known as");
  for (const Target& target : targets) {
    text += fmt::format(row, target.name, target.vendor + " " + target.architecture, target.example,
                        fmt::to_string(fmt::join(target.wave_sizes, ", ")),
                        fmt::join(target.aliases, ", "));
  }
  return text;
}

std::string to_json(const std::vector<Target>& targets) {
  return Json{{"schema", 1}, {"targets", json_of(targets)}}.dump(1) + "\n";
}

std::string to_text(const std::vector<Explanation>& entries, const std::string& term, bool colour) {
  Page page(colour);
  if (term.empty()) {
    list_terms(entries, page);
    return page.text();
  }
  for (const Explanation& entry : entries) {
    page.heading(fmt::format("{}  ({})", term, entry.topic));
    page.add("  ").wrap(entry.text).end_line();
  }
  return page.text();
}

std::string to_json(const std::vector<Explanation>& entries) {
  return print_json({{"schema", 1}, {"entries", json_of(entries)}});
}

}  // namespace shaderlens
