#include "compile/scene/picture_loading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "compile/pictures/picture_files.hpp"
#include "compile/scene/chart.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens::live {
namespace {

constexpr uint32_t faces_of_cube = 6;

/// Few devices sample formats of three channels.
VkFormat with_fourth_channel(const FormatInfo& format) {
  if (format.is_compressed() || format.has("PACK") || TexelCodec(format.format).channels() != 3) {
    return format.format;
  }
  return format_named(fmt::format("R{0}G{0}B{0}A{0}{1}", format.bytes() * 8 / 3,
                                  format.name.substr(format.name.find('_'))))
      .value_or(format)
      .format;
}

class PictureFitter {
 public:
  PictureFitter(const Scene& scene, BoundInput& input) : input_(input), image_(input.image) {
    for (const Descriptor& descriptor : scene.job.state.descriptors) {
      if (descriptor.set == input.set && descriptor.binding == input.binding) {
        is_storage_ = descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        is_attachment_ = descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
      }
    }
    is_turned_ = scene.is_upside_down && !is_attachment_;
    if (is_attachment_) {
      input.format = scene.job.state.subpass_inputs.at(input.attachment);
      image_.extent = {scene.resolution[0], scene.resolution[1], 1};
    }
  }

  void take_file(const WorkloadInputs& workload_inputs) {
    const auto file = workload_inputs.pictures->find_or_make(image_.file, [&] {
      const std::string bytes = workload_inputs.contents_of({input_.name, image_.file});
      try {
        return CachedPicture{read_picture_file(bytes), has_own_levels(bytes)};
      } catch (const Error& error) {
        refuse(bytes.empty() ? "it is empty" : error.what(), error.status());
      }
    });
    const Texture& texture = file->texture;
    settle_format(describe_format(texture.format));
    if (texture.slices() > 1) {
      take_shape(texture);
    } else {
      take_size(texture);
    }
    if (image_.levels > 1 || (!is_storage_ && !is_attachment_)) {
      const bool keeps_levels = file->has_own_levels && texture.extent == image_.extent;
      const bool gains_levels = !describe_format(input_.format).is_depth();
      const uint32_t all = gains_levels ? std::bit_width(std::ranges::max(image_.extent)) : 1;
      image_.levels = keeps_levels ? static_cast<uint32_t>(texture.levels.size()) : all;
    }
    share(image_.file, workload_inputs, [&] { return texture; });
  }

  void take_chart(const WorkloadInputs& workload_inputs) {
    const bool may_be_bright =
        workload_inputs.is_bright && !image_.has_known_format && !is_attachment_ &&
        !input_.compares &&
        !hints_at(input_.name, {"albedo", "basecolo", "diffuse", "normal", "rough", "metal",
                                "gloss", "mask", "occlusion", "noise", "lut", "depth", "ldr"});
    if (may_be_bright && input_.format == VK_FORMAT_R8G8B8A8_UNORM) {
      input_.format = VK_FORMAT_R16G16B16A16_SFLOAT;
    }
    const bool has_highlights =
        (image_.has_known_format || may_be_bright) && describe_format(input_.format).has("FLOAT");
    share(fmt::format("chart {} {}", image_.seed, has_highlights), workload_inputs,
          [&] { return make_chart(image_.seed, has_highlights); });
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, Status status = Status::InputFailed) const {
    throw Error(status, fmt::format("cannot read the picture for `{}`: {}", input_.name, cause),
                image_.file);
  }

  [[nodiscard]] bool is_cube() const {
    return image_.view == VK_IMAGE_VIEW_TYPE_CUBE || image_.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  }

  [[nodiscard]] bool is_line() const {
    return image_.view == VK_IMAGE_VIEW_TYPE_1D || image_.view == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  }

  void settle_format(const FormatInfo& own) {
    const FormatInfo wanted = describe_format(input_.format);
    if (own.is_integer() && !wanted.is_integer()) {
      refuse(fmt::format("it holds {}, and the shader takes its texels as floats", own.name));
    }
    if (wanted.is_integer() && own.has("FLOAT") && !own.is_integer()) {
      refuse(fmt::format("it holds {}, and the shader takes its texels as integers", own.name));
    }
    if (image_.has_known_format || is_attachment_) {
      return;
    }
    if (input_.compares) {
      input_.format = own.has("FLOAT") ? VK_FORMAT_D32_SFLOAT : input_.format;
    } else if (wanted.is_integer()) {
      const bool fits = own.is_integer() && own.has("SINT") == wanted.has("SINT");
      input_.format = fits ? with_fourth_channel(own) : input_.format;
    } else if (own.is_depth()) {
      input_.format = VK_FORMAT_R32_SFLOAT;
    } else if (!is_storage_ || (own.has("SFLOAT") && !own.is_compressed())) {
      input_.format = with_fourth_channel(own);
    }
    image_.has_known_format = true;
  }

