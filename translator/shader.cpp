#include "shader.hpp"

#include <algorithm>

#include "origin.hpp"

namespace shaderlens {

unsigned origin = 0;
std::vector<Mark> marks;

}  // namespace shaderlens

namespace shaderlens::direct3d {
namespace {

/// The later ones only say that the first has ended the work.
std::string first_complaint;

}  // namespace

std::optional<Bytes> token_part(std::string_view bytecode) {
  const std::optional<Bytes> part = find_part(bytecode, "SHEX");
  return part ? part : find_part(bytecode, "SHDR");
}

unsigned find_binding(const std::vector<Binding>& bindings, char kind, unsigned space,
                      unsigned first) {
  const auto found = std::ranges::find_if(bindings, [&](const Binding& each) {
    return each.kind == kind && each.space == space && each.first == first;
  });
  return static_cast<unsigned>(found - bindings.begin());
}

void take_origins(Translation& translation, bool is_from_code) {
  constexpr size_t header_words = 5;
  constexpr uint32_t function_opcode = 54;
  const std::vector<uint32_t>& words = translation.spirv;
  std::optional<size_t> start;
  auto next = marks.begin();
  unsigned own = 0;
  for (size_t at = header_words; at < words.size(); at += std::max(words[at] >> 16, 1U)) {
    if (!start && (words[at] & 0xffff) == function_opcode) {
      start = is_from_code ? at : 0;
    }
    for (; start && next != marks.end() && *start + next->position <= at; ++next) {
      own = next->origin;
    }
    translation.origins.push_back(own);
  }
  marks.clear();
}

Trace take_listing(std::string text) {
  Trace trace{.is_disassembly = true};
  unsigned line = 1;
  size_t counted = 0;
  for (const Mark& each : std::exchange(marks, {})) {
    line += static_cast<unsigned>(
        std::ranges::count(std::string_view(text).substr(counted, each.position - counted), '\n'));
    counted = each.position;
    trace.chains[each.origin] = {{.line = line}};
  }
  trace.files.push_back({.text = std::move(text)});
  return trace;
}

void log_complaint(const char* message) {
  if (first_complaint.empty()) {
    first_complaint = message;
    first_complaint.erase(first_complaint.find_last_not_of(".\n") + 1);
  }
}

void fail(const std::string& step) {
  throw std::runtime_error(step + (first_complaint.empty() ? "" : ": " + first_complaint));
}

}  // namespace shaderlens::direct3d
