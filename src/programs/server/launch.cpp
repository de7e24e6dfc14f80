#include "programs/server/launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>

#include "shaderlens/diagnostic.hpp"
#include "shaderlens/files.hpp"

namespace shaderlens::server {
namespace {

constexpr size_t secret_bytes = 16;
constexpr size_t most_ports = 8;
/// No page waits longer than this, so a secret that has lain unused so long is replaced.
constexpr std::chrono::days life_of_a_secret{7};

std::string random_digits() {
  std::array<unsigned char, secret_bytes> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
    throw Error(Status::ToolFailed, "cannot get random bytes for the token");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string keyed_hash(const std::string& key, const std::string& text) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), bytes.data(),
           nullptr) == nullptr) {
    throw Error(Status::ToolFailed, "cannot make the token");
  }
  return fmt::format("{:02x}", fmt::join(std::span(bytes).first(secret_bytes), ""));
}

}  // namespace

Launch::Launch(const std::filesystem::path& folder, const std::string& subject)
    : record_(folder / keyed_hash("launch", subject)), nonce_(random_digits()) {
  namespace fs = std::filesystem;
  std::ifstream record(record_);
  record >> secret_;
  for (int port = 0; record >> port;) {
    ports_.push_back(port);
  }
  if (std::error_code ignored;
      secret_.size() != 2 * secret_bytes ||
      fs::last_write_time(record_, ignored) + life_of_a_secret < fs::file_time_type::clock::now()) {
    secret_ = random_digits();
  }
}

void Launch::listen_on(int port) {
  namespace fs = std::filesystem;
  token_ = keyed_hash(secret_, fmt::format("{} {}", nonce_, port));
  if (std::ranges::count(ports_, port) == 0) {
    ports_.resize(std::min(ports_.size(), most_ports - 1));
    ports_.push_back(port);
  }
  try {
    fs::create_directories(record_.parent_path());
    fs::permissions(record_.parent_path(), fs::perms::owner_all);
    write_whole(record_, [&](std::ostream& stream) {
      stream << fmt::format("{} {}\n", secret_, fmt::join(ports_, " "));
    });
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace shaderlens::server
