// What the pages of ui/ draw, and the pages themselves.
#pragma once

#include "model/result_json.hpp"

namespace shaderlens {

/// As to_page_json().
Json page_json(const Report& report);

/// A built page, cut where its data goes.
struct PageFrame {
  std::string before;
  std::string after;
};

/// `name` is explorer or batch. In a checkout, the first call builds them. Throws Error on failure.
PageFrame read_page(const std::string& name);

/// JSON that can stand within a script element, whatever its texts hold.
std::string safe_in_script(std::string_view json);

}  // namespace shaderlens
