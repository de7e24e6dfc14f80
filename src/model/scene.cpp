#include "model/scene.hpp"

namespace shaderlens {

Sampler with_filter(Sampler sampler, Filter filter) {
  // Every device that filters anisotropically offers this much.
  constexpr float most_taps = 16;
  sampler.magnify = filter == Filter::Nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  sampler.minify = sampler.magnify;
  sampler.between_levels =
      filter < Filter::Trilinear ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR;
  sampler.anisotropy = filter == Filter::Anisotropic ? most_taps : 0;
  return sampler;
}

Filter filter_of(const Sampler& sampler) {
  if (sampler.anisotropy > 1) {
    return Filter::Anisotropic;
  }
  if (sampler.minify == VK_FILTER_NEAREST && sampler.magnify == VK_FILTER_NEAREST) {
    return Filter::Nearest;
  }
  return sampler.between_levels == VK_SAMPLER_MIPMAP_MODE_NEAREST ? Filter::Bilinear
                                                                  : Filter::Trilinear;
}

}  // namespace shaderlens
