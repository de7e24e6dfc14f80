// Starts a program under the layer, and instruments its shaders and keeps its inputs while it runs.
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "base/file_descriptor.hpp"
#include "base/file_draft.hpp"
#include "base/files.hpp"
#include "base/tools.hpp"
#include "features/capture/counting.hpp"
#include "features/capture/keeper.hpp"
#include "features/capture/limits.hpp"

namespace shaderlens {
namespace capture {
namespace {

constexpr const char* layer_name = "VK_LAYER_SHADERLENS_record";
constexpr const char* layer_library = "libshaderlens-layer.so";
constexpr NumberRange default_frame = {10, 10};
constexpr NumberRange default_submissions = {1, 1000};

/// Serves the layer's requests, one at a time, for as long as it lives.
class LayerServer {
 public:
  using Answer = std::function<recording::Message(recording::Message)>;

  LayerServer(const std::string& path, Answer answer)
      : answer_(std::move(answer)),
        listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket") {
    const sockaddr_un address = recording::address_of(path);
    if (path != address.sun_path) {
      throw Error(
          Status::ToolFailed,
          "the path of the temporary folder is too long for a socket; set TMPDIR to a shorter one");
    }
    if (bind(listener_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) !=
            0 ||
        listen(listener_.number(), SOMAXCONN) != 0) {
      fail_to("listen for the layer");
    }
    server_ = std::jthread([this] { serve(); });
  }
  LayerServer(const LayerServer&) = delete;
  LayerServer& operator=(const LayerServer&) = delete;
  ~LayerServer() { shutdown(listener_.number(), SHUT_RDWR); }

 private:
  void serve() const {
    for (int number = 0;
         (number = accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      const FileDescriptor line(number, "answer the layer");
      if (std::optional<recording::Message> request = recording::receive_message(number)) {
        const recording::Message reply = answer_or_refuse(std::move(*request));
        recording::send_message(number, reply.text, reply.data);
      }
    }
  }

  [[nodiscard]] recording::Message answer_or_refuse(recording::Message request) const {
    try {
      return answer_(std::move(request));
    } catch (const std::exception& error) {
      return {Tree{{"error", error.what()}}.dump(-1, ' ', false, Tree::error_handler_t::replace)};
    }
  }

  Answer answer_;
  FileDescriptor listener_;
  std::jthread server_;
};

void write_manifest(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(tool_path(layer_library))) {
    provision("layer");
  }
  const Tree layer = {{"name", layer_name},
                      {"type", "GLOBAL"},
                      {"library_path", tool_path(layer_library)},
                      {"api_version", fmt::format("1.4.{}", VK_HEADER_VERSION)},
                      {"implementation_version", "1"},
                      {"description", "Records frames for shaderlens"}};
  write_file(folder / "layer.json",
             Tree{{"file_format_version", "1.1.2"}, {"layer", layer}}.dump());
}

/// Ours comes first, so that the user's own layers, such as the validation layers, see what it
/// does.
std::vector<std::string> layer_environment(const std::string& folder,
                                           const std::string& layer_settings) {
  const auto before = [](const std::string& own, const char* name) {
    return setting(name).empty() ? own : own + ":" + setting(name);
  };
  // The loader ignores the second if the first is set.
  const char* path_name = setting("VK_LAYER_PATH").empty() ? "VK_ADD_LAYER_PATH" : "VK_LAYER_PATH";
  const std::map<std::string, std::string> own = {
      {path_name, before(folder, path_name)},
      {"VK_INSTANCE_LAYERS", before(layer_name, "VK_INSTANCE_LAYERS")},
      {recording::settings_variable, layer_settings}};
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!own.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      all.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : own) {
    all.push_back(fmt::format("{}={}", name, value));
  }
  return all;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& each : texts) {
    pointers.push_back(each.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Ctrl+C ends only the program, so that what it recorded is still reported.
std::string run_to_end(std::vector<std::string> command, std::vector<std::string> environment) {
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, command.front().c_str(), nullptr, nullptr,
                       pointers_to(command).data(), pointers_to(environment).data())) {
    throw Error(Status::InputFailed,
                fmt::format("cannot start `{}`: {}", command.front(), std::strerror(error)));
  }
  const auto handler = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  std::signal(SIGINT, handler);
  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGINT ? ""
                                      : fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
  }
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("failed with status {}", WEXITSTATUS(status));
}

bool may_replace(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) {
    return !std::filesystem::exists(path, ignored);
  }
  return capture_kind_of(path) == CaptureKind::Recording ||
         std::filesystem::is_empty(path, ignored);
}

/// Throws Error, which also tells how the program ended, unless the recording is worth keeping.
Capture require_recorded(const std::string& path, const RecordOptions& options,
                         const std::string& termination) {
  try {
    require_temporary_room(path);
    Capture capture = open_capture(path);
    if (capture.events.empty()) {
      throw Error(Status::InputFailed, "nothing was recorded: the program submitted no work");
    }
    return capture;
  } catch (const Error& error) {
    std::vector<Diagnostic> diagnostics;
    if (!termination.empty()) {
      diagnostics.push_back(
          {Severity::Error, "the program " + termination, options.command.front()});
    }
    diagnostics.push_back({Severity::Error, error.what(), options.output});
    throw Error(error.status(), diagnostics);
  }
}

