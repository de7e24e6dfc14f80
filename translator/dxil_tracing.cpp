// What is translated is always the code that ships, the DXIL part. The debug module, ILDB, has the
// same instructions in the same order, between calls of llvm.dbg.* and records of places. So the
// two are walked in step, and debug information cannot change the machine code.
#include <miniz/miniz.h>

#include "bitcode.hpp"
#include "tracing.hpp"

namespace shaderlens::direct3d {
namespace {

// The records of a function.
constexpr uint32_t same_place = 33;
constexpr uint32_t call = 34;
constexpr uint32_t new_place = 35;

// Those of metadata.
constexpr uint32_t subprogram = 21;
constexpr uint32_t lexical_block = 22;
constexpr uint32_t lexical_block_file = 23;

constexpr size_t longest_chain = 256;
constexpr uint32_t largest_sources = 1 << 30;

struct Step {
  /// Among the records of the module's functions, from 1.
  unsigned number = 0;
  uint32_t code = 0;
  /// Its line, column, scope and inlining call.
  const Record* place = nullptr;
};

/// Only those take metadata.
bool is_debug_call(const Bitcode& module, const Record& record) {
  constexpr uint64_t has_math_flags = 1 << 17;
  if (record.id != call) {
    return false;
  }
  const Record& type = module.type(record.ops.at((record.ops.at(1) & has_math_flags) == 0 ? 2 : 3));
  return type.ops.size() > 2 && is(module.type(type.ops[2]), TypeCode::Metadata);
}

std::vector<Step> steps_of(const Bitcode& module) {
  std::vector<Step> steps;
  unsigned number = 0;
  const Record* place = nullptr;
  bool follows_step = false;
  for (const Record* record : module.code()) {
    ++number;
    place = record->id == new_place ? record : place;
    if (record->id != new_place && record->id != same_place) {
      follows_step = !is_debug_call(module, *record);
      if (follows_step) {
        steps.push_back({number, record->id});
      }
    } else if (follows_step) {
      steps.back().place = place;
    }
  }
  return steps;
}

class ChainMaker {
 public:
  ChainMaker(const Bitcode& module, FileList& files) : module_(module), files_(files) {}

  std::vector<Place> chain_of(const Record& place) {
    std::vector<Place> chain;
    add(place.ops.at(0), place.ops.at(1), place.ops.at(2), chain);
    // A node of a place starts with a flag, and counts its scope from 0.
    for (uint64_t outer = place.ops.at(3); outer != 0 && chain.size() < longest_chain;) {
      const auto& operands = module_.node(outer).ops;
      add(operands.at(1), operands.at(2), operands.at(3) + 1, chain);
      outer = operands.at(4);
    }
    std::erase_if(chain, [](const Place& each) { return each.line == 0; });
    return place.ops[0] == 0 ? std::vector<Place>() : chain;
  }

 private:
  void add(uint64_t line, uint64_t column, uint64_t scope, std::vector<Place>& chain) {
    const auto [known, is_new] = scopes_.try_emplace(scope);
    if (is_new) {
      const Record* node = &module_.node(scope);
      const uint64_t file = node->ops.at(node->id == subprogram ? 4 : 2);
      for (size_t depth = 0;
           (node->id == lexical_block || node->id == lexical_block_file) && depth < longest_chain;
           ++depth) {
        node = &module_.node(node->ops.at(1));
      }
      known->second = {.file = files_.index_of(module_.text(module_.node(file).ops.at(1))),
                       .function = module_.text(node->ops.at(2))};
    }
    Place& own = *chain.insert(chain.begin(), known->second);
    own.line = static_cast<unsigned>(line);
    own.column = static_cast<unsigned>(column);
  }

  const Bitcode& module_;
  FileList& files_;
  std::map<uint64_t, Place> scopes_;
};

std::string contents_of(const Bytes& section) {
  const std::string_view stored = section.slice(20, section.at(8)).data;
  if (section.at<uint16_t>(6) == 0) {
    return std::string(stored);
  }
  mz_ulong size = std::min(section.at(12), largest_sources);
  std::string contents(size, '\0');
  if (mz_uncompress(reinterpret_cast<unsigned char*>(contents.data()), &size,
                    reinterpret_cast<const unsigned char*>(stored.data()),
                    stored.size()) != MZ_OK) {
    throw Damage("its embedded source cannot be unpacked");
  }
  return contents;
}

/// A PDB has its sources in a part of their own: a section of names, and one of their contents.
void embed_sources(const Bytes& part, FileList& files) {
  std::map<uint16_t, Bytes> sections;
  Bytes rest = part.from(8);
  for (unsigned index = 0; index < part.at<uint16_t>(6); ++index) {
    sections[rest.at<uint16_t>(6)] = rest.slice(0, rest.at(0)).from(8);
    rest = rest.from(rest.at(0));
  }
  const std::string all = contents_of(sections.at(0));
  Bytes contents{all, part.name};
  Bytes names = sections.at(1).from(10);
  for (uint16_t index = 0; index < sections.at(1).at<uint16_t>(4); ++index) {
    files.embed(names.text_at(16), contents.slice(12, contents.at(8) - 1).data);
    names = names.from(names.at(0));
    contents = contents.from(contents.at(0));
  }
}

}  // namespace

Trace trace_dxil(const Bytes& code, std::string_view debug) {
  const std::optional<Bytes> part = find_part(debug, "ILDB");
  if (!part) {
    throw Damage("it has no lines, as when it is made with -Zs and not -Zi");
  }
  const Bitcode module(*part);
  const std::vector<Step> shipped = steps_of(Bitcode(code));
  const std::vector<Step> placed = steps_of(module);
  if (!std::ranges::equal(shipped, placed, {}, &Step::code, &Step::code)) {
    throw Damage("it is of another build");
  }
  Trace trace;
  FileList files(trace);
  for (const uint64_t file : module.named("dx.source.contents")) {
    files.embed(module.text(module.node(file).ops.at(0)), module.text(module.node(file).ops.at(1)));
  }
  if (const std::optional<Bytes> sources = find_part(debug, "SRCI")) {
    embed_sources(*sources, files);
  }
  ChainMaker maker(module, files);
  for (size_t index = 0; index < placed.size(); ++index) {
    if (placed[index].place != nullptr) {
      trace.chains[shipped[index].number] = maker.chain_of(*placed[index].place);
    }
  }
  return trace;
}

}  // namespace shaderlens::direct3d
