#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/files.hpp"
#include "features/batch/items.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens {
namespace {

constexpr std::array<std::string_view, 4> status_names = {"ok", "failed", "unsupported", "skipped"};

/// The one of `values` that has the name in `field`.
template <typename Value>
Value read_named(const Json& field, std::initializer_list<Value> values) {
  for (const Value value : values) {
    if (field == name_of(value)) {
      return value;
    }
  }
  throw Json::other_error::create(0, "unknown value " + compact_json(field), nullptr);
}

/// Calls `visit` with the name and member of each plain field.
template <typename Summary, typename Visit>
void each_figure(Summary& shader, Visit visit) {
  visit("name", shader.name);
  visit("stage", shader.stage);
  visit("file", shader.file);
  visit("entry", shader.entry);
  visit("code_hash", shader.code_hash);
  visit("wave_size", shader.wave_size);
  visit("instructions", shader.instructions);
  visit("code_bytes", shader.code_bytes);
  visit("registers", shader.registers);
  visit("peak_live", shader.peak_live);
  visit("spills", shader.spills);
  visit("scratch", shader.scratch);
  visit("waves", shader.waves);
  visit("max_waves", shader.max_waves);
  visit("limiter", shader.limiter);
  visit("cost", shader.cost);
  visit("cost_per_64_invocations", shader.cost_per_64_invocations);
  visit("bound", shader.bound);
  visit("loops", shader.loops);
}

Json summary_json(const ShaderSummary& shader) {
  Json object;
  each_figure(shader, [&](const char* name, const auto& member) { object[name] = member; });
  for (const LineSummary& line : shader.lines) {
    object["lines"].push_back({{"file", line.file},
                               {"line", line.line},
                               {"cost", line.cost},
                               {"registers", line.registers},
                               {"text", line.text}});
  }
  return object;
}

ShaderSummary summary_from_json(const Json& object) {
  ShaderSummary shader;
  each_figure(shader, [&](const char* name, auto& member) { object.at(name).get_to(member); });
  for (const Json& line : object.value("lines", Json::array())) {
    shader.lines.push_back(
        {line.at("file"), line.at("line"), line.at("text"), line.at("cost"), line.at("registers")});
  }
  return shader;
}

Diagnostic diagnostic_from_json(const Json& object) {
  Diagnostic diagnostic{
      read_named(object.at("severity"), {Severity::Error, Severity::Warning, Severity::Note}),
      object.at("message"), object.at("file"), object.at("line"), object.at("column")};
  if (object.contains("cause")) {
    diagnostic.cause = read_named(object.at("cause"),
                                  {Cause::Unsupported, Cause::NoEntryPoint, Cause::ChangedOnDisk});
  }
  return diagnostic;
}

constexpr std::array<std::string_view, 3> source_kinds = {"file", "folder", "manifest"};

BatchScope scope_from_json(const Json& object) {
  BatchScope scope{.excluded = object.at("excluded"),
                   .targets = object.at("targets"),
                   .entry = object.at("entry")};
  for (const Json& source : object.at("sources")) {
    const auto* kind = std::ranges::find(source_kinds, source.at("kind").get<std::string>());
    if (kind == source_kinds.end()) {
      throw Json::other_error::create(0, "a source is of no known kind", nullptr);
    }
    scope.sources.push_back({source.at("path"),
                             static_cast<BatchSource::Kind>(kind - source_kinds.begin()),
                             source.at("begin"), source.at("end"), source.at("targets")});
  }
  if (scope.sources.empty()) {
    throw Json::other_error::create(0, "its scope has no source", nullptr);
  }
  for (const Json& budget : object.at("budgets")) {
    scope.budgets.push_back({budget.at("match"), budget.at("target"), budget.at("stage"),
                             budget.at("limits"), budget.at("file"), budget.at("line")});
  }
  return scope;
}

bool has_same_budgets(const BatchScope& one, const BatchScope& other) {
  const auto terms = [](const Budget& budget) {
    return std::tie(budget.match, budget.target, budget.stage, budget.limits);
  };
  return std::ranges::equal(one.budgets, other.budgets, {}, terms, terms);
}

void check_same_compilers(const std::vector<BatchItem>& items) {
  std::map<std::string, const BatchItem*> first_by_target;
  std::map<std::string, std::string> frontends;
  for (const BatchItem& item : items) {
    if (item.status != ItemStatus::Ok) {
      continue;
    }
    const BatchItem& first = *first_by_target.try_emplace(item.target, &item).first->second;
    // One compiler, such as DXC, in two versions.
    const std::string& frontend =
        item.frontend.find(',') != std::string::npos
            ? item.frontend
            : frontends.try_emplace(item.frontend.substr(0, item.frontend.find(' ')), item.frontend)
                  .first->second;
    if (first.backend != item.backend || first.costs != item.costs || frontend != item.frontend) {
      throw Error(Status::WrongUsage,
                  fmt::format("the shards were not made with the same compilers and cost tables: "
                              "{}, {}, costs {}; and {}, {}, costs {}",
                              frontend, first.backend, first.costs, item.frontend, item.backend,
                              item.costs));
    }
  }
}

}  // namespace

std::string_view name_of(ItemStatus status) {
  return status_names.at(static_cast<size_t>(status));
}

Json batch::item_json(const BatchItem& item) {
  Json object = {{"file", item.files.front()},
                 {"status", name_of(item.status)},
                 {"target", item.target},
                 {"name", item.label},
                 {"files", item.files},
                 {"entry", item.entry},
                 {"permutation", item.permutation},
                 {"order", item.order},
                 {"message", item.message()},
                 {"diagnostics", array_of(item.diagnostics, diagnostic_json)},
                 {"compilers",
                  {{"frontend", item.frontend}, {"backend", item.backend}, {"costs", item.costs}}},
                 {"shaders", array_of(item.shaders, summary_json)}};
  if (item.time) {
    object["time"] = *item.time;
  }
  if (item.origin) {
    object["origin"] = {{"manifest", item.origin->manifest},
                        {"has_named_target", item.origin->has_named_target}};
  }
  return object;
}

