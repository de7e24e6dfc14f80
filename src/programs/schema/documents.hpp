// The committed files that follow from the descriptions of the JSON.
#pragma once

#include <string>
#include <vector>

namespace shaderlens::schema {

struct GeneratedFile {
  /// In the checkout that this was built from.
  std::string path;
  std::string text;
};

std::vector<GeneratedFile> generate_files();

}  // namespace shaderlens::schema
