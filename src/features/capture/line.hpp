// Chunks over a socket, by which the layer has `record` instrument a shader or keep inputs. That
// way no library for SPIR-V or compression is loaded into the application.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <optional>

#include "features/capture/format.hpp"

namespace shaderlens::recording {

struct Message {
  std::string text;
  std::string data;
};

/// The path is cut to what an address holds.
inline sockaddr_un address_of(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  return address;
}

/// Repeats `transfer` until all bytes are through. False if the line fails or ends first.
template <typename Transfer>
bool transfer_all(size_t bytes, Transfer transfer) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t count = transfer(done, bytes - done);
    if (count == 0 || (count < 0 && errno != EINTR)) {
      return false;
    }
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

inline bool send_message(int socket, std::string_view text, std::string_view data) {
  const std::string chunk = make_chunk(text, data);
  return transfer_all(chunk.size(), [&](size_t done, size_t left) {
    return send(socket, &chunk[done], left, MSG_NOSIGNAL);
  });
}

inline std::optional<Message> receive_message(int socket) {
  const auto fill = [&](void* place, size_t bytes) {
    return transfer_all(bytes, [&](size_t done, size_t left) {
      return recv(socket, static_cast<char*>(place) + done, left, 0);
    });
  };
  ChunkHeader header;
  if (!fill(&header, sizeof(header)) ||
      header.sizes_check != header_for(header.text_bytes, header.data_bytes).sizes_check) {
    return std::nullopt;
  }
  Message message{std::string(header.text_bytes, '\0'), std::string(header.data_bytes, '\0')};
  const bool is_whole =
      fill(message.text.data(), header.text_bytes) && fill(message.data.data(), header.data_bytes);
  return is_whole ? std::optional(std::move(message)) : std::nullopt;
}

}  // namespace shaderlens::recording
