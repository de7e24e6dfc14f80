#include "bitcode.hpp"

namespace shaderlens::direct3d {
namespace {

// Blocks.
constexpr uint32_t constants_block = 11;
constexpr uint32_t function_block = 12;
constexpr uint32_t metadata_block = 15;
constexpr uint32_t types_block = 17;

// Records, each of its own block.
constexpr uint32_t global_variable = 7;
constexpr uint32_t function_declaration = 8;
constexpr uint32_t type_count = 1;
constexpr uint32_t structure_name = 19;
constexpr uint32_t type_of_constants = 1;
constexpr uint32_t integer_constant = 4;
constexpr uint32_t metadata_value = 2;
constexpr uint32_t metadata_name = 4;
constexpr uint32_t metadata_kind = 6;
constexpr uint32_t named_node = 10;

Record decode(const Bytes& part) {
  constexpr unsigned header_at = 8;
  const Bytes header = part.from(header_at);
  const std::string_view bits = header.slice(header.at(8), header.at(12)).data;
  if (!bits.starts_with("BC\xc0\xde")) {
    throw Damage(std::string(part.name) + " holds no bitcode");
  }
  return LLVMBC::BitcodeReader(reinterpret_cast<const uint8_t*>(bits.data()), bits.size())
      .ReadToplevelBlock();
}

std::string text_of(const Record& record) {
  return {record.ops.begin(), record.ops.end()};
}

}  // namespace

Bitcode::Bitcode(const Bytes& part) : module_(decode(part)) {
  for (const Record& child : module_.children) {
    if (child.IsBlock()) {
      read_block(child);
    } else if (child.id == global_variable || child.id == function_declaration) {
      numbers_.push_back(0);
    }
  }
}

void Bitcode::read_block(const Record& block) {
  std::string name;
  for (const Record& record : block.children) {
    if (record.IsBlock()) {
      continue;
    }
    if (block.id == types_block && record.id != type_count && record.id != structure_name) {
      types_.push_back(&record);
    } else if (block.id == constants_block && record.id != type_of_constants) {
      // The sign is the lowest bit.
      const uint64_t bits = record.id == integer_constant ? record.ops.at(0) : 0;
      numbers_.push_back(static_cast<uint32_t>(bits % 2 == 0 ? bits / 2 : -(bits / 2)));
    } else if (block.id == function_block) {
      code_.push_back(&record);
    } else if (block.id == metadata_block && record.id == metadata_name) {
      name = text_of(record);
    } else if (block.id == metadata_block && record.id == named_node) {
      named_[name] = &record;
    } else if (block.id == metadata_block && record.id != metadata_kind) {
      nodes_.push_back(&record);
    }
  }
}

const Record& Bitcode::node(uint64_t reference) const {
  static const Record none{};
  return reference == 0 ? none : *nodes_.at(reference - 1);
}

std::string Bitcode::text(uint64_t reference) const {
  return text_of(node(reference));
}

uint32_t Bitcode::number(uint64_t reference) const {
  const Record& value = node(reference);
  return value.id == metadata_value ? numbers_.at(value.ops.at(1)) : 0;
}

std::vector<uint64_t> Bitcode::named(const std::string& name) const {
  std::vector<uint64_t> references;
  if (const auto found = named_.find(name); found != named_.end()) {
    for (const uint64_t index : found->second->ops) {
      references.push_back(index + 1);
    }
  }
  return references;
}

}  // namespace shaderlens::direct3d
