#include "features/capture/renderdoc_data.hpp"

#include <fmt/format.h>

#include "features/capture/limits.hpp"

namespace shaderlens::capture {
namespace {

constexpr size_t specialisation_bytes = size_t{1} << 20;

}  // namespace

StructuredData::StructuredData(std::string_view xml, std::string_view zip,
                               std::shared_ptr<const void> memory)
    : memory_(std::move(memory)) {
  check_limit(xml.size(), limits::xml_bytes, "bytes of XML");
  if (const pugi::xml_parse_result result =
          document_.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
      !result) {
    damaged(
        fmt::format("its XML has a mistake at byte {}: {}", result.offset, result.description()));
  }
  has_archive_ = mz_zip_reader_init_mem(&archive_, zip.data(), zip.size(), 0) != 0;
}

std::string StructuredData::buffer(Node reference, size_t most) {
  const std::scoped_lock lock(mutex_);
  const std::string name = fmt::format("{:06}", reference.text().as_ullong());
  const int index =
      has_archive_ ? mz_zip_reader_locate_file(&archive_, name.c_str(), nullptr, 0) : -1;
  mz_zip_archive_file_stat about{};
  if (index < 0 || mz_zip_reader_file_stat(&archive_, index, &about) == 0) {
    damaged("it lacks the buffer " + name);
  }
  check_limit(about.m_uncomp_size, most, "bytes in one buffer");
  std::string bytes(about.m_uncomp_size, '\0');
  if (mz_zip_reader_extract_to_mem(&archive_, index, bytes.data(), bytes.size(), 0) == 0) {
    damaged("the buffer " + name + " cannot be decompressed");
  }
  return bytes;
}

Node field(Node parent, const char* name) {
  return parent.find_child_by_attribute("name", name);
}

uint64_t number_in(Node parent, const char* name) {
  return field(parent, name).text().as_ullong();
}

std::string text_in(Node parent, const char* name) {
  return std::string(
      std::string_view(field(parent, name).text().as_string()).substr(0, limits::name_bytes));
}

Node inline_code_of(Node stage) {
  Node link = field(stage, "pNext");
  while (!link.empty() && field(link, "pCode").empty()) {
    link = field(link, "pNext");
  }
  return field(link, "pCode");
}

/// RenderDoc counts its own ids from 1.
uint64_t inline_module_id(Node code) {
  return code.text().as_ullong() | (uint64_t{1} << 63U);
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
Tree Converter::convert(Node node, size_t depth) {
  check_limit(depth, limits::nesting, "levels of nesting");
  const std::string_view type = node.name();
  if (type == "struct" || type == "chunk") {
    return convert_structure(node, depth);
  }
  if (type == "array") {
    Tree array = Tree::array();
    for (const Node element : node) {
      array.push_back(convert(element, depth + 1));
    }
    return array;
  }
  if (const std::string_view name = node.attribute("name").value();
      type == "buffer" && (name == "pData" || name == "values" || name == "pValues") &&
      node.attribute("byteLength").as_ullong() != 0) {
    const std::string bytes = data_.buffer(node, specialisation_bytes);
    check_limit(buffer_bytes_ += bytes.size(), limits::entry_bytes / sizeof(Tree),
                "bytes of specialisation in one pipeline");
    return std::vector<uint8_t>(bytes.begin(), bytes.end());
  }
  if (type == "string") {
    return node.text().as_string();
  }
  if (type == "float") {
    return node.text().as_double();
  }
  if (type == "int") {
    return node.text().as_llong();
  }
  return type == "uint" || type == "enum" || type == "ResourceId" ? Tree(node.text().as_ullong())
                                                                  : Tree();
}

/// Each structure of a chain is inside the one before it.
// NOLINTNEXTLINE(misc-no-recursion): as convert().
Tree Converter::convert_structure(Node node, size_t depth) {
  Tree object = Tree::object();
  for (const Node child : node) {
    const std::string name = child.attribute("name").value();
    Tree value = convert(child, depth + 1);
    if (name == "pNext" && value.is_object()) {
      Tree chain = value.contains("pNext") ? std::move(value["pNext"]) : Tree::array();
      value.erase("pNext");
      chain.push_back(std::move(value));
      object[name] = std::move(chain);
    } else if (name != "pNext" && !value.is_null()) {
      object[name] = std::move(value);
    }
  }
  if (const Node code = object.contains("module") ? inline_code_of(node) : Node(); !code.empty()) {
    object["module"] = inline_module_id(code);
  }
  return object;
}

Tree Converter::arguments_of(Node chunk) {
  // RenderDoc has some arguments by older names, or by its own.
  static const std::map<std::string, std::string> renamed = {
      {"x", "groupCountX"},
      {"y", "groupCountY"},
      {"z", "groupCountZ"},
      {"count", "drawCount"},
      {"RenderPassBegin", "pRenderPassBegin"},
      {"RenderingInfo", "pRenderingInfo"},
      {"start", "offset"},
      {"values", "pValues"},
      {"destBuffer", "dstBuffer"},
      {"destImage", "dstImage"},
      {"destOffset", "dstOffset"},
      {"depthBias", "depthBiasConstantFactor"},
      {"slopeScaledDepthBias", "depthBiasSlopeFactor"},
      {"blendConst", "blendConstants"},
      {"Decoded Writes", "pDescriptorWrites"}};
  Tree arguments = Tree::object();
  for (const Node argument : chunk) {
    const std::string name = argument.attribute("name").value();
    if (name != "commandBuffer" && name != "DebugMessages") {
      arguments[renamed.contains(name) ? renamed.at(name) : name] = convert(argument, 1);
    }
  }
  return arguments;
}

}  // namespace shaderlens::capture
