#include "features/profile/pictures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compile/pictures/picture_files.hpp"
#include "features/outputs/rig.hpp"
#include "model/formats.hpp"
#include "model/texels.hpp"

namespace shaderlens {
namespace live {
namespace {

std::string file_of_image(const std::vector<Written>& written, const Scene& scene,
                          const std::string& name, const std::string& kind) {
  std::vector<std::string> names;
  for (const Written& each : written) {
    const std::string& own = names.emplace_back(outputs::name_of_output(scene, each));
    if (name.empty() ? each.kind != Written::Kind::Depth : ("." + own).ends_with("." + name)) {
      Texture texture = each.texture;
      if (scene.is_upside_down && !texture.is_cube && texture.extent[2] == 1) {
        turn_upside_down(texture);
      }
      return write_picture_file(texture, kind);
    }
  }
  if (!name.empty()) {
    throw Error(Status::WrongUsage,
                fmt::format("there is no image `{}` to save; {}{}", name,
                            names.empty() ? "the shader writes none" : "there are ",
                            fmt::join(names, ", ")));
  }
  return "";
}

}  // namespace

void keep_pictures(const std::vector<Written>& written, const Scene& scene,
                   const ProfileOptions& options, Profile& profile) {
  if (options.wants_picture) {
    profile.picture = file_of_image(written, scene, "", "png");
  }
  for (const auto& [name, path] : options.kept_images) {
    profile.kept_images.push_back(
        file_of_image(written, scene, name, picture_kind_of(path).value_or("png")));
  }
}

void warn_of_decoded_textures(const Scene& scene, const DeviceFacts& facts, Report& report) {
  for (const BoundInput& input : scene.inputs) {
    const Texture* texture = input.image.texture.get();
    if (!facts.device.is_cpu && (texture != nullptr || input.table != no_index) &&
        ((texture != nullptr && texture->format != input.format) ||
         !can_store(facts, input.format))) {
      report.diagnostics.push_back(
          {Severity::Warning,
           fmt::format("`{}` was not stored as {} on this device, so the measured time is that of "
                       "an uncompressed texture",
                       input.name, describe_format(input.format).name)});
    }
  }
}

void add_sampled_texels(Scene& scene) {
  for (BoundInput& input : scene.inputs) {
    std::optional<Texture> replayed;
    if (const uint32_t view =
            input.table == no_index ? no_index : scene.replay->tables[input.table].front().view;
        view != no_index) {
      replayed = picture_of(*scene.replay, view,
                            scene.replay->resources[scene.replay->views[view].resource].before);
    }
    if (const Texture* texture = replayed ? &*replayed : input.image.texture.get()) {
      const Texture first = decompressed(
          {texture->format, texture->extent, texture->layers, false, {texture->levels.front()}});
      const bool is_integer = describe_format(first.format).is_integer();
      input.image.texels = converted(slice_of(first, 0), is_integer ? VK_FORMAT_R8G8B8A8_UINT
                                                                    : VK_FORMAT_R8G8B8A8_UNORM)
                               .levels.front();
    }
  }
}

}  // namespace live

bool names_picture(const std::string& path) {
  return picture_kind_of(path).has_value();
}

}  // namespace shaderlens
