// Finds what advice needs to know of each instruction.
#pragma once

#include <set>

#include "compile/spirv/declarations.hpp"
#include "model/provenance.hpp"

namespace shaderlens::spirv {

/// One for each operation of a module that has no violation.
std::vector<Construct> find_constructs(const Module& module, Id entry);

/// The private arrays that the entry point fills with the same values in every run, before it
/// reads them.
std::set<Id> find_constant_tables(const Module& module, const std::vector<Shape>& shapes,
                                  const Declarations& declarations, Id entry);

}  // namespace shaderlens::spirv