  /// A lone picture goes into every layer, and is repeated over a size that is not its own.
  void take_size(const Texture& texture) {
    const bool is_square = texture.extent[0] == texture.extent[1];
    if (!image_.has_given_size && !is_attachment_ && image_.view != VK_IMAGE_VIEW_TYPE_3D &&
        (is_square || !is_cube())) {
      image_.extent = {texture.extent[0], is_line() ? 1 : texture.extent[1], 1};
    }
  }

  void take_shape(const Texture& texture) {
    const bool is_array = image_.view >= VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    const bool has_faces = texture.extent[0] == texture.extent[1] &&
                           texture.layers % faces_of_cube == 0 &&
                           (is_array || texture.layers == faces_of_cube);
    const bool takes_layers = (is_cube() ? has_faces : is_array) && texture.extent[2] == 1 &&
                              (!is_line() || texture.extent[1] == 1);
    if (is_attachment_ ||
        !(image_.view == VK_IMAGE_VIEW_TYPE_3D ? texture.layers == 1 : takes_layers)) {
      constexpr std::array shapes = {
          "a line",           "one flat picture",  "a volume",
          "a cube",           "an array of lines", "an array of pictures",
          "an array of cubes"};
      refuse(fmt::format("it is {}, and the shader takes {}", describe_size(texture),
                         shapes.at(image_.view)));
    }
    if (image_.has_given_size && image_.extent != texture.extent) {
      refuse(fmt::format("it is {}, and --texture gives another size", describe_size(texture)));
    }
    image_.extent = texture.extent;
    image_.layers = texture.layers;
  }

  void share(const std::string& name, const WorkloadInputs& workload_inputs,
             const std::function<Texture()>& source) {
    const std::string key =
        fmt::format("{} as {} {} {} {} {}", name, fmt::underlying(input_.format), image_.extent,
                    image_.levels, is_cube(), is_turned_);
    const auto picture = workload_inputs.pictures->find_or_make(
        key, [&] { return CachedPicture{fitted(source())}; });
    image_.texture = {picture, &picture->texture};
  }

  [[nodiscard]] Texture fitted(Texture texture) const {
    const bool is_tiled = texture.extent != image_.extent;
    const bool is_turned =
        is_turned_ && texture.extent[2] == 1 && (!is_cube() || texture.layers <= 1);
    texture.levels.resize(is_tiled ? 1 : std::min<size_t>(texture.levels.size(), image_.levels));
    if (texture.format != input_.format || is_tiled || is_turned) {
      texture = decompressed(std::move(texture));
    }
    if (const FormatInfo wanted = describe_format(input_.format); !wanted.is_compressed()) {
      texture = converted(texture, wanted.format);
    } else if (wanted.has("SRGB") && texture.format != wanted.format) {
      texture = converted(texture, VK_FORMAT_R8G8B8A8_SRGB);
    }
    if (is_turned) {
      turn_upside_down(texture);
    }
    return is_tiled ? tiled(texture, image_.extent) : texture;
  }

  BoundInput& input_;
  ImageData& image_;
  bool is_storage_ = false;
  bool is_attachment_ = false;
  bool is_turned_ = false;
};

bool takes_chart(const BoundInput& input) {
  const FormatInfo format = describe_format(input.format);
  return !format.name.empty() && !format.is_integer() && input.buffer.size == 0 &&
         input.image.samples == 1;
}

}  // namespace

void load_pictures(WorkloadInputs& workload_inputs, Scene& scene) {
  for (BoundInput& input : scene.inputs) {
    if (!input.image.file.empty()) {
      PictureFitter(scene, input).take_file(workload_inputs);
    } else if (workload_inputs.has_charts && input.table == no_index && takes_chart(input)) {
      PictureFitter(scene, input).take_chart(workload_inputs);
    }
  }
}

}  // namespace shaderlens::live
