// The steps from each format of bytecode to SPIR-V. They throw Damage, or std::runtime_error for
// what is sound but cannot be translated.
#pragma once

#include "compile/direct3d/container.hpp"
#include "compile/direct3d/protocol.hpp"

namespace shaderlens::direct3d {

// DXIL, and DXBC for Direct3D 12, go through dxil-spirv.

Description describe_dxil(std::string_view bytecode);
Trace disassemble_dxil(std::string_view bytecode);
Translation translate_as_vkd3d(std::string_view bytecode, const Description& description,
                               const Plan& plan);

// DXBC and Direct3D 9 bytecode go through dxbc-spirv.

Description describe_tokens(std::string_view bytecode);
Trace disassemble_tokens(std::string_view bytecode);
Translation translate_as_dxvk(std::string_view bytecode, const Description& description,
                              const Plan& plan);

/// The places that Direct3D 9 bytecode has in a comment; none if it has no such comment.
Trace trace_comment(std::string_view bytecode);

/// SHEX or SHDR.
std::optional<Bytes> token_part(std::string_view bytecode);

/// The index of the binding that starts at that register; their number if there is none.
unsigned find_binding(const std::vector<Binding>& bindings, char kind, unsigned space,
                      unsigned first);

/// Sets the origins from the marks that were made while the module was written. Those count words
/// from the first function if `is_from_code`.
void take_origins(Translation& translation, bool is_from_code);

/// A trace in which each marked position of `text` is the place of its origin.
Trace take_listing(std::string text);

/// Keeps the libraries' complaints for the message of a failure.
void log_complaint(const char* message);

[[noreturn]] void fail(const std::string& step);

}  // namespace shaderlens::direct3d
