// Changes a TOML document that a user wrote, and keeps their comments, order and layout.
#pragma once

#include "base/json.hpp"

namespace shaderlens {

/// `text` must be valid TOML with LF line ends, and `before` is what it means; that may have fields
/// which the text leaves to their defaults. Only what differs in `after` is written anew. The
/// comments of a `[[table]]` that is removed go with it; all others stay.
std::string edit_toml(const std::string& text, const Json& before, const Json& after);

}  // namespace shaderlens
