// FXC's debug information is CodeView, as in any PDB. A table gives the entry point's line at each
// offset in the code, and each inlined call has a little program that gives the callee's lines.
#include <algorithm>
#include <cctype>

#include "pdb.hpp"
#include "tracing.hpp"

namespace shaderlens::direct3d {
namespace {

// Streams.
constexpr size_t names_stream = 1;
constexpr size_t modules_stream = 3;
constexpr size_t ids_stream = 4;

// Symbols.
constexpr uint16_t procedure = 0x1110;
constexpr uint16_t inlined_call = 0x114d;

// Subsections.
constexpr uint32_t lines_section = 0xf2;
constexpr uint32_t files_section = 0xf4;
constexpr uint32_t callees_section = 0xf6;

/// The operations of an inlined call's program that bear on lines.
enum class Annotation : uint8_t {
  End = 0,
  Advance = 3,
  Length = 4,
  File = 5,
  Line = 6,
  /// After the statements, the same ranges come again as expressions.
  Kind = 8,
  AdvanceAndLine = 11,
  LengthAndAdvance = 12,
};

/// By the offset of each instruction, its origin.
std::map<uint64_t, unsigned> instructions_of(const Bytes& code) {
  constexpr uint32_t custom_data = 53;
  std::map<uint64_t, unsigned> origins;
  for (uint64_t at = 8; at < code.data.size();) {
    origins.emplace(at, origins.size() + 1);
    const uint32_t token = code.at(at);
    const uint64_t words = (token & 0x7ff) == custom_data ? code.at(at + 4) : token >> 24 & 0x7f;
    at += 4 * std::max<uint64_t>(words, 1);
  }
  return origins;
}

/// Numbers take 1, 2 or 4 bytes, the highest first.
uint32_t take_number(Bytes& program) {
  const auto first = program.at<uint8_t>(0);
  const unsigned long_form = first < 0xc0 ? 2 : 4;
  const unsigned size = first < 0x80 ? 1 : long_form;
  uint32_t number = first & (size == 1 ? 0x7f : 0x3f);
  for (unsigned index = 1; index < size; ++index) {
    number = number << 8 | program.at<uint8_t>(index);
  }
  program = program.from(size);
  return number;
}

uint32_t with_sign(uint32_t number) {
  return number % 2 == 0 ? number / 2 : -(number / 2);
}

class CodeViewReader {
 public:
  CodeViewReader(const Bytes& code, std::string_view pdb)
      : streams_(read_streams(pdb)),
        origins_(instructions_of(code)),
        code_bytes_(code.data.size()) {}

  Trace run() {
    read_names();
    constexpr unsigned first_module = 64;
    const Bytes header = stream(modules_stream).from(first_module);
    const Bytes module = stream(header.at<uint16_t>(34));
    const Bytes sections = module.slice(uint64_t{header.at(36)} + header.at(40), header.at(44));
    std::vector<std::pair<uint32_t, Bytes>> all;
    for (uint64_t at = 0; at < sections.data.size(); at += (sections.at(at + 4) + 11ULL) / 4 * 4) {
      all.emplace_back(sections.at(at), sections.slice(at + 8, sections.at(at + 4)));
      file_table_ = all.back().first == files_section ? all.back().second : file_table_;
    }
    for (const auto& [kind, section] : all) {
      if (kind == lines_section) {
        read_lines(section);
      } else if (kind == callees_section) {
        read_callees(section);
      }
    }
    read_symbols(module.slice(0, header.at(36)).from(4));
    return std::move(trace_);
  }

 private:
  [[nodiscard]] Bytes stream(size_t index) const { return {streams_.at(index), "it"}; }

  /// Some streams have names, in a hash table; and functions have theirs in a stream of records.
  void read_names() {
    const Bytes table = stream(names_stream).from(28);
    const Bytes texts = table.slice(4, table.at(0));
    Bytes rest = table.from(4 + texts.data.size());
    const uint32_t count = rest.at(0);
    rest = rest.from(12 + (4ULL * rest.at(8)));
    rest = rest.from(4 + (4ULL * rest.at(0)));
    for (uint64_t index = 0; index < count; ++index) {
      named_[texts.text_at(rest.at(8 * index))] = rest.at((8 * index) + 4);
    }
    const Bytes ids = stream(ids_stream);
    uint32_t id = ids.at(8);
    for (uint64_t at = ids.at(4); at < ids.data.size(); at += 2 + ids.at<uint16_t>(at)) {
      callees_[id++].function = ids.at<uint16_t>(at) > 10 ? ids.text_at(at + 12) : "";
    }
  }

  unsigned file_at(uint32_t entry) {
    const auto [known, is_new] = file_indices_.try_emplace(entry);
    if (is_new) {
      const std::string name = stream(named_.at("/names")).text_at(12ULL + file_table_.at(entry));
      std::string key = "/src/files/" + name;
      std::ranges::transform(key, key.begin(),
                             [](unsigned char each) { return std::tolower(each); });
      if (named_.contains(key)) {
        files_.embed(name, stream(named_[key]).data);
      }
      known->second = files_.index_of(name);
    }
    return known->second;
  }

