#include "features/profile/pictures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compile/pictures/picture_files.hpp"
#include "features/outputs/rig.hpp"
#include "model/formats.hpp"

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
    if (const std::shared_ptr<const Texture> texture = input.image.texture;
        texture && input.table == no_index) {
      input.image.texels = std::async(std::launch::deferred, [texture] {
        return decompressed(
            {texture->format, texture->extent, texture->layers, false, {texture->levels.front()}});
      });
    }
  }
}

}  // namespace live

bool names_picture(const std::string& path) {
  return picture_kind_of(path).has_value();
}

}  // namespace shaderlens
