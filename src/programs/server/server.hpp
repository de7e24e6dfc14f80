// Serves the explorer to a browser on this machine.
#pragma once

#include <functional>

#include "programs/server/launch.hpp"
#include "shaderlens/shaderlens.hpp"

namespace shaderlens::server {

/// Listens on loopback, on `port` or else on that of the last launch or any free one, until SIGINT
/// or SIGTERM. `announce` gets the address with its token. Throws Error if it cannot listen.
void serve(Workspace& workspace, Launch launch, unsigned port,
           const std::function<void(const std::string&)>& announce);

}  // namespace shaderlens::server
