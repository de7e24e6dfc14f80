#include "features/editor/analyses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/cancellation.hpp"
#include "base/file_clock.hpp"
#include "base/hash.hpp"
#include "model/result_json.hpp"
#include "model/settings.hpp"
#include "shaderlens/analyze.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::editor {
namespace {

std::string key_of(const Request& request) {
  std::string all = compact_json(json_of(settings_of(request))) +
                    compact_json(json_of(request.workload)) + request.saved_profile;
  for (const Input& input : request.inputs) {
    all += fmt::format("{:?} {} {} {:?} {:?} {} {}", input.path,
                       input.language ? name_of(*input.language) : "",
                       input.stage ? name_of(*input.stage) : "", input.entry, input.profile,
                       input.defines, input.flags);
  }
  return hash_of(all);
}

/// A file that was written while it was read gets a stamp that it will never have.
Stamps stamps_after(const timespec& start, const Report& report, const UnsavedTexts& texts) {
  Stamps stamps;
  for (const std::string& path : report.files_missed) {
    stamps[path] = "";
  }
  for (const std::string& path : report.files_read) {
    // A file server's clock may be far ahead of ours.
    const bool is_changing = !texts.has(path) && has_changed_since(path, start) &&
                             !has_changed_since(path, {file_clock_now().tv_sec + 1, 0});
    stamps[path] = is_changing ? "changing" : texts.stamp(path);
  }
  return stamps;
}

}  // namespace

bool have_changed(const Stamps& stamps, const UnsavedTexts& texts) {
  return std::ranges::any_of(
      stamps, [&](const auto& each) { return texts.stamp(each.first) != each.second; });
}

std::shared_ptr<const Analysis> Analyses::get(Request request, const UnsavedTexts& texts) {
  const std::string key = key_of(request);
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(known_, [](const auto& each) { return each.second.expired(); });
    for (auto [each, end] = known_.equal_range(key); each != end; ++each) {
      if (auto found = each->second.lock(); found && !have_changed(found->stamps, texts)) {
        return found;
      }
    }
  }
  request.texts = texts.all();
  const timespec start = file_clock_now();
  const auto made = std::make_shared<Analysis>(analyze(request));
  throw_if_cancelled();
  made->stamps = stamps_after(start, made->report, texts);
  made->reads_unsaved_text = std::ranges::any_of(
      made->report.files_read, [&](const std::string& path) { return texts.has(path); });
  if (made->report.status == Status::Done) {
    const std::scoped_lock lock(mutex_);
    known_.emplace(key, made);
  }
  return made;
}

}  // namespace shaderlens::editor
