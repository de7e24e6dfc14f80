// Serves the explorer to a browser on this machine.
#pragma once

#include <memory>

#include "programs/server/launch.hpp"
#include "shaderlens/shaderlens.hpp"

namespace shaderlens::server {

/// It listens on loopback for as long as it lives.
class ExplorerServer {
 public:
  /// On `port`, or else on that of the last launch or any free one. `workspace` must outlive it.
  /// Throws Error if it cannot listen.
  ExplorerServer(Workspace& workspace, Launch launch, unsigned port);
  ExplorerServer(const ExplorerServer&) = delete;
  ExplorerServer& operator=(const ExplorerServer&) = delete;
  ~ExplorerServer();

  /// With its token.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
  std::string address_;
};

}  // namespace shaderlens::server
