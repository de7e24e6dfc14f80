// A PDB is a small file system, of numbered streams that lie in blocks.
#pragma once

#include <vector>

#include "compile/direct3d/container.hpp"

namespace shaderlens::direct3d {

/// Throws Damage.
std::vector<std::string> read_streams(std::string_view pdb);

}  // namespace shaderlens::direct3d
