#include "programs/lsp/scheduler.hpp"

#include <algorithm>
#include <ranges>

namespace shaderlens::lsp {
namespace {

/// So that typing in a header does not compile every open shader that includes it.
constexpr std::chrono::milliseconds quiet_time{700};
constexpr std::chrono::seconds time_between_looks{1};

}  // namespace

Scheduler::Scheduler(AnnotatorOptions options, Documents& documents, Events& events, Calls calls)
    : annotator_(std::move(options)),
      documents_(documents),
      events_(events),
      calls_(std::move(calls)) {}

void Scheduler::outdate(const std::function<bool(const OpenDocument&)>& is_outdated) {
  for (OpenDocument& document : std::views::values(documents_.by_uri)) {
    document.is_fresh = document.is_fresh && !is_outdated(document);
  }
  task_.stop();
}

void Scheduler::note_edit(const std::string& path) {
  last_edited_ = path;
  quiet_at_ = Clock::now() + quiet_time;
  outdate(
      [&](const OpenDocument& each) { return each.path == path || depends_on(*each.view, path); });
}

void Scheduler::choose_card(const std::string& name) {
  state_.card = name;
  outdate([](const OpenDocument&) { return true; });
}

void Scheduler::set_folders(std::vector<std::string> folders) {
  state_.folders = std::move(folders);
  note_save();
  outdate([](const OpenDocument&) { return true; });
}

EditorState Scheduler::current_state() const {
  EditorState state = state_;
  for (const OpenDocument& document : std::views::values(documents_.by_uri)) {
    state.texts[document.path] = document.text.plain();
    if (!document.shader.empty()) {
      state.shaders[document.path] = document.shader;
    }
    if (document.language) {
      state.languages[document.path] = *document.language;
    }
  }
  return state;
}

void Scheduler::start_annotating(const OpenDocument& document) {
  task_.start([this, uri = document.uri, path = document.path,
               state = current_state()](const std::stop_token& stop) {
    const auto take = [&](const std::shared_ptr<const FileView>& view) {
      events_.post([this, uri, stop, view] {
        const auto found = documents_.by_uri.find(uri);
        if (!stop.stop_requested() && found != documents_.by_uri.end()) {
          found->second.view = view;
          found->second.is_fresh = true;
          calls_.on_view(found->second);
        }
      });
    };
    const auto warn = [&](const std::string& message) {
      events_.post([this, message] { calls_.warn_of_wait(message); });
    };
    annotator_.annotate(path, state, {take, warn, [&] { return stop.stop_requested(); }});
    return [] {};
  });
}

void Scheduler::start_looking() {
  look_at_ = Clock::now() + time_between_looks;
  task_.start([this, state = current_state()](const std::stop_token&) {
    return [this, paths = annotator_.find_outdated(state)] {
      outdate([&](const OpenDocument& each) { return std::ranges::count(paths, each.path) != 0; });
    };
  });
}

Clock::time_point Scheduler::advance() {
  const Clock::time_point now = Clock::now();
  if (task_.is_running()) {
    return now + time_between_looks;
  }
  const auto urgency = [&](const OpenDocument& each) {
    return std::tuple(!each.is_done(), each.path == last_edited_, calls_.is_awaited(each));
  };
  const auto all = std::views::values(documents_.by_uri);
  if (const auto next = std::ranges::max_element(all, {}, urgency);
      next != all.end() && !(*next).is_done()) {
    if (now < quiet_at_ && (*next).path != last_edited_ && !calls_.is_awaited(*next)) {
      return quiet_at_;
    }
    start_annotating(*next);
  } else if (now < look_at_) {
    return look_at_;
  } else {
    start_looking();
  }
  return now + time_between_looks;
}

}  // namespace shaderlens::lsp
