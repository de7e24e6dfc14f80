// RenderDoc's structured data, as `renderdoccmd convert` writes it: XML with one chunk for each
// call and an element for each argument, and a ZIP archive with the buffers, which the XML names by
// number.
#pragma once

#include <miniz/miniz.h>

#include <mutex>
#include <pugixml.hpp>

#include "features/capture/tree.hpp"

namespace shaderlens::capture {

using Node = pugi::xml_node;

/// Any thread may read from it.
class StructuredData {
 public:
  StructuredData(std::string_view xml, std::string_view zip, std::shared_ptr<const void> memory);
  StructuredData(const StructuredData&) = delete;
  StructuredData& operator=(const StructuredData&) = delete;
  ~StructuredData() { mz_zip_reader_end(&archive_); }

  [[nodiscard]] Node root() const { return document_.child("rdc"); }

  std::string buffer(Node reference, size_t most);

 private:
  std::shared_ptr<const void> memory_;
  pugi::xml_document document_;
  std::mutex mutex_;
  mz_zip_archive archive_{};
  bool has_archive_ = false;
};

Node field(Node parent, const char* name);
uint64_t number_in(Node parent, const char* name);
std::string text_in(Node parent, const char* name);

/// Turns elements into the form of CaptureContents. A module that is given inside a stage becomes
/// that stage's `module`, with the number that inline_module_id() gives it.
class Converter {
 public:
  explicit Converter(StructuredData& data) : data_(data) {}

  Tree convert(Node node, size_t depth = 0);

  /// A command's arguments, by Vulkan's names.
  Tree arguments_of(Node chunk);

 private:
  Tree convert_structure(Node node, size_t depth);

  StructuredData& data_;
  size_t buffer_bytes_ = 0;
};

/// The code of the module that a stage has in its chain; empty if it has none.
Node inline_code_of(Node stage);
uint64_t inline_module_id(Node code);

}  // namespace shaderlens::capture