/// The inputs come first, since the layer's last chunk may be cut off.
void copy_recording(const std::string& path, const FileDraft& draft,
                    const std::function<void(std::ostream&)>& write_inputs) {
  std::ifstream recorded(path, std::ios::binary);
  std::string buffer(size_t{1} << 20, '\0');
  draft.write([&](std::ostream& stream) {
    stream.write(buffer.data(), recorded.read(buffer.data(), recording::header_bytes).gcount());
    write_inputs(stream);
    while (recorded.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
      stream.write(buffer.data(), recorded.gcount());
    }
  });
  if (!recorded.eof()) {
    fail_to("read the new recording");
  }
}

void check_record_options(const RecordOptions& options) {
  const auto refuse = [](const char* message) { throw Error(Status::WrongUsage, message); };
  if (options.command.empty()) {
    refuse("name the program to record after --");
  }
  if (options.submissions && !options.frames.empty()) {
    refuse("choose frames or submissions, not both");
  }
  if (!options.times && options.counters.empty() && !options.instruments) {
    refuse("without times there must be counters or instrumentation");
  }
  if (!options.inputs && !options.events.empty()) {
    refuse("--events chooses whose inputs are kept, so it needs --inputs");
  }
  if (options.inputs && !options.times && !options.counters.empty()) {
    refuse(
        "the copies of --inputs would be in the counters of --untimed; leave out one of the two");
  }
  if (options.inputs_limit == 0 || uint64_t{options.inputs_limit} << 20U > limits::file_bytes / 2) {
    refuse("the limit on inputs is from 1 to 16384 MiB");
  }
  if (!may_replace(options.output)) {
    throw Error(Status::WrongUsage, "this is not a recording, so the new one will not replace it",
                options.output);
  }
}

}  // namespace
}  // namespace capture

std::vector<NumberRange> read_ranges(const std::string& text, unsigned least) {
  const auto refuse = [&] {
    throw Error(Status::WrongUsage,
                fmt::format("`{}` is not like 7, 7-9 or 3,7-9, counted from {}", text, least));
  };
  const auto read = [&](const std::string& digits) {
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || *end != '\0' || number < least) {
      refuse();
    }
    return number;
  };
  std::vector<NumberRange> ranges;
  std::istringstream items(text + ",");
  for (std::string item; std::getline(items, item, ',');) {
    const size_t dash = item.find('-');
    ranges.emplace_back(read(item.substr(0, dash)),
                        read(dash == std::string::npos ? item : item.substr(dash + 1)));
    if (ranges.back().first > ranges.back().second) {
      refuse();
    }
  }
  std::ranges::sort(ranges, {}, &NumberRange::second);
  return ranges;
}

std::string record(const RecordOptions& options) {
  capture::check_record_options(options);
  const FileDraft draft(options.output);
  const TemporaryFolder folder;
  // The layer needs a file with a name, and the old recording must stay until there is a new one.
  const std::string recorded = folder.path() / "capture.slcap";
  capture::write_manifest(folder.path());
  const std::string socket_path = folder.path() / "socket";
  capture::ContentsStore store(folder.path() / "contents");
  std::map<uint64_t, capture::InputKeeper> keepers;
  std::optional<capture::LayerServer> server;
  if (options.instruments || options.inputs) {
    server.emplace(socket_path, [&](recording::Message request) {
      const capture::Tree fields = capture::parse_tree(request.text);
      return fields.contains("type")
                 ? keepers.try_emplace(capture::whole(fields, "device"), options, store)
                       .first->second.take(fields, std::move(request.data))
                 : capture::instrument_for_layer(fields, request.data);
    });
  }
  const capture::Tree layer_settings = {
      {"file", recorded},
      {"frames", options.frames.empty() ? std::vector{capture::default_frame} : options.frames},
      {"submissions", options.submissions.value_or(capture::default_submissions)},
      {"counts_submissions", options.submissions.has_value()},
      {"times", options.times},
      {"statistics", options.statistics},
      {"counters", options.counters},
      {"socket", socket_path},
      {"instruments", options.instruments},
      {"inputs", options.inputs}};
  write_file(recorded, std::string(recording::magic)
                           .append(reinterpret_cast<const char*>(&recording::version),
                                   sizeof(recording::version)));
  std::string termination = capture::run_to_end(
      options.command, capture::layer_environment(folder.path(), layer_settings.dump()));
  server.reset();
  const Capture capture = capture::require_recorded(recorded, options, termination);
  capture::copy_recording(recorded, draft, [&](std::ostream& stream) {
    if (const auto keeper = keepers.find(capture.contents->device); keeper != keepers.end()) {
      keeper->second.write(keeper->first, capture::chosen_places(capture, options.events), stream);
    }
  });
  draft.sync();
  draft.commit();
  return termination;
}

}  // namespace shaderlens
