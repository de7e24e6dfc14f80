// Trips are set by line, so an edit above a loop sets them aside and the cost seems to fall. Saved
// and cached items have no settings, so this goes by the warning that the analysis left in them.
#include <algorithm>
#include <map>

#include "features/check/metrics.hpp"
#include "shaderlens/cost.hpp"

namespace shaderlens::checks {
namespace {

/// By `FILE:LINE`, the warning about each setting that had no effect on the item.
std::map<std::string, std::string> unused_trips(const BatchItem& item) {
  constexpr std::string_view start = "--trips had no effect: no loop in the machine code ends at ";
  std::map<std::string, std::string> unused;
  for (const Diagnostic& diagnostic : item.diagnostics) {
    if (const std::string& text = diagnostic.message; text.starts_with(start)) {
      unused.emplace(text.substr(start.size(), text.find(", perhaps") - start.size()), text);
    }
  }
  return unused;
}

bool has_code_of(const BatchItem& item, const std::string& file) {
  const auto is_named = [&](const std::string& own) { return names_location({file}, {own}); };
  return std::ranges::any_of(item.files, is_named) ||
         std::ranges::any_of(item.shaders, [&](const ShaderSummary& shader) {
           return std::ranges::any_of(shader.lines, is_named, &LineSummary::file);
         });
}

bool has_users_trips(const BatchItem& item) {
  return std::ranges::any_of(item.shaders, [](const ShaderSummary& shader) {
    return std::ranges::any_of(shader.loops,
                               [](const std::string& loop) { return loop.ends_with("user"); });
  });
}

std::string file_of_place(const std::string& place) {
  return place.substr(0, place.rfind(':'));
}

}  // namespace

void check_trips(const std::vector<BatchItem>& items, std::vector<Finding>& findings) {
  std::map<std::string, Finding> idle;
  for (const BatchItem& item : items) {
    for (const auto& [place, warning] : unused_trips(item)) {
      const std::string message = warning.substr(warning.find("no loop"));
      // The longest is of a shader that has loops, and says where they end.
      if (item.status == ItemStatus::Ok && has_code_of(item, file_of_place(place)) &&
          message.size() > idle[place].message.size()) {
        idle[place] = {.kind = Finding::Kind::IdleTrips,
                       .is_fatal = true,
                       .shader = place,
                       .file = item.files.front(),
                       .message = message};
      }
    }
  }
  // One permutation may have the loop that another lacks.
  for (const BatchItem& item : items) {
    if (has_users_trips(item)) {
      const std::map<std::string, std::string> unused = unused_trips(item);
      std::erase_if(idle, [&](const auto& each) {
        return !unused.contains(each.first) && has_code_of(item, file_of_place(each.first));
      });
    }
  }
  for (auto& [place, finding] : idle) {
    findings.push_back(std::move(finding));
  }
}

}  // namespace shaderlens::checks
