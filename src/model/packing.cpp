#include "model/packing.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <memory>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

std::string pack(std::string_view bytes) {
  // An application waits for this.
  constexpr int level = 1;
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) {
    throw Error(Status::ToolFailed, std::string("cannot compress: ") + ZSTD_getErrorName(size));
  }
  packed.resize(size);
  packed.shrink_to_fit();
  return packed;
}

std::string unpack(std::string_view packed, uint64_t size) {
  if (size > most_replayed_bytes ||
      ZSTD_getFrameContentSize(packed.data(), packed.size()) != size) {
    refuse_damaged("some contents have another size than they should");
  }
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size) {
    refuse_damaged("some contents cannot be decompressed");
  }
  return bytes;
}

std::string unpack_text(std::string_view packed) {
  constexpr uint64_t longest_text = uint64_t{256} << 20;
  return unpack(packed, std::min<uint64_t>(ZSTD_getFrameContentSize(packed.data(), packed.size()),
                                           longest_text));
}

uint64_t contents_number(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

void refuse_damaged(const std::string& reason) {
  throw Error(Status::InputFailed, "the recorded inputs are damaged: " + reason);
}

}  // namespace shaderlens
