// Letter case, and numbers as sentences have them.
#pragma once

#include <string>
#include <string_view>

namespace shaderlens {

/// Of ASCII letters only.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// How many letters must be added, removed or changed to make one of the other.
size_t edit_distance(const std::string& one, const std::string& other);

/// `1 block`, `2 blocks`.
std::string counted(size_t count, std::string_view noun);

/// With no more decimals than tell anything: `0.25`, `12.5`, `1040`.
std::string figure(double value);

/// The figure with its noun: `1 trip`, `1.5 trips`.
std::string figure_of(double value, std::string_view noun);

/// Of `NAME=VALUE` or `NAME`.
inline std::string name_of_define(std::string_view define) {
  return std::string(define.substr(0, define.find('=')));
}

}  // namespace shaderlens
