// Settings and pipeline state as the fields of a project, a manifest or the explorer's JSON.
#pragma once

#include "base/fields.hpp"
#include "model/settings_json.hpp"
#include "shaderlens/settings.hpp"

namespace shaderlens {

/// Takes its fields from an object that may have others.
Settings read_settings(Fields& fields);

/// With the slashes of a Windows path turned.
std::string with_forward_slashes(std::string path);

/// The settings that would give this request.
Settings settings_of(const Request& request);

/// The reverse, for settings that resolve_settings() has passed.
void set_settings(Settings settings, Request& request);

/// With the defines and include folders among its flags moved to their own fields, and with its
/// include folders starting at `folder`. Throws Error if a flag or a number of trips is bad.
Settings resolve_settings(Settings settings, const std::string& folder);

/// `defines` without those whose names `overriding` has too.
std::vector<std::string> without_overridden(std::vector<std::string> defines,
                                            const std::vector<std::string>& overriding);

/// A table whose values are texts, numbers, truth values or lists of numbers.
std::vector<Setting> read_named_values(Fields& fields, const std::string& key);

}  // namespace shaderlens
