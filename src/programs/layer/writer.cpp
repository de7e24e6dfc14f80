#include "programs/layer/writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "features/capture/format.hpp"

namespace shaderlens::layer {
namespace {

void complain(int error) {
  std::fprintf(stderr, "shaderlens: cannot write the recording: %s\n", std::strerror(error));
}

uint64_t new_device_number() {
  static std::atomic<uint32_t> devices = 0;
  return (static_cast<uint64_t>(getpid()) << 20) + devices++;
}

}  // namespace

std::string to_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Writer::Writer(const Settings& settings) : socket_(settings.socket), device_(new_device_number()) {
  if (settings.file.empty()) {
    return;
  }
  file_ = open(settings.file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file_ < 0) {
    complain(errno);
  }
}

Writer::~Writer() {
  if (file_ >= 0) {
    close(file_);
  }
}

void Writer::write(const char* type, Json fields, std::string_view data) {
  fields["type"] = type;
  fields["device"] = device_;
  const std::string chunk = recording::make_chunk(to_text(fields), data);
  const std::scoped_lock lock(mutex_);
  if (file_ < 0) {
    return;
  }
  const ssize_t written = ::write(file_, chunk.data(), chunk.size());
  if (std::cmp_not_equal(written, chunk.size())) {
    complain(written < 0 ? errno : ENOSPC);
    close(std::exchange(file_, -1));
  }
}

recording::Message Writer::ask(const char* type, Json fields, std::string_view data) const {
  put(fields, "type", describe(type));
  fields["device"] = device_;
  const int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_un address = recording::address_of(socket_);
  std::optional<recording::Message> reply;
  if (line >= 0) {
    if (connect(line, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0 &&
        recording::send_message(line, to_text(fields), data)) {
      reply = recording::receive_message(line);
    }
    close(line);
  }
  if (!reply) {
    throw Failure("`shaderlens record` does not answer");
  }
  if (const Json answer = Json::parse(reply->text); answer.contains("error")) {
    throw Failure(answer["error"].get<std::string>());
  }
  return std::move(*reply);
}

void Writer::warn(const std::string& message) {
  std::unique_lock lock(mutex_);
  if (warnings_.insert(message).second) {
    lock.unlock();
    write("warning", {{"message", message}});
  }
}

void Writer::warn_of_lost_inputs(const std::exception& cause) {
  warn(std::string("some inputs were not kept: ") + cause.what());
}

}  // namespace shaderlens::layer
