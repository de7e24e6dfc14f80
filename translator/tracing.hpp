// From the bytecode's instructions to their source.
#pragma once

#include "compile/direct3d/container.hpp"
#include "compile/direct3d/protocol.hpp"

namespace shaderlens::direct3d {

// These throw Damage if the debug information is damaged, or is of other code.

/// `debug` is a container with an ILDB part.
Trace trace_dxil(const Bytes& code, std::string_view debug);

/// `code` is the SHEX or SHDR part.
Trace trace_dxbc(const Bytes& code, std::string_view pdb);

/// `comment` follows the letters DBUG, and `origins` are by the offsets of the instructions.
Trace trace_direct3d9(const Bytes& comment, const std::map<uint64_t, unsigned>& origins);

/// Gives each file its index in the trace.
class FileList {
 public:
  explicit FileList(Trace& trace) : files_(trace.files) {}

  unsigned index_of(const std::string& name) {
    const auto [entry, is_new] = indices_.try_emplace(name, files_.size());
    if (is_new) {
      files_.push_back({name});
    }
    return entry->second;
  }

  void embed(const std::string& name, std::string_view text) {
    const unsigned index = index_of(name);
    files_[index].text = text;
  }

 private:
  std::vector<SourceFile>& files_;
  std::map<std::string, unsigned> indices_;
};

}  // namespace shaderlens::direct3d
