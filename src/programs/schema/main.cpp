// Writes the generated files into the checkout.
#include <cstdio>
#include <exception>
#include <fstream>

#include "programs/schema/documents.hpp"

int main() try {
  for (const auto& [path, text] : shaderlens::schema::generate_files()) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path);
    file << text << std::flush;
    std::puts(path.c_str());
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
