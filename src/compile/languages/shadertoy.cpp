#include "compile/languages/shadertoy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "compile/languages/compilers.hpp"

namespace shaderlens {
namespace {

constexpr const char* wrapper = R"(#version 300 es
#extension GL_GOOGLE_cpp_style_line_directive : require
#define HW_PERFORMANCE 1
precision highp float;
precision highp int;
layout(std140) uniform Shadertoy {{
  vec3 iResolution; float iTime; float iTimeDelta; float iFrameRate; int iFrame; float iSampleRate;
  vec4 iMouse; vec4 iDate; float iChannelTime[4]; vec3 iChannelResolution[4];
}};
uniform highp sampler{0} iChannel0;
uniform highp sampler{1} iChannel1;
uniform highp sampler{2} iChannel2;
uniform highp sampler{3} iChannel3;
layout(location = 0) out vec4 shadertoyColour;
#line 1 "{4}"
{5}
#line 1 "stdin"
{6}
#line 1 "{7}"
void main() {{
  vec4 colour = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(colour, gl_FragCoord.xy);
  shadertoyColour = colour;
}}
)";

bool compiles(Source source, const Shadertoy& toy) {
  source.shadertoy = toy;
  try {
    compile(source, DebugLevel::None);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Tries each choice of `open` channels as cube maps, starting with none.
void find_cube_maps(const Source& source, const std::vector<size_t>& open, Shadertoy& toy) {
  for (unsigned choice = 0; !open.empty() && choice < 1U << open.size(); ++choice) {
    Shadertoy trial = toy;
    for (size_t index = 0; index < open.size(); ++index) {
      trial.channels.at(open[index]) = (choice >> index & 1) != 0 ? "Cube" : "2D";
    }
    if (compiles(source, trial)) {
      toy = trial;
      return;
    }
  }
}

}  // namespace

bool is_shadertoy(Tokens tokens) {
  return mentions(tokens, {"mainImage"}) && mentions(tokens, {"vec4"}) &&
         after(tokens, {"void", "main", "("}).empty();
}

Source wrap_shadertoy(const Source& source, const Shadertoy& toy) {
  Source wrapped = source;
  wrapped.text =
      fmt::format(wrapper, toy.channels[0], toy.channels[1], toy.channels[2], toy.channels[3],
                  common_file_name, toy.common_text, source.text, wrapper_file_name);
  return wrapped;
}

std::string settle_channels(const Source& source, const std::vector<Setting>& given,
                            Shadertoy& toy) {
  static const std::map<std::string, std::string> kinds = {
      {"2d", "2D"}, {"cube", "Cube"}, {"3d", "3D"}};
  std::map<std::string, std::string> set;
  for (const auto& [name, value] : given) {
    if (name.size() != 1 || name[0] < '0' || name[0] > '3' || !kinds.contains(value)) {
      throw Error(Status::WrongUsage,
                  fmt::format("`{}={}` is no channel setting; give 0 to 3, and 2d, cube or 3d",
                              name, value));
    }
    set[name] = kinds.at(value);
  }
  const std::string text = toy.common_text + "\n" + source.text;
  const std::vector<Token> tokens = tokenize(text);
  std::vector<size_t> used;
  std::vector<size_t> open;
  for (size_t channel = 0; channel < toy.channels.size(); ++channel) {
    const std::string number = std::to_string(channel);
    toy.channels.at(channel) = set.contains(number) ? set[number] : "2D";
    if (mentions(tokens, {"iChannel" + number})) {
      used.push_back(channel);
      if (!set.contains(number)) {
        open.push_back(channel);
      }
    }
  }
  find_cube_maps(source, open, toy);
  std::vector<std::string> parts;
  parts.reserve(used.size());
  for (const size_t channel : used) {
    parts.push_back(fmt::format("iChannel{} sampler{}", channel, toy.channels.at(channel)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace shaderlens
