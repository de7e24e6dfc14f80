// What `explore` shares with the editors' command that opens the explorer.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace shaderlens::cli {

/// False if there is no browser to be had.
bool open_browser(std::string address);

/// As the explorer's page and a project spell them: a default card goes by its target.
std::vector<std::string> names_for_page(const std::vector<std::string>& names);

/// Unlike the cache, it holds what cannot be made again.
std::filesystem::path state_folder();

}  // namespace shaderlens::cli
