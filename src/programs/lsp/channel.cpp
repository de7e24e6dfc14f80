#include "programs/lsp/channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::lsp {
namespace {

constexpr size_t longest_header = 4096;
/// Enough for the largest shader, with every character escaped.
constexpr size_t longest_message = size_t{512} << 20;
constexpr int first_spare_descriptor = 3;

}  // namespace

MessageReader::MessageReader()
    : input_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, first_spare_descriptor)) {
  const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  close(nothing);
}

bool MessageReader::read_more() {
  std::array<char, 65536> part{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(input_, part.data(), part.size()));
  buffer_.append(part.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

std::optional<std::string> MessageReader::next() {
  constexpr std::string_view gap = "\r\n\r\n";
  while (buffer_.find(gap) == std::string::npos && buffer_.size() <= longest_header) {
    if (!read_more()) {
      return std::nullopt;
    }
  }
  const std::string header = buffer_.substr(0, std::min(buffer_.find(gap), longest_header));
  constexpr std::string_view name = "content-length:";
  const auto field = std::ranges::search(header, name, {},
                                         [](unsigned char letter) { return std::tolower(letter); });
  const size_t length =
      field.empty() ? SIZE_MAX : std::strtoull(std::to_address(field.end()), nullptr, 10);
  if (length > longest_message) {
    throw Error(Status::WrongUsage,
                fmt::format("a message needs a Content-Length of at most {} MiB; `lsp` is for an "
                            "editor to start",
                            longest_message >> 20));
  }
  const size_t start = header.size() + gap.size();
  while (buffer_.size() < start + length) {
    if (!read_more()) {
      return std::nullopt;
    }
  }
  std::string body = buffer_.substr(start, length);
  buffer_.erase(0, start + length);
  return body;
}

Channel::Channel() : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, first_spare_descriptor)) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void Channel::send(Json message) const {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string whole = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  for (std::span rest(whole); !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(output_, rest.data(), rest.size()));
    // The editor has gone, and the end of the input will say so.
    rest = rest.subspan(count < 0 ? rest.size() : count);
  }
}

void Channel::notify(const std::string& method, Json parameters) const {
  send({{"method", method}, {"params", std::move(parameters)}});
}

void Channel::ask(const std::string& method, Json parameters,
                  std::function<void(const Json&)> take) {
  Json message = {{"id", ++last_id_}, {"method", method}};
  if (!parameters.is_null()) {
    message["params"] = std::move(parameters);
  }
  if (take) {
    awaited_[last_id_] = std::move(take);
  }
  send(std::move(message));
}

void Channel::reply(const Json& id, Json result) const {
  send({{"id", id}, {"result", std::move(result)}});
}

void Channel::refuse(const Json& id, Fault fault, const std::string& message) const {
  send({{"id", id}, {"error", {{"code", static_cast<int>(fault)}, {"message", message}}}});
}

void Channel::take_reply(const Json& message) {
  if (const auto awaited = awaited_.extract(message.value("id", Json()))) {
    awaited.mapped()(message.value("result", Json()));
  }
}

}  // namespace shaderlens::lsp
