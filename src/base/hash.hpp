// Hashes that tell contents apart. They are no defence against a forger.
#pragma once

#include <string>
#include <string_view>

namespace shaderlens {

/// 32 hexadecimal digits.
std::string hash_of(std::string_view bytes);

}  // namespace shaderlens
