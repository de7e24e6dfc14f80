#include "programs/runner/pictures.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::runner {
namespace {

/// Vulkan devices rarely take more.
constexpr uint32_t longest_side = 16384;
constexpr uint32_t noise_side = 256;

[[noreturn]] void refuse_picture(const std::string& name, const std::string& reason) {
  throw Error(Status::InputFailed, "cannot read the picture for `" + name + "`: " + reason);
}

Picture blank_picture(uint32_t width, uint32_t height, const std::string& name) {
  if (width > longest_side || height > longest_side) {
    refuse_picture(name, "a side is longer than " + std::to_string(longest_side));
  }
  return {width, height, std::vector<uint8_t>(size_t{width} * height * Picture::channels)};
}

Picture decode_png(const std::string& file, const std::string& name) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0) {
    refuse_picture(name, std::data(image.message));
  }
  image.format = PNG_FORMAT_RGBA;
  // Else 16-bit values would be taken for linear, and changed.
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Picture picture = blank_picture(image.width, image.height, name);
  if (png_image_finish_read(&image, nullptr, picture.bytes.data(), 0, nullptr) == 0) {
    refuse_picture(name, std::data(image.message));
  }
  return picture;
}

Picture decode_jpeg(const std::string& file, const std::string& name) {
  const std::unique_ptr<void, void (*)(tjhandle)> reader(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  if (tj3DecompressHeader(reader.get(), bytes, file.size()) != 0) {
    refuse_picture(name, tj3GetErrorStr(reader.get()));
  }
  Picture picture = blank_picture(tj3Get(reader.get(), TJPARAM_JPEGWIDTH),
                                  tj3Get(reader.get(), TJPARAM_JPEGHEIGHT), name);
  if (tj3Decompress8(reader.get(), bytes, file.size(), picture.bytes.data(), 0, TJPF_RGBA) != 0) {
    refuse_picture(name, tj3GetErrorStr(reader.get()));
  }
  return picture;
}

/// Adds random values at the corners of `cells` by `cells`, blended smoothly.
void add_octave(uint32_t cells, float weight, std::mt19937_64& random, std::vector<float>& sums) {
  std::vector<float> corners(size_t{cells} * cells * Picture::channels);
  std::ranges::generate(corners, [&] { return static_cast<float>(random() % 256); });
  const uint32_t side = noise_side / cells;
  const auto blend = [&](uint32_t position) {
    const float along = static_cast<float>(position % side) / static_cast<float>(side);
    return along * along * (3 - (2 * along));
  };
  for (size_t index = 0; index < sums.size(); ++index) {
    const auto x = static_cast<uint32_t>(index / Picture::channels % noise_side);
    const auto y = static_cast<uint32_t>(index / Picture::channels / noise_side);
    const auto row = [&](uint32_t lower) {
      const size_t start = size_t{((y / side) + lower) % cells} * cells;
      const auto corner = [&](uint32_t right) {
        return corners[((start + (((x / side) + right) % cells)) * Picture::channels) +
                       (index % Picture::channels)];
      };
      return corner(0) + ((corner(1) - corner(0)) * blend(x));
    };
    sums[index] += weight * (row(0) + ((row(1) - row(0)) * blend(y)));
  }
}

}  // namespace

Picture decode_picture(const std::string& file, const std::string& name) {
  if (file.starts_with("\x89PNG")) {
    return decode_png(file, name);
  }
  if (!file.starts_with("\xff\xd8")) {
    refuse_picture(name, "it is neither PNG nor JPEG");
  }
  return decode_jpeg(file, name);
}

std::string encode_png(Picture picture) {
  size_t kept = 0;
  for (size_t index = 0; index < picture.bytes.size(); ++index) {
    if (index % Picture::channels != 3) {
      picture.bytes[kept++] = picture.bytes[index];
    }
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = picture.width,
                  .height = picture.height,
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  if (png_image_write_to_memory(&image, file.data(), &size, 0, picture.bytes.data(), 0, nullptr) ==
      0) {
    throw Error(Status::ToolFailed, std::string("cannot make a PNG: ") + std::data(image.message));
  }
  file.resize(size);
  return file;
}

Picture make_noise(uint64_t seed) {
  Picture picture = blank_picture(noise_side, noise_side, "");
  std::mt19937_64 random(seed);
  std::vector<float> sums(picture.bytes.size());
  add_octave(4, 0.55F, random, sums);
  add_octave(32, 0.3F, random, sums);
  std::ranges::transform(sums, picture.bytes.begin(), [&](float sum) {
    return static_cast<uint8_t>(sum + (0.15F * static_cast<float>(random() % 256)));
  });
  return picture;
}

void turn_upside_down(Picture& picture) {
  const std::span bytes(picture.bytes);
  const size_t length = picture.row_bytes();
  for (size_t row = 0; row < picture.height / 2; ++row) {
    std::ranges::swap_ranges(bytes.subspan(row * length, length),
                             bytes.subspan((picture.height - 1 - row) * length, length));
  }
}

}  // namespace shaderlens::runner
