// How the enumerations are spelled on the command line and in JSON.
#pragma once

#include <optional>
#include <string_view>

#include "shaderlens/result.hpp"

namespace shaderlens {

std::string_view name_of(Severity severity);
std::string_view name_of(Cause cause);
std::string_view name_of(Role role);
std::string_view name_of(EdgeKind kind);
std::string_view name_of(Scope scope);
std::string_view name_of(DependencyKind kind);
std::string_view name_of(Language language);
std::string_view name_of(Compiler compiler);
std::string_view name_of(Route route);
std::string_view name_of(Stage stage);
std::string_view name_of(Tracing tracing);
std::string_view name_of(TripBasis basis);
std::string_view name_of(RunBasis basis);
std::string_view name_of(LineFate fate);
std::string_view name_of(SubpassInputs inputs);
std::string_view name_of(Verdict verdict);
std::string_view name_of(OutputCheck check);
std::string_view name_of(EstimateBasis basis);
std::string_view name_of(TimeVerdict verdict);
std::string_view name_of(MemorySpace space);
std::string_view name_of(AccessKind kind);

/// Each gives nothing for a name that it does not know.
std::optional<Role> role_named(std::string_view name);
std::optional<EdgeKind> edge_kind_named(std::string_view name);
std::optional<Language> language_named(std::string_view name);
std::optional<Compiler> compiler_named(std::string_view name);
std::optional<Route> route_named(std::string_view name);

/// Takes the names, file extensions and profile prefixes of HLSL and GLSL: `pixel`, `frag`, `ps`.
std::optional<Stage> stage_named(std::string_view name);

}  // namespace shaderlens
