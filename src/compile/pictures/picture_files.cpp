#include "compile/pictures/picture_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/tools.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens {
namespace {

std::string run_pictures(std::vector<std::string> arguments, std::string input) {
  const std::filesystem::path program = tool_path("pictures/shaderlens-pictures");
  if (!std::filesystem::exists(program)) {
    provision("pictures");
  }
  Completion done =
      run({.program = program, .arguments = std::move(arguments), .input = std::move(input)});
  if (done.exit_status == 1) {
    const std::vector<std::string> said = split_lines(decode_text(done.errors));
    throw Error(Status::InputFailed, said.empty() ? "it is damaged" : said.front());
  }
  if (done.exit_status != 0) {
    throw Error(Status::InputFailed,
                done.exit_status ? "it is damaged" : "its decoder " + done.termination);
  }
  return std::move(done.output);
}

// pictures/texture.rs has the bytes that these two write and read.

std::string texture_to_bytes(const Texture& texture) {
  std::string bytes;
  const auto add = [&](size_t number) {
    bytes.append(std::bit_cast<std::array<char, 4>>(static_cast<uint32_t>(number)).data(), 4);
  };
  add(texture.format);
  std::ranges::for_each(texture.extent, add);
  add(texture.layers);
  add(texture.is_cube ? 1 : 0);
  add(texture.levels.size());
  for (const std::string& level : texture.levels) {
    add(level.size());
    bytes += level;
  }
  return bytes;
}

Texture texture_from_bytes(std::string_view bytes) {
  const auto take = [&](size_t length) {
    const std::string_view part = bytes.substr(0, length);
    bytes.remove_prefix(part.size());
    return part;
  };
  const auto number = [&] {
    uint32_t value = 0;
    const std::string_view part = take(sizeof(value));
    std::memcpy(&value, part.data(), part.size());
    return value;
  };
  const uint32_t format = number();
  if (format > VK_FORMAT_MAX_ENUM || describe_format(static_cast<VkFormat>(format)).name.empty()) {
    throw Error(Status::InputFailed,
                fmt::format("shaderlens does not know its format, Vulkan's number {}", format));
  }
  Texture texture{static_cast<VkFormat>(format), {number(), number(), number()}, number()};
  texture.is_cube = number() != 0;
  for (uint32_t count = number(); count > 0; --count) {
    texture.levels.emplace_back(take(number()));
  }
  return texture;
}

}  // namespace

Texture read_picture_file(const std::string& bytes) {
  Texture texture = texture_from_bytes(run_pictures({"read"}, bytes));
  const auto most = static_cast<size_t>(std::bit_width(std::ranges::max(texture.extent)));
  texture.levels.resize(std::min(texture.levels.size(), most));
  for (size_t level = 0; level < texture.levels.size(); ++level) {
    if (texture.levels[level].size() != texture.bytes_at(level)) {
      throw Error(Status::InputFailed,
                  fmt::format("its level {} has {} bytes, where its size needs {}", level,
                              texture.levels[level].size(), texture.bytes_at(level)));
    }
  }
  return texture;
}

bool has_own_levels(const std::string& bytes) {
  // A KTX2 file that counts no levels asks for them to be made.
  constexpr size_t level_count_offset = 40;
  return bytes.starts_with("DDS ") ||
         (bytes.starts_with("\xabKTX") && bytes.size() > level_count_offset &&
          bytes[level_count_offset] != 0);
}

std::optional<std::string> picture_kind_of(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  for (const char* kind : {"png", "jpg", "jpeg", "hdr", "exr", "dds", "ktx2"}) {
    if (extension == std::string(".") + kind) {
      return kind;
    }
  }
  return std::nullopt;
}

std::string write_picture_file(const Texture& texture, const std::string& kind) {
  if (kind == "dds" || kind == "ktx2") {
    return run_pictures({"write", kind}, texture_to_bytes(texture));
  }
  const VkFormat format =
      kind == "exr" || kind == "hdr" ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R8G8B8A8_UNORM;
  return run_pictures({"write", kind}, texture_to_bytes(converted(slice_of(texture, 0), format)));
}

Texture decompressed(Texture texture) {
  if (!describe_format(texture.format).is_compressed()) {
    return texture;
  }
  return texture_from_bytes(run_pictures({"decompress"}, texture_to_bytes(texture)));
}

}  // namespace shaderlens
