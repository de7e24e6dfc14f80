#include "compile/sources/decode.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compile/sources/tokens.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string()).erase(0, 1);
}

std::string decode_source(const std::string& bytes, const std::string& path) {
  const auto refuse = [&](const std::string& message) {
    throw Error(Status::InputFailed, message, path);
  };
  const std::string advice =
      ", which cannot be analysed; give its HLSL source, or SPIR-V from "
      "`dxc -spirv`";
  const bool is_container = bytes.starts_with("DXBC");
  if (bytes.starts_with("BC\xc0\xde") ||
      (is_container && bytes.find("DXIL") != std::string::npos)) {
    refuse("this is DXIL" + advice);
  }
  if (is_container) {
    refuse("this is DXBC" + advice);
  }
  if (bytes.empty()) {
    refuse("the file is empty");
  }
  std::string text = decode_text(bytes);
  // Compilers disagree on whether a carriage return alone ends a line.
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  const bool is_text = text.find('\0') == std::string::npos;
  const std::string extension = extension_of(path);
  if (extension == "spv" && (!is_text || !mentions(tokenize(text), {"OpCapability"}))) {
    refuse("invalid SPIR-V: it does not start with the magic number");
  }
  if (extension == "dxil" || extension == "dxbc") {
    refuse((extension == "dxil" ? "this is named as DXIL" : "this is named as DXBC") + advice);
  }
  if (!is_text) {
    refuse("this is neither SPIR-V nor text in UTF-8, UTF-16 or Windows-1252");
  }
  return text;
}

}  // namespace shaderlens
