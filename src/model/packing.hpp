// How the contents of captured buffers and images are stored.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shaderlens {

/// Of one part, and of the inputs of one event.
constexpr uint64_t most_replayed_bytes = uint64_t{4} << 30;

/// One frame of Zstandard, with a checksum.
std::string pack(std::string_view bytes);

/// Throws Error unless it has that size.
std::string unpack(std::string_view packed, uint64_t size);

/// For a description, whose size is not known. Throws Error if it is damaged or absurdly large.
std::string unpack_text(std::string_view packed);

uint64_t contents_number(std::string_view bytes);

/// Throws Error: `the recorded inputs are damaged: ` and the reason.
[[noreturn]] void refuse_damaged(const std::string& reason);

}  // namespace shaderlens
