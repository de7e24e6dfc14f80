// Stands in for a warm worker: hands its streams to the pool of tests/shared_workers.py, whose
// socket is beside it, and waits until the pool is done with them. The pool reads all else from
// /proc.
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>

int main() {
  sockaddr_un address{.sun_family = AF_UNIX};
  const char* name = "/pool";
  if (readlink("/proc/self/exe", address.sun_path, sizeof(address.sun_path) - 1) < 0) {
    return 1;
  }
  std::memcpy(std::strrchr(address.sun_path, '/'), name, std::strlen(name) + 1);
  const int pool = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(pool, reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0) {
    return 1;
  }

  const std::array streams = {0, 1, 2, 3};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(streams))> control{};
  pid_t self = getpid();
  iovec content{.iov_base = &self, .iov_len = sizeof(self)};
  msghdr message{.msg_iov = &content,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof(streams));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), streams.data(), sizeof(streams));
  char nothing = 0;
  return sendmsg(pool, &message, 0) < 0 || read(pool, &nothing, 1) < 0 ? 1 : 0;
}