Json batch::scope_json(const BatchScope& scope) {
  const auto source_json = [](const BatchSource& source) {
    return Json{{"path", source.path},
                {"kind", source_kinds.at(static_cast<size_t>(source.kind))},
                {"begin", source.begin},
                {"end", source.end},
                {"targets", source.targets}};
  };
  const auto budget_json = [](const Budget& budget) {
    return Json{{"match", budget.match},   {"target", budget.target}, {"stage", budget.stage},
                {"limits", budget.limits}, {"file", budget.file},     {"line", budget.line}};
  };
  return {{"sources", array_of(scope.sources, source_json)},
          {"excluded", scope.excluded},
          {"targets", scope.targets},
          {"entry", scope.entry},
          {"budgets", array_of(scope.budgets, budget_json)}};
}

BatchItem batch::item_from_json(const Json& object) {
  using enum ItemStatus;
  const Json& compilers = object.at("compilers");
  BatchItem item{.files = object.at("files"),
                 .label = object.at("name"),
                 .entry = object.at("entry"),
                 .permutation = object.at("permutation"),
                 .target = object.at("target"),
                 .order = object.value("order", size_t{0}),
                 .status = read_named(object.at("status"), {Ok, Failed, Unsupported, Skipped}),
                 .frontend = compilers.at("frontend"),
                 .backend = compilers.at("backend"),
                 .costs = compilers.at("costs")};
  if (object.contains("time")) {
    item.time = object.at("time").get<double>();
  }
  if (object.contains("origin")) {
    const Json& origin = object.at("origin");
    item.origin = ItemOrigin{origin.at("manifest"), origin.at("has_named_target")};
  }
  if (item.files.empty()) {
    throw Json::other_error::create(0, "an item has no file", nullptr);
  }
  for (const Json& diagnostic : object.value("diagnostics", Json::array())) {
    item.diagnostics.push_back(diagnostic_from_json(diagnostic));
  }
  std::ranges::transform(object.at("shaders"), std::back_inserter(item.shaders), summary_from_json);
  return item;
}

batch::SavedBatch batch::read_batch(const std::string& path) {
  const std::string text = decode_text(read_file(path, limits::result_bytes));
  SavedBatch saved;
  try {
    // Each item is converted as it is parsed, since its JSON takes many times its size.
    const Json root =
        Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& value) {
          constexpr int deepest = 16;
          if (depth > deepest) {
            throw Json::other_error::create(0, "it is nested too deeply", nullptr);
          }
          if (depth == 1 && event == Json::parse_event_t::value && saved.items.empty() &&
              value.is_number() && value > 1) {
            throw Error(Status::InputFailed,
                        "this is from a later shaderlens, whose format this one cannot read", path);
          }
          const bool is_item = depth == 2 && event == Json::parse_event_t::object_end;
          if (is_item) {
            saved.items.push_back(item_from_json(value));
          }
          return !is_item;
        });
    root.at("items");
    if (root.at("schema") != 1) {
      throw Json::other_error::create(0, "its schema is not 1", nullptr);
    }
    if (root.contains("scope")) {
      saved.scope = scope_from_json(root.at("scope"));
    }
    if (root.contains("shard")) {
      saved.shard = {root.at("shard").at("index"), root.at("shard").at("count")};
    }
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw Error(Status::InputFailed,
                fmt::format("this is not the whole JSON of a batch or baseline: {}",
                            reason.substr(reason.find(']') + 2)),
                path);
  }
  return saved;
}

BatchResults read_batch_results(const std::vector<std::string>& paths) {
  std::vector<BatchItem> items;
  std::optional<BatchScope> scope;
  std::set<unsigned> seen;
  unsigned count = 0;
  for (const std::string& path : paths) {
    batch::SavedBatch saved = batch::read_batch(path);
    const auto [index, own_count] = saved.shard;
    if (count != 0 && own_count != count) {
      throw Error(
          Status::WrongUsage,
          fmt::format("this is one of {} shards, and the others are of {}", own_count, count),
          path);
    }
    count = own_count;
    if (!seen.insert(index).second) {
      throw Error(Status::WrongUsage, fmt::format("shard {}/{} is given twice", index, count),
                  path);
    }
    if (scope && saved.scope && !has_same_budgets(*scope, *saved.scope)) {
      throw Error(Status::WrongUsage, "this shard has other budgets than those before it", path);
    }
    scope = scope ? scope : saved.scope;
    std::ranges::move(saved.items, std::back_inserter(items));
  }
  for (unsigned index = 1; index <= count; ++index) {
    if (!seen.contains(index)) {
      throw Error(Status::WrongUsage, fmt::format("shard {}/{} is missing", index, count));
    }
  }
  std::ranges::stable_sort(items, {}, &BatchItem::order);
  for (size_t index = 0; index < items.size(); ++index) {
    if (items[index].order > (index == 0 ? 0 : items[index - 1].order + 1)) {
      throw Error(Status::WrongUsage, "the shards are not of one batch: they saw different files");
    }
  }
  check_same_compilers(items);
  return {scope ? *scope : batch::scope_around(items), std::move(items)};
}

std::vector<BatchItem> merge_batches(const std::vector<std::string>& paths) {
  return read_batch_results(paths).items;
}

}  // namespace shaderlens
