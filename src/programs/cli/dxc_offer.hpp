// The one question that the command line asks.
#pragma once

#include "shaderlens/batch.hpp"

namespace shaderlens::cli {

/// At a terminal, and only once, asks whether to install DXC for the HLSL that is about to be
/// compiled. Whatever the answer, and even if the download fails, the command can go on.
void offer_dxc(const Request& request);
void offer_dxc(const BatchOptions& options);

}  // namespace shaderlens::cli
