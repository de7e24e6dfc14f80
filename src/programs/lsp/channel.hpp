// JSON-RPC on standard input and output, each message after its Content-Length.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace shaderlens::lsp {

using Json = nlohmann::json;

enum class Fault : int32_t {
  NotJson = -32700,
  InvalidRequest = -32600,
  UnknownMethod = -32601,
  InvalidParameters = -32602,
  NotInitialised = -32002,
  Cancelled = -32800,
  Outdated = -32801,
  Failed = -32803,
};

class MessageReader {
 public:
  /// It takes standard input for itself, so that no file name and no child can read it.
  MessageReader();

  /// Nothing at the end of the input. Throws Error if it is not framed as the protocol says.
  std::optional<std::string> next();

 private:
  bool read_more();

  int input_;
  std::string buffer_;
};

class Channel {
 public:
  /// It takes standard output for itself. Whatever else is printed goes to standard error.
  Channel();

  void notify(const std::string& method, Json parameters) const;
  /// `take` gets the result, which is null if the client refuses.
  void ask(const std::string& method, Json parameters, std::function<void(const Json&)> take = {});
  void reply(const Json& id, Json result) const;
  void refuse(const Json& id, Fault fault, const std::string& message) const;

  /// For a message from the client that has no method.
  void take_reply(const Json& message);

 private:
  void send(Json message) const;

  int output_;
  unsigned last_id_ = 0;
  std::map<Json, std::function<void(const Json&)>> awaited_;
};

}  // namespace shaderlens::lsp
