// The three kinds of capture, from bytes that `memory` keeps alive. Each throws Error, without a
// file name, for damage or for a limit that is passed.
#pragma once

#include "shaderlens/capture.hpp"

namespace shaderlens::capture {

constexpr std::string_view fossilize_magic =
    "\x81"
    "FOSSILIZEDB";
constexpr std::string_view renderdoc_magic = "RDOC";

Capture read_recording(std::string_view bytes, std::shared_ptr<const void> memory);
Capture read_fossilize(std::string_view bytes, std::shared_ptr<const void> memory);

/// Takes the two files that `renderdoccmd convert` makes.
Capture read_renderdoc(std::string_view xml, std::string_view zip,
                       std::shared_ptr<const void> memory);

}  // namespace shaderlens::capture
