// When a program with a user at hand should offer to install DXC.
#pragma once

#include "shaderlens/batch.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {

/// True if there is HLSL source that DXC would compile were it installed, $SHADERLENS_DXC is not
/// set, and this has never been true for the user before, which the cache folder remembers.
bool claim_dxc_offer(const Request& request);
bool claim_dxc_offer(const BatchOptions& options);

}  // namespace shaderlens
