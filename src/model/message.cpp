#include "model/message.hpp"

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

std::string to_bytes(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

void read_bytes(const std::string& bytes, const std::function<void(const nlohmann::json&)>& read) {
  try {
    read(nlohmann::json::from_cbor(bytes));
  } catch (const nlohmann::json::exception& error) {
    throw Error(Status::ToolFailed,
                std::string("garbled message between shaderlens and its worker: ") + error.what());
  }
}

}  // namespace shaderlens
