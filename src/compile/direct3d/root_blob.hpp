// Root signatures as Direct3D 12 serialises them.
#pragma once

#include <string>
#include <string_view>

namespace shaderlens::direct3d {

/// The same in HLSL's language, from a container or from the bare part. Empty for a container
/// without one. Throws Error about `file` if it is damaged.
std::string root_signature_text(std::string_view bytes, const std::string& file);

/// `, visibility=SHADER_VISIBILITY_PIXEL` for a D3D12_SHADER_VISIBILITY; empty for all stages.
std::string visibility_clause(unsigned visibility);

/// `CBV(b0, space=1`, which is still open.
std::string open_clause(std::string_view name, char kind, unsigned first, unsigned space);

}  // namespace shaderlens::direct3d
