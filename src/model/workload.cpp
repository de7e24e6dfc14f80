#include "model/workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/text.hpp"
#include "model/settings.hpp"

namespace shaderlens {
namespace {

/// Empty unless the text is whole numbers from 1 on, with one of the `separators` between them.
std::vector<unsigned> read_sizes(const std::string& text, std::string_view separators) {
  std::vector<unsigned> sizes;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [next, error] = std::from_chars(at, end, sizes.emplace_back());
    at = next;
    if (error != std::errc() || sizes.back() == 0) {
      return {};
    }
    if (at == end || separators.find(*at) == std::string_view::npos) {
      return at == end ? sizes : std::vector<unsigned>();
    }
  }
}

}  // namespace

std::array<unsigned, 3> read_dispatch(const std::string& text) {
  std::vector<unsigned> sizes = read_sizes(text, ",x");
  if (sizes.empty() || sizes.size() > 3) {
    throw Error(Status::WrongUsage,
                "a dispatch is X,Y,Z in whole numbers of workgroups from 1 on, not `" + text + "`");
  }
  sizes.resize(3, 1);
  return {sizes[0], sizes[1], sizes[2]};
}

std::array<unsigned, 2> read_resolution(const std::string& text) {
  static const std::map<std::string, std::array<unsigned, 2>> named = {{"720p", {1280, 720}},
                                                                       {"1080p", {1920, 1080}},
                                                                       {"1440p", {2560, 1440}},
                                                                       {"2160p", {3840, 2160}},
                                                                       {"4k", {3840, 2160}}};
  if (const auto found = named.find(lower_case(text)); found != named.end()) {
    return found->second;
  }
  const std::vector<unsigned> sizes = read_sizes(text, ",xX");
  if (sizes.size() != 2) {
    throw Error(Status::WrongUsage,
                "a resolution is WIDTHxHEIGHT, such as 1920x1080, not `" + text + "`");
  }
  return {sizes[0], sizes[1]};
}

Workload read_workload(Fields& owner) {
  Workload workload;
  std::optional<Fields> fields = owner.table("workload");
  if (!fields) {
    return workload;
  }
  const auto read_sizes = [&](const std::string& key, auto read, auto& sizes) {
    // A text or a number iterates as itself.
    std::vector<std::string> parts;
    std::ranges::transform(fields->raw(key), std::back_inserter(parts), scalar_text);
    try {
      if (fields->has(key)) {
        sizes = read(fmt::to_string(fmt::join(parts, ",")));
      }
    } catch (const Error& error) {
      fields->refuse(key, error.what());
    }
  };
  read_sizes("dispatch", read_dispatch, workload.dispatch);
  read_sizes("resolution", read_resolution, workload.resolution);
  workload.vertices = fields->whole("vertices");
  workload.elements = fields->whole("elements");
  workload.seed = fields->whole("seed");
  workload.values = read_named_values(*fields, "values");
  workload.files = read_named_values(*fields, "files");
  workload.textures = read_named_values(*fields, "textures");
  workload.replay = fields->text("replay");
  fields->finish();
  return workload;
}

void check_sizes(const Workload& workload) {
  const auto has_zero = [](const auto& sizes) {
    return sizes && std::ranges::count(*sizes, 0U) != 0;
  };
  for (const auto& [name, is_zero] : {std::pair("dispatch", has_zero(workload.dispatch)),
                                      {"resolution", has_zero(workload.resolution)},
                                      {"vertices", workload.vertices == 0U},
                                      {"elements", workload.elements == 0U}}) {
    if (is_zero) {
      throw Error(Status::WrongUsage,
                  fmt::format("`{}` has a 0, but the sizes of a workload start at 1", name));
    }
  }
  if (workload.replay && (workload.resolution || workload.vertices || workload.elements)) {
    throw Error(Status::WrongUsage,
                "a replayed event has its own resolution, vertices and elements; to give others, "
                "take `replay` out of the workload");
  }
}

}  // namespace shaderlens
