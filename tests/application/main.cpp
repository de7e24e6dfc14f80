// A Vulkan application for `record` and `import` to work on. It prints checksums of its output.
// test-application LOADER SPIR-V-FOLDER SCENE FRAMES [OPTION...]
#include <algorithm>
#include <iostream>
#include <map>

#include "context.hpp"

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv, argv + argc);
    const application::Options options{words.at(1),
                                       words.at(2),
                                       static_cast<unsigned>(std::stoul(words.at(4))),
                                       std::ranges::count(words, "vary") != 0,
                                       std::ranges::count(words, "unqueried") == 0,
                                       std::ranges::count(words, "crash") != 0,
                                       std::ranges::count(words, "dynamic") != 0,
                                       std::ranges::count(words, "large") != 0,
                                       std::ranges::count(words, "inline") != 0,
                                       std::ranges::count(words, "unaddressed") == 0};
    const std::map<std::string, void (*)(const application::Options&)> scenes = {
        {"classic", application::run_classic_scene},
        {"modern", application::run_modern_scene},
        {"textured", application::run_textured_scene},
        {"chain", application::run_chain_scene}};
    scenes.at(words.at(3))(options);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
