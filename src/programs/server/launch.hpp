// What lets an open page find the next launch on the same files: that listens on the same port,
// and the page can work out its token.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace shaderlens::server {

class Launch {
 public:
  /// `folder` holds a record for each `subject`. If it cannot be used, pages only do not reconnect.
  Launch(const std::filesystem::path& folder, const std::string& subject);

  /// Those of earlier launches, in the order to try them.
  [[nodiscard]] const std::vector<int>& ports() const { return ports_; }

  /// Makes the token, and keeps the port for the next launch.
  void listen_on(int port);

  /// It is new at each launch: the HMAC of the nonce and the port, under the secret. A page never
  /// sends the secret, so whoever takes the port between two launches learns nothing of use.
  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] const std::string& nonce() const { return nonce_; }
  [[nodiscard]] const std::string& secret() const { return secret_; }

 private:
  std::filesystem::path record_;
  std::vector<int> ports_;
  std::string secret_;
  std::string nonce_;
  std::string token_;
};

}  // namespace shaderlens::server
