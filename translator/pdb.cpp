#include "pdb.hpp"

#include <algorithm>

namespace shaderlens::direct3d {

std::vector<std::string> read_streams(std::string_view pdb) {
  const Bytes file{pdb, "it"};
  const uint64_t block_bytes = file.at(32);
  uint64_t room = pdb.size();
  // Takes the numbers of its blocks from the start of `list`.
  const auto gather = [&](Bytes& list, uint64_t size) {
    if (size > room || block_bytes == 0) {
      throw Damage("it is cut short");
    }
    room -= size;
    std::string stream;
    for (; stream.size() < size; list = list.from(4)) {
      stream +=
          file.slice(list.at(0) * block_bytes, std::min(block_bytes, size - stream.size())).data;
    }
    return stream;
  };
  Bytes map = file.from(file.at(52) * block_bytes);
  const std::string listed = gather(map, file.at(44));
  const Bytes directory{listed, file.name};
  Bytes blocks = directory.from(4 + (4 * uint64_t{directory.at(0)}));
  std::vector<std::string> streams;
  for (uint64_t index = 0; index < directory.at(0); ++index) {
    const uint32_t size = directory.at(4 + (4 * index));
    streams.push_back(gather(blocks, size == ~0U ? 0 : size));
  }
  return streams;
}

}  // namespace shaderlens::direct3d
