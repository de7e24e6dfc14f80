// Tells the kinds of capture apart, and gets their bytes. Files are mapped, not read: an archive
// can have gigabytes of SPIR-V, of which a listing needs none.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/tools.hpp"
#include "features/capture/contents.hpp"
#include "features/capture/format.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/readers.hpp"

namespace shaderlens {
namespace capture {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds converting_limit{600};

class MappedFile {
 public:
  explicit MappedFile(const fs::path& path) {
    note_read(path);
    // Opening a pipe would wait for its writer.
    const int number = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (number < 0) {
      throw Error(Status::InputFailed, std::string("cannot read it: ") + std::strerror(errno));
    }
    const FileDescriptor file(number, "read it");
    struct stat about{};
    if (fstat(number, &about) != 0 || !S_ISREG(about.st_mode)) {
      throw Error(Status::InputFailed, "a capture must be a regular file");
    }
    size_ = about.st_size;
    check_limit(size_, limits::file_bytes, "bytes");
    start_ = size_ == 0 ? nullptr : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, number, 0);
    if (start_ == MAP_FAILED) {
      fail_to("map it into memory");
    }
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() {
    if (start_ != nullptr) {
      munmap(start_, size_);
    }
  }

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  size_t size_ = 0;
};

std::optional<CaptureKind> kind_starting_with(std::string_view bytes) {
  if (bytes.starts_with(recording::magic)) {
    return CaptureKind::Recording;
  }
  if (bytes.starts_with(fossilize_magic)) {
    return CaptureKind::Fossilize;
  }
  // The magic number takes 64 bits, and a shader's text could start with the same letters.
  return bytes.starts_with(std::string(renderdoc_magic) + '\0')
             ? std::optional(CaptureKind::RenderDoc)
             : std::nullopt;
}

fs::path find_converter() {
  if (const std::string named = setting("SHADERLENS_RENDERDOCCMD"); !named.empty()) {
    return fs::absolute(named);
  }
  std::istringstream folders(setting("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const fs::path program = fs::path(folder) / "renderdoccmd";
        access(program.c_str(), X_OK) == 0) {
      return fs::absolute(program);
    }
  }
  throw Error(Status::ToolFailed,
              "reading a RenderDoc capture needs renderdoccmd: put it on PATH, or name it in "
              "SHADERLENS_RENDERDOCCMD");
}

Capture convert_and_read(const fs::path& path) {
  const TemporaryFolder folder;
  const fs::path xml = folder.path() / "capture.zip.xml";
  const Completion completion = run(
      {.program = find_converter(),
       .arguments = {"convert", "-i", "rdc", "-f", fs::absolute(path), "-c", "zip.xml", "-o", xml},
       .time_limit = converting_limit});
  if (completion.exit_status != 0 || !fs::exists(xml)) {
    const std::vector<std::string> said =
        split_lines(decode_text(completion.errors + completion.output));
    throw Error(Status::InputFailed,
                fmt::format("renderdoccmd {}{}{}",
                            completion.exit_status ? "cannot convert it" : completion.termination,
                            said.empty() ? "" : ": ", said.empty() ? "" : said.back()));
  }
  // The mapping outlives the folder.
  const auto zip = std::make_shared<MappedFile>(folder.path() / "capture.zip");
  return read_renderdoc(MappedFile(xml).bytes(), zip->bytes(), zip);
}

Capture read_any(const std::string& path) {
  const auto file = std::make_shared<MappedFile>(path);
  const std::optional<CaptureKind> kind = kind_starting_with(file->bytes());
  if (!kind) {
    throw Error(Status::InputFailed,
                "this is neither a recording, a Fossilize archive nor a RenderDoc capture");
  }
  if (kind == CaptureKind::RenderDoc) {
    return convert_and_read(path);
  }
  return (kind == CaptureKind::Recording ? read_recording : read_fossilize)(file->bytes(), file);
}

}  // namespace
}  // namespace capture

std::string_view name_of(CaptureKind kind) {
  constexpr std::array names = {"recording", "fossilize", "renderdoc"};
  return names.at(static_cast<size_t>(kind));
}

std::string_view name_of(EventKind kind) {
  constexpr std::array names = {"frame", "queue",    "marker", "pass",
                                "draw",  "dispatch", "rays",   "transfer"};
  return names.at(static_cast<size_t>(kind));
}

std::optional<CaptureKind> capture_kind_of(const std::string& path) {
  std::error_code ignored;
  std::string start(recording::header_bytes, ' ');
  if (std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  }
  return capture::kind_starting_with(start);
}

bool is_capture(const std::string& path) {
  return capture_kind_of(path).has_value();
}

Capture open_capture(const std::string& path) {
  try {
    Capture capture = capture::read_any(path);
    capture.file = path;
    return capture;
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), path);
  }
}

const Event& capture::event_at(const Capture& capture, Index event) {
  if (event >= capture.events.size()) {
    throw Error(Status::WrongUsage,
                fmt::format("there is no event {}; the capture has {}, counted from 0", event,
                            counted(capture.events.size(), "event")),
                capture.file);
  }
  return capture.events[event];
}

Index pipeline_of_event(const Capture& capture, Index event) {
  const Event& own = capture::event_at(capture, event);
  if (own.pipeline) {
    return *own.pipeline;
  }
  throw Error(Status::WrongUsage,
              fmt::format("event {} is a {}, and has no pipeline in this capture", event,
                          name_of(own.kind)),
              capture.file);
}

}  // namespace shaderlens
