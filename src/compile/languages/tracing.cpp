#include "compile/languages/tracing.hpp"

#include <fmt/format.h>

#include <future>

#include "base/cancellation.hpp"
#include "compile/languages/language.hpp"
#include "compile/spirv/transfer.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

Compiled compile(const Source& source, DebugLevel level) {
  return language_of(source).compile(source, level);
}

/// SPIR-V that names no source is its own source.
void place_in_own_text(const Source& source, Traced& traced) {
  const spirv::Module& module = traced.compiled.module;
  if (!source.text.empty()) {
    spirv::place_in_text(module, source.text, source.path, traced.places);
    return;
  }
  spirv::place_in_text(module, spirv::disassemble(module), source.path + disassembly_suffix,
                       traced.places);
  traced.compiled.diagnostics.push_back(
      {Severity::Note,
       "this has no debug information, so lines are those of its disassembly (--show spirv)",
       source.path});
}

/// If the expanded text does not compile, the text as written gives most lines still.
Compiled compile_debug_twin(const Source& source) {
  const auto for_debugging = description_of(source.compiler).for_debugging;
  try {
    if (const std::optional<Source> expanded =
            for_debugging == nullptr ? std::nullopt : for_debugging(source)) {
      return compile(*expanded, DebugLevel::Full);
    }
  } catch (const Error& error) {
    if (error.status() != Status::InputFailed) {
      throw;
    }
  }
  return compile(source, DebugLevel::Full);
}

/// How many instructions still lack a counterpart; nothing if the debug build failed.
std::optional<size_t> transfer_from(std::future<Compiled> debug_build, Traced& traced) {
  try {
    return spirv::transfer_places(debug_build.get().module, traced.compiled.module, traced.places);
  } catch (const Error&) {
    // The plain build worked, so this is the compiler's fault, and costs only the places.
    return std::nullopt;
  }
}

void trace_through_debug_builds(const Source& source, std::future<Compiled> full_build,
                                Traced& traced) {
  const std::optional<size_t> after_full = transfer_from(std::move(full_build), traced);
  if (after_full == 0U) {
    return;
  }
  const std::optional<size_t> after_lines = transfer_from(
      std::async(std::launch::deferred, compile, std::cref(source), DebugLevel::Lines), traced);
  const std::string_view compiler = name_of(source.compiler);
  std::string message;
  if (after_full) {
    message = fmt::format(
        "debug information changes what {} makes of this; the code shown is that "
        "of the build without it, in which {} SPIR-V instructions lack a line or "
        "its callers",
        compiler, *after_full);
  } else {
    message = fmt::format("{} fails on this with full debug information, so {}", compiler,
                          after_lines ? "lines have no callers" : "there are no source lines");
  }
  traced.tracing = after_full || after_lines ? Tracing::Partial : Tracing::Off;
  traced.compiled.diagnostics.push_back({Severity::Note, message, source.path});
}

Traced trace_with_its_compiler(const Source& source, bool trace) {
  const bool is_spirv = language_of(source).compilers.empty();
  const CompilerDescription& compiler = description_of(source.compiler);
  const bool is_literal = compiler.is_literal != nullptr && compiler.is_literal(source);
  const bool needs_twin = trace && !is_spirv && !is_literal;
  std::future<Compiled> full_build;
  if (needs_twin) {
    full_build = start_task(source.launch, [&] { return compile_debug_twin(source); });
  }
  Traced traced{
      .compiled = compile(source, trace && !needs_twin ? DebugLevel::Full : DebugLevel::None),
      .compiler = is_spirv ? "none (SPIR-V input)" : compiler.version()};
  if (!trace) {
    return traced;
  }
  traced.tracing = Tracing::Full;
  traced.places = spirv::read_debug_info(traced.compiled.module);
  if (needs_twin) {
    trace_through_debug_builds(source, std::move(full_build), traced);
  } else if (is_spirv && !traced.places.has_places()) {
    place_in_own_text(source, traced);
  }
  return traced;
}

/// Nothing if the language has no other compiler, or that one fails too.
std::optional<Traced> trace_with_substitute(const Source& source, bool trace,
                                            const CompilerFault& fault) {
  const std::optional<Compiler> compiler = language_of(source).substitute;
  if (!compiler || source.compiler != Compiler::Slang || source.options.compiler) {
    return std::nullopt;
  }
  try {
    Source retry = source;
    retry.compiler = *compiler;
    Traced traced = trace_with_its_compiler(retry, trace);
    traced.compiled.diagnostics.push_back(
        {Severity::Note,
         fmt::format("{} compiled this, since {} could not: {}", description_of(*compiler).title,
                     description_of(source.compiler).title, fault.what()),
         source.path});
    return traced;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Traced compile_and_trace(const Source& source, bool trace) {
  try {
    return trace_with_its_compiler(source, trace);
  } catch (const CompilerFault& fault) {
    std::optional<Traced> traced = trace_with_substitute(source, trace, fault);
    if (!traced) {
      throw;
    }
    return *std::move(traced);
  }
}

}  // namespace shaderlens
