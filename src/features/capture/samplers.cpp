#include "features/capture/samplers.hpp"

#include "compile/pipeline/sampler_text.hpp"
#include "features/capture/limits.hpp"

namespace shaderlens::capture {

std::optional<Sampler> sampler_of(const Tree& info) {
  const bool compares = flag(info, "compareEnable");
  const Sampler sampler{
      .magnify = choice<VkFilter>(info, "magFilter"),
      .minify = choice<VkFilter>(info, "minFilter"),
      .between_levels = choice<VkSamplerMipmapMode>(info, "mipmapMode"),
      .address = {choice<VkSamplerAddressMode>(info, "addressModeU"),
                  choice<VkSamplerAddressMode>(info, "addressModeV"),
                  choice<VkSamplerAddressMode>(info, "addressModeW")},
      .level_bias = fraction(info, "mipLodBias"),
      .anisotropy = flag(info, "anisotropyEnable") ? fraction(info, "maxAnisotropy") : 0,
      .compares = compares,
      .comparison = compares ? choice<VkCompareOp>(info, "compareOp") : Sampler().comparison,
      .first_level = fraction(info, "minLod"),
      .last_level = fraction(info, "maxLod", VK_LOD_CLAMP_NONE),
      .border = choice<VkBorderColor>(info, "borderColor"),
      .reduction = choice<VkSamplerReductionMode>(
          chained(info, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO), "reductionMode"),
      .is_unnormalised = flag(info, "unnormalizedCoordinates")};
  const bool converts = !chained(info, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO).is_null();
  return info.is_object() && !converts && is_core_sampler(sampler) ? std::optional(sampler)
                                                                   : std::nullopt;
}

/// A recording has their descriptions in the binding itself, since handles are used again.
std::vector<std::optional<Sampler>> immutable_samplers_in(const Tree& binding,
                                                          ObjectReader& reader) {
  std::vector<std::optional<Sampler>> samplers;
  const std::span<const Tree> described = elements(binding, "samplers");
  for (const Tree& id : elements(binding, "pImmutableSamplers")) {
    check_limit(samplers.size(), limits::descriptors, "immutable samplers in one binding");
    samplers.push_back(sampler_of(samplers.size() < described.size()
                                      ? described[samplers.size()]
                                      : reader.read(ObjectKind::Sampler, whole(id))));
  }
  return samplers;
}

}  // namespace shaderlens::capture
