// The bytes of a message between the library and a child process, which are CBOR.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace shaderlens {

std::string to_bytes(const nlohmann::json& value);

/// Throws Error if the bytes are not CBOR, or if `read` throws the JSON library's exception.
void read_bytes(const std::string& bytes, const std::function<void(const nlohmann::json&)>& read);

template <typename Message>
Message from_bytes(const std::string& bytes) {
  Message message;
  read_bytes(bytes, [&](const nlohmann::json& value) { value.get_to(message); });
  return message;
}

}  // namespace shaderlens
