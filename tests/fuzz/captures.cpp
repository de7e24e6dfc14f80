// The readers of captures. Checksums, sizes and compression would stop nearly every mutation at the
// door, so an input without a header is taken as loose pieces, which are packed first.
#include <fmt/format.h>
#include <miniz/miniz.h>

#include "base/files.hpp"
#include "features/capture/embedded.hpp"
#include "features/capture/format.hpp"
#include "features/capture/readers.hpp"
#include "features/project/layout.hpp"
#include "model/replay_file.hpp"
#include "parsers.hpp"
#include "shaderlens/frame.hpp"

namespace shaderlens::fuzz {
namespace {

constexpr std::string_view between_pieces = "\n<piece>\n";
constexpr size_t archive_header_bytes = 16;
constexpr size_t entry_name_bytes = 40;

std::vector<std::string_view> pieces_of(std::string_view bytes) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = bytes.find(between_pieces)) != std::string::npos;) {
    pieces.push_back(bytes.substr(0, end));
    bytes.remove_prefix(end + between_pieces.size());
  }
  return pieces;
}

template <typename Value>
Value read_at(const std::string& bytes, size_t offset) {
  Value value{};
  std::memcpy(static_cast<void*>(&value), &bytes.at(offset), sizeof(value));
  return value;
}

std::string saved_capture(const char* name) {
  return read_file(std::filesystem::path(SAVED_CAPTURES) / name);
}

void use_pipeline(const Capture& capture, Index index) {
  pipeline_to_json(capture, index);
  pipeline_to_text(capture, index, false);
  for (const capture::LoadedStage& stage : capture::load_pipeline(capture, index).stages) {
    for (const ProjectFile& file :
         capture::find_embedded_source(stage).value_or(capture::EmbeddedSource()).files) {
      if (!problem_with_path(file.name).empty()) {
        throw std::logic_error("an exported file's name is not a plain path");
      }
    }
  }
}

void use_capture(const Capture& capture) {
  if (!Json::accept(to_json(capture)) || to_text(capture, {}, false).empty()) {
    throw std::logic_error("a capture's JSON or text is broken");
  }
  for (Index index = 0; index < capture.events.size(); ++index) {
    const Event& event = capture.events[index];
    if (event.parent.value_or(0) > index || event.time.value_or(0) < 0) {
      throw std::logic_error("an event comes before its parent, or took less than no time");
    }
    event_to_text(capture, index, false);
    if (event.has_inputs && capture.kind == CaptureKind::Recording) {
      inputs_to_text(capture, index, false);
    }
  }
  if (std::ranges::any_of(capture.events, [](const Event& event) {
        return event.kind != EventKind::Queue && event.time;
      })) {
    to_trace(capture);
  }
  for (Index index = 0; index < std::min<size_t>(capture.pipelines.size(), 4); ++index) {
    use_pipeline(capture, index);
  }
}

void feed_recording(const std::string& bytes) {
  std::string packed = bytes;
  if (!bytes.starts_with(recording::magic)) {
    packed = std::string(recording::magic) + std::string("\1\0\0\0", 4);
    const std::vector<std::string_view> pieces = pieces_of(bytes);
    for (size_t index = 0; index + 1 < pieces.size(); index += 2) {
      packed += recording::make_chunk(pieces[index], pieces[index + 1]);
    }
  }
  use_capture(capture::read_recording(packed, nullptr));
}

std::string loose_recording(const std::string& bytes) {
  std::string loose;
  for (size_t offset = recording::header_bytes; offset < bytes.size();) {
    const auto header = read_at<recording::ChunkHeader>(bytes, offset);
    offset += sizeof(header);
    for (const uint32_t size : {header.text_bytes, header.data_bytes}) {
      loose.append(bytes, offset, size).append(between_pieces);
      offset += size;
    }
  }
  return loose;
}

using EntryWords = std::array<uint32_t, 4>;

void feed_fossilize(const std::string& bytes) {
  std::string packed = bytes;
  if (!bytes.starts_with(capture::fossilize_magic)) {
    packed = std::string(capture::fossilize_magic) + std::string("\0\0\0\6", 4);
    const std::vector<std::string_view> pieces = pieces_of(bytes);
    for (size_t index = 0; index + 1 < pieces.size(); index += 2) {
      const auto size = static_cast<uint32_t>(pieces[index + 1].size());
      const EntryWords words = {size, 1, 0, size};
      packed.append(pieces[index])
          .append(reinterpret_cast<const char*>(&words), sizeof(words))
          .append(pieces[index + 1]);
    }
  }
  use_capture(capture::read_fossilize(packed, nullptr));
}

std::string loose_archive(const std::string& bytes) {
  std::string loose;
  for (size_t offset = archive_header_bytes; offset < bytes.size();) {
    const auto [stored, compression, checksum, size] =
        read_at<EntryWords>(bytes, offset + entry_name_bytes);
    const std::string packed = bytes.substr(offset + entry_name_bytes + sizeof(EntryWords), stored);
    std::string contents = compression == 1 ? packed : std::string(size, '\0');
    if (mz_ulong length = size; compression != 1) {
      mz_uncompress(reinterpret_cast<unsigned char*>(contents.data()), &length,
                    reinterpret_cast<const unsigned char*>(packed.data()), stored);
    }
    loose.append(bytes, offset, entry_name_bytes)
        .append(between_pieces)
        .append(contents)
        .append(between_pieces);
    offset += entry_name_bytes + sizeof(EntryWords) + stored;
  }
  return loose;
}

void feed_renderdoc(const std::string& bytes) {
  std::vector<std::string_view> pieces = pieces_of(bytes);
  pieces.resize(2);
  use_capture(capture::read_renderdoc(pieces[0], pieces[1], nullptr));
}

/// A whole file, or only its description.
void feed_replay(const std::string& bytes) {
  Replay replay = bytes.starts_with('{')
                      ? replay_described_by(nlohmann::json::parse(bytes, nullptr, false))
                      : decode_replay(bytes);
  for (const ReplayUse& use : all_uses(replay)) {
    parts_of(replay, use);
  }
  drop_unused(replay);
  lay_out_addresses(replay, 256);
}

}  // namespace

std::vector<Parser> capture_parsers() {
  const std::string recorded = saved_capture("version-1.slcap");
  const std::string archive = saved_capture("classic.foz");
  const std::string event = saved_capture("event/event.slreplay");
  return {{"recording",
           feed_recording,
           {recorded, loose_recording(recorded), loose_recording(saved_capture("inputs.slcap"))}},
          {"replay", feed_replay, {event, describe_replay(decode_replay(event)).dump()}},
          {"fossilize",
           feed_fossilize,
           {archive, loose_archive(archive), loose_archive(saved_capture("modern.foz"))}},
          {"renderdoc",
           feed_renderdoc,
           {fmt::format("{1}{0}{2}{0}", between_pieces, saved_capture("classic.zip.xml"),
                        saved_capture("classic.zip"))}}};
}

}  // namespace shaderlens::fuzz
