// libFuzzer's way in. $PARSER names the parser, whose seeds go into the folder $CORPUS. Without
// $PARSER, it prints their names.
#include <algorithm>
#include <iostream>

#include "base/files.hpp"
#include "base/tools.hpp"
#include "parsers.hpp"
#include "shaderlens/diagnostic.hpp"

namespace {

using shaderlens::fuzz::Parser;
using shaderlens::fuzz::parsers;

const Parser* chosen_parser() {
  const auto found = std::ranges::find(parsers(), shaderlens::setting("PARSER"), &Parser::name);
  return found == parsers().end() ? nullptr : &*found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer gives the names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const Parser* parser = chosen_parser();
  if (parser == nullptr) {
    for (const Parser& each : parsers()) {
      std::cout << each.name << '\n';
    }
    std::cout.flush();
    std::_Exit(0);
  }
  for (size_t index = 0; index < parser->seeds.size(); ++index) {
    shaderlens::write_file(shaderlens::setting("CORPUS") + "/seed" + std::to_string(index),
                           parser->seeds[index]);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const Parser* parser = chosen_parser();
  try {
    parser->feed(std::string(data, size));
  } catch (const shaderlens::Error&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
