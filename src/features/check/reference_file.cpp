#include "features/check/reference_file.hpp"

#include <fmt/format.h>
#include <miniz/miniz.h>

#include <ostream>

#include "base/files.hpp"
#include "model/formats.hpp"
#include "model/measurement_json.hpp"
#include "model/result_json.hpp"

namespace shaderlens::checks {
namespace {

constexpr int reference_format = 1;
constexpr const char* reference_index = "reference.json";
/// In the order of Written::Kind.
constexpr std::array<std::string_view, 4> written_kinds = {"buffer", "image", "render_target",
                                                           "depth"};

using OpenArchive = std::unique_ptr<mz_zip_archive, decltype(&mz_zip_end)>;

[[noreturn]] void refuse_reference(const std::filesystem::path& path, const std::string& cause) {
  throw Error(Status::InputFailed,
              "this reference cannot be read: " + cause + "; --update records it anew", path);
}

Json output_json(const Output& output) {
  const Texture& texture = output.written.texture;
  return {{"name", output.name},
          {"kind", written_kinds.at(static_cast<size_t>(output.written.kind))},
          {"index", output.written.index},
          {"format", describe_format(texture.format).name},
          {"extent", texture.extent},
          {"layers", texture.layers},
          {"hidden_non_finite", output.hidden_non_finite},
          {"fields", array_of(output.fields, [](const NumberField& field) {
             return Json{{"format", describe_format(field.format).name},
                         {"offsets", field.offsets},
                         {"arrays", field.arrays}};
           })}};
}

/// Nothing if its parts do not fit together.
std::optional<Output> output_from_json(const Json& object, std::string bytes) {
  const auto format_in = [](const Json& owner) {
    return format_named(owner.at("format").get<std::string>()).value_or(FormatInfo()).format;
  };
  const auto* kind = std::ranges::find(written_kinds, object.at("kind").get<std::string>());
  if (kind == written_kinds.end()) {
    return std::nullopt;
  }
  Output output{
      object.at("name"),
      {static_cast<Written::Kind>(kind - written_kinds.begin()),
       object.at("index"),
       {format_in(object), object.at("extent"), object.at("layers"), false, {std::move(bytes)}}},
      {},
      object.at("hidden_non_finite")};
  for (const Json& field : object.at("fields")) {
    output.fields.push_back({format_in(field), field.at("offsets"), field.at("arrays")});
  }
  const Texture& texture = output.written.texture;
  const size_t size = texture.levels.front().size();
  return size != 0 && (output.is_buffer() || size == texture.bytes_at(0)) ? std::optional(output)
                                                                          : std::nullopt;
}

}  // namespace

Reference read_reference(const std::filesystem::path& path) {
  const std::string file = read_file(path, limits::result_bytes);
  mz_zip_archive archive{};
  if (mz_zip_reader_init_mem(&archive, file.data(), file.size(), 0) == 0) {
    refuse_reference(path, file.starts_with("version https") ? "it is only a pointer of Git LFS"
                                                             : "it is no whole ZIP archive");
  }
  const OpenArchive open(&archive, mz_zip_end);
  const auto extract = [&](const std::string& name) {
    const auto index =
        static_cast<mz_uint>(mz_zip_reader_locate_file(&archive, name.c_str(), nullptr, 0));
    mz_zip_archive_file_stat about{};
    const bool fits = mz_zip_reader_file_stat(&archive, index, &about) != 0 &&
                      about.m_uncomp_size <= limits::result_bytes;
    std::string bytes(fits ? about.m_uncomp_size : 0, '\0');
    if (!fits ||
        mz_zip_reader_extract_to_mem(&archive, index, bytes.data(), bytes.size(), 0) == 0) {
      refuse_reference(path, "its " + name + " is missing or damaged");
    }
    return bytes;
  };
  try {
    const Json index = Json::parse(extract(reference_index));
    if (index.at("format") != reference_format) {
      refuse_reference(path, "a later version of shaderlens wrote it");
    }
    Reference reference{index.at("shader"), index.at("workload"), index.at("inputs"),
                        index.at("device")};
    for (const Json& object : index.at("outputs")) {
      std::optional<Output> output =
          output_from_json(object, extract(fmt::format("{}.bin", reference.outputs.size())));
      if (!output) {
        refuse_reference(path, "an output is not as its description says");
      }
      reference.outputs.push_back(*std::move(output));
    }
    return reference;
  } catch (const Json::exception& error) {
    refuse_reference(path, error.what());
  }
}

void write_reference(const std::filesystem::path& path, const Reference& reference) {
  mz_zip_archive archive{};
  bool has_worked = mz_zip_writer_init_heap(&archive, 0, 0) != 0;
  const OpenArchive open(&archive, mz_zip_end);
  const auto add = [&](const std::string& name, const std::string& bytes) {
    // The first day that ZIP has, in any time zone.
    std::tm first_day{.tm_mday = 1, .tm_year = 80};
    MZ_TIME_T date = std::mktime(&first_day);
    has_worked &=
        mz_zip_writer_add_mem_ex_v2(&archive, name.c_str(), bytes.data(), bytes.size(), nullptr, 0,
                                    MZ_DEFAULT_LEVEL, 0, 0, &date, nullptr, 0, nullptr, 0) != 0;
  };
  add(reference_index, print_json({{"format", reference_format},
                                   {"shader", reference.shader},
                                   {"workload", reference.workload},
                                   {"device", reference.device},
                                   {"inputs", json_of(reference.inputs)},
                                   {"outputs", array_of(reference.outputs, output_json)}}));
  for (size_t index = 0; index < reference.outputs.size(); ++index) {
    add(fmt::format("{}.bin", index), reference.outputs[index].written.texture.levels.front());
  }
  void* start = nullptr;
  size_t size = 0;
  if (!has_worked || mz_zip_writer_finalize_heap_archive(&archive, &start, &size) == 0) {
    throw Error(Status::ToolFailed, "there is not enough memory to make this reference", path);
  }
  const std::unique_ptr<void, decltype(&mz_free)> owned(start, mz_free);
  write_whole(path, [&](std::ostream& stream) {
    stream << std::string_view(static_cast<const char*>(start), size);
  });
}

}  // namespace shaderlens::checks