  void add(uint64_t begin, uint64_t end, const Place& place) {
    for (auto at = origins_.lower_bound(begin); at != origins_.end() && at->first < end; ++at) {
      trace_.chains[at->second].push_back(place);
    }
  }

  void read_lines(const Bytes& section) {
    const uint64_t start = section.at(0);
    std::map<uint64_t, Place> places;
    for (Bytes block = section.from(12); !block.data.empty();
         block = block.from(std::max(block.at(8), 12U))) {
      for (uint64_t index = 0; index < block.at(4); ++index) {
        const uint64_t offset = start + block.at(12 + (8 * index));
        if (!origins_.contains(offset) && offset != code_bytes_) {
          throw Damage("it is of another build");
        }
        places[offset] = {file_at(block.at(0)), block.at(16 + (8 * index)) & 0xffffff};
      }
    }
    for (auto at = places.begin(); at != places.end(); ++at) {
      add(at->first, std::next(at) == places.end() ? start + section.at(8) : std::next(at)->first,
          at->second);
    }
  }

  void read_callees(const Bytes& section) {
    for (uint64_t at = 4; at < section.data.size(); at += 12) {
      Place& callee = callees_[section.at(at)];
      callee.file = file_at(section.at(at + 4));
      callee.line = section.at(at + 8);
    }
  }

  /// A call comes before the calls within it.
  void read_symbols(Bytes rest) {
    uint32_t start = 0;
    for (; !rest.data.empty(); rest = rest.from(2 + rest.at<uint16_t>(0))) {
      const Bytes symbol = rest.slice(0, 2 + rest.at<uint16_t>(0));
      if (symbol.at<uint16_t>(2) == inlined_call) {
        run_program(symbol.from(16), start, callees_.at(symbol.at(12)));
      } else if (symbol.at<uint16_t>(2) == procedure) {
        start = symbol.at(32);
        const auto end = origins_.lower_bound(uint64_t{start} + symbol.at(16));
        for (auto at = origins_.lower_bound(start); at != end; ++at) {
          for (Place& place : trace_.chains[at->second]) {
            place.function = symbol.text_at(39);
          }
        }
      }
    }
  }

  void run_program(Bytes program, uint64_t offset, Place place) {
    // The range that starts at `offset`, while its end is not known.
    std::optional<Place> open;
    const auto close = [&](uint32_t length) {
      if (open) {
        add(offset, offset + length, *open);
      }
      open.reset();
    };
    const auto advance = [&](uint32_t distance) {
      close(distance);
      offset += distance;
      open = place;
    };
    while (!program.data.empty()) {
      const auto annotation = static_cast<Annotation>(take_number(program));
      if (annotation == Annotation::End || annotation == Annotation::Kind) {
        return;
      }
      const uint32_t number = take_number(program);
      if (annotation == Annotation::File) {
        place.file = file_at(number);
      } else if (annotation == Annotation::Line) {
        place.line += with_sign(number);
      } else if (annotation == Annotation::Advance) {
        advance(number);
      } else if (annotation == Annotation::AdvanceAndLine) {
        place.line += with_sign(number >> 4);
        advance(number & 0xf);
      } else if (annotation == Annotation::Length) {
        close(number);
        offset += number;
      } else if (annotation == Annotation::LengthAndAdvance) {
        advance(take_number(program));
        close(number);
      }
    }
  }

  std::vector<std::string> streams_;
  std::map<uint64_t, unsigned> origins_;
  size_t code_bytes_;
  std::map<std::string, uint32_t> named_;
  /// By id, where each function starts.
  std::map<uint32_t, Place> callees_;
  Bytes file_table_{{}, "it"};
  std::map<uint32_t, unsigned> file_indices_;
  Trace trace_;
  FileList files_{trace_};
};

}  // namespace

Trace trace_dxbc(const Bytes& code, std::string_view pdb) {
  return CodeViewReader(code, pdb).run();
}

Trace trace_direct3d9(const Bytes& comment, const std::map<uint64_t, unsigned>& origins) {
  Trace trace;
  for (uint64_t index = 0; index < comment.at(12); ++index) {
    trace.files.push_back({comment.text_at(comment.at(comment.at(16) + (4 * index)))});
  }
  for (uint64_t index = 0; index < comment.at(20); ++index) {
    const Bytes entry = comment.from(comment.at(24) + (8 * index));
    if (entry.at<uint16_t>(2) < trace.files.size()) {
      trace.chains[origins.at(entry.at(4))] = {{entry.at<uint16_t>(2), entry.at<uint16_t>(0)}};
    }
  }
  return trace;
}

}  // namespace shaderlens::direct3d
