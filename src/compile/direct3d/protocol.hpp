// What the library asks of the translator of Direct3D bytecode, and what it gets back. The
// translator is built from translator/, with this header.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace shaderlens::direct3d {

enum class Format : uint8_t { Dxil, Dxbc, Direct3d9 };

enum class Scalar : uint8_t { Float, Signed, Unsigned };

/// A variable in a buffer.
struct Member {
  std::string name;
  /// From the start of the structure around it.
  unsigned offset = 0;
  /// Both are 0 unless it is an array.
  unsigned count = 0;
  unsigned stride = 0;
  /// If there are any it is a structure, and the rest does not apply.
  std::vector<Member> members;
  Scalar scalar = Scalar::Float;
  unsigned bits = 32;
  /// As HLSL counts them; a vector is one row.
  unsigned rows = 1;
  unsigned columns = 1;
  bool is_row_major = true;
  /// Between the rows or columns of a matrix.
  unsigned matrix_stride = 16;
};

enum class Shape : uint8_t { Other, TypedBuffer, RawBuffer, AccelerationStructure };

/// A resource that a shader declares, or an array of them.
struct Binding {
  /// b, t, u or s.
  char kind = 'b';
  unsigned space = 0;
  unsigned first = 0;
  /// 0 if it is unbounded.
  unsigned count = 1;
  Shape shape = Shape::Other;
  /// These two are empty where reflection was stripped. A structured buffer has one member, an
  /// array whose count is 0.
  std::string name;
  std::vector<Member> members;
};

struct Export {
  std::string name;
  /// As a library knows it.
  std::string mangled_name;
  /// As stage_named() takes it; `node` for a work graph's.
  std::string stage;
};

struct Description {
  Format format = Format::Dxil;
  /// Such as `ps_6_0`.
  std::string profile;
  std::vector<Export> exports;
  std::vector<Binding> bindings;
  /// The serialised global one that a library declares.
  std::string root_signature;
};

/// How a shader finds a binding.
struct Placement {
  enum class Kind : uint8_t {
    /// It is a Vulkan descriptor of its own.
    Direct,
    /// It is in a heap, `offset` descriptors after the place that the root constant `index` holds.
    Table,
    /// It starts at the root constant `index`.
    Constants,
    /// It is at the root address `index`.
    Address,
  };

  Kind kind = Kind::Direct;
  unsigned index = 0;
  unsigned offset = 0;
};

/// The sets of a translated module say what each variable stands for. The library gives the real
/// sets and bindings.
enum class Tag : uint8_t {
  /// Its binding is an index into the description's.
  Binding,
  /// The counter of that one.
  Counter,
  /// ResourceDescriptorHeap or SamplerDescriptorHeap.
  Heap,
  /// The root parameters of a work graph's node, whose push constants say how it was launched.
  Root,
};

struct Varying {
  std::string semantic;
  unsigned index = 0;
  unsigned location = 0;
  unsigned component = 0;
  bool is_per_primitive = false;
};

/// What a stage hands on to the next.
struct Outputs {
  std::vector<Varying> varyings;
  /// Of a hull shader.
  unsigned first_patch_location = 0;
};

struct Plan {
  /// Translate as vkd3d-proton does, and not as DXVK.
  bool is_direct3d12 = true;
  /// Empty except in a library.
  std::string mangled_name;
  /// One for each binding.
  std::vector<Placement> placements;
  /// The push constants are the addresses, and then the words.
  unsigned root_addresses = 0;
  unsigned root_words = 0;
  unsigned samples = 1;
  bool has_dual_source = false;

  /// The bytecode of the stage before it, if the user gave that, and what came of it.
  std::string previous_bytecode;
  Outputs previous_outputs;
  bool traces = true;
};

struct Order {
  std::string bytecode;
  /// The PDB beside it, if there is one.
  std::string debug_file;
  /// Without one, the reply is only the description.
  std::vector<Plan> plan;
};

struct Place {
  /// An index into the translation's files.
  unsigned file = 0;
  unsigned line = 0;
  unsigned column = 0;
  std::string function;
};

struct SourceFile {
  std::string name;
  /// Empty if it is not embedded.
  std::string text;
};

/// Where the bytecode's instructions came from.
struct Trace {
  /// By origin, outermost first. Origins without a place are left out.
  std::map<unsigned, std::vector<Place>> chains;
  std::vector<SourceFile> files;
  /// The one file is the disassembly.
  bool is_disassembly = false;
  /// Why debug information that is there could not be used.
  std::string problem;
};

struct Translation {
  std::vector<uint32_t> spirv;
  /// For each instruction of the module, the bytecode's that it was made of; 0 for none.
  std::vector<unsigned> origins;
  Trace trace;
  /// As in `[WaveSize]`: the least, the most, and the preferred or 0. Empty for none.
  std::vector<unsigned> wave_size;
  /// What Proton asks for, where the device has it, because the shader seems to count on it.
  unsigned guessed_wave_size = 0;
  /// What Proton gives the specialisation constants, by their ids.
  std::map<unsigned, unsigned> constants;
  /// For a work graph's node, the size of its input record.
  bool is_node = false;
  unsigned record_bytes = 0;
  Outputs outputs;
};

struct Reply {
  /// Empty unless it failed.
  std::string error;
  Description description;
  Translation translation;
};

}  // namespace shaderlens::direct3d
