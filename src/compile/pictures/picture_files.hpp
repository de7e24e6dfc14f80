// The files that textures come in. A child process reads and writes them, and is built on first
// use.
#pragma once

#include <optional>

#include "model/texture.hpp"

namespace shaderlens {

/// Takes PNG, JPEG, HDR, EXR, DDS and KTX2. Throws Error, whose message is only the cause, for any
/// other or damaged file.
Texture read_picture_file(const std::string& bytes);

/// Whether its kind of file says which mip levels there are, so that none may be added.
bool has_own_levels(const std::string& bytes);

/// The kind of file that a path's extension asks for, if it is one of those.
std::optional<std::string> picture_kind_of(const std::string& path);

/// DDS and KTX2 get the first level as it is. The others get its first slice: EXR and HDR in
/// floats, PNG and JPEG clamped to 8 bits. Only DDS, KTX2 and EXR keep alpha.
std::string write_picture_file(const Texture& texture, const std::string& kind);

/// It is left as it is unless it is compressed.
Texture decompressed(Texture texture);

}  // namespace shaderlens
