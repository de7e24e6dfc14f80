// Changes to a module that the user asked for, to see what they would save.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compile/spirv/module.hpp"

namespace shaderlens::spirv {

/// Of a float of 16, 32 or 64 bits.
uint64_t float_bits(double number, unsigned width);

/// The words of `text` as a value of a scalar type. Throws Error about `setting` if it is none.
Words literal(const Operation& type, const std::string& text, const Setting& setting);

/// The same for each component of a vector. One value stands for them all.
std::vector<Words> literals(const Operation& scalar, size_t count, const Setting& setting);

/// What a module offers to be set, and which of the user's settings it took.
struct Matches {
  std::set<std::string> offered;
  std::set<std::string> taken;
};

/// Changes the defaults of specialisation constants, known by name or id. No operation moves.
/// Throws Error for a value that does not fit its type.
void set_constants(Module& module, const std::vector<Setting>& settings, Matches& matches);

/// The default of each specialisation constant as it would be typed, by its name or else its id.
std::map<std::string, std::string> constant_values(const Module& module);

/// The one of the dotted names that ends in the setting's. Throws Error if several do.
std::optional<std::string> choose_uniform(const std::set<std::string>& names,
                                          const Setting& setting, Matches& matches);

/// Makes reads of scalar and vector uniforms give constants. A uniform is known by its name, after
/// as many of the names around it as needed: `light.colour`. Throws Error for a name that fits
/// several, or a value that does not fit the type.
void pin_uniforms(Module& module, const std::vector<Setting>& settings, Matches& matches);

/// Does the arithmetic that has relaxed precision in 16 bits. Interfaces stay as they are.
Module narrow_relaxed(const Module& module);

}  // namespace shaderlens::spirv
