// Listings that the drivers made of our own shaders, saved in tests/listings with their provenance.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shaderlens/result.hpp"

namespace shaderlens {

struct SavedCase {
  /// From the root of the checkout.
  std::string file;
  std::string target;
  std::vector<std::string> defines;

  /// `sky.gfx1100`.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::filesystem::path path() const;
};

/// The examples on each vendor, and a shader for each rule of advice.
std::vector<SavedCase> saved_examples();
std::vector<SavedCase> saved_advice();

/// HLSL goes to Slang, whatever is installed.
Request checkout_request(const std::vector<std::string>& files, const std::string& target);

/// Runs the compiler and the driver, and gives the text of the case's file.
std::string compile_listing(const SavedCase& saved);

/// Runs every analysis on the saved listings of one shader, which needs no compiler and no driver.
Report analyze_saved(const std::vector<SavedCase>& cases, const TripOptions& trips = {});

/// Whether $SHADERLENS_UPDATE is set, so that tests write the files that they would compare with.
bool is_updating();

/// Fails the running test at the first line in which `text` differs from the file.
void expect_file(const std::filesystem::path& path, const std::string& text);

std::filesystem::path in_checkout(const std::string& path);

}  // namespace shaderlens
