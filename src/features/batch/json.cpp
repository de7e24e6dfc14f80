#include "features/batch/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/files.hpp"
#include "features/batch/items.hpp"
#include "model/estimate_json.hpp"
#include "model/plain_json.hpp"
#include "model/settings_json.hpp"

namespace shaderlens {

SHADERLENS_JSON_FIELDS(LineSummary, file, line, microseconds, cost, registers, text)
SHADERLENS_JSON_FIELDS(LoopSummary, file, line, depth, trips, basis)
SHADERLENS_JSON_FIELDS(SourceHash, file, hash)
SHADERLENS_JSON_FIELDS(TripUse, file, line, is_used)
SHADERLENS_JSON_FIELDS(ItemOrigin, manifest, has_named_target)
SHADERLENS_JSON_FIELDS(BatchSource, path, kind, begin, end, targets)
SHADERLENS_JSON_FIELDS(Budget, match, target, stage, limits, file, line, gpu)
SHADERLENS_JSON_FIELDS(BatchScope, sources, excluded, targets, entry, budgets)

namespace {

struct ItemCompilers {
  const BatchItem& item;
};

/// Calls `visit` with the name and member of each field that is always there.
template <typename Visit>
void each_figure(Visit visit) {
  visit("name", &ShaderSummary::name);
  visit("stage", &ShaderSummary::stage);
  visit("file", &ShaderSummary::file);
  visit("entry", &ShaderSummary::entry);
  visit("code_hash", &ShaderSummary::code_hash);
  visit("wave_size", &ShaderSummary::wave_size);
  visit("instructions", &ShaderSummary::instructions);
  visit("code_bytes", &ShaderSummary::code_bytes);
  visit("registers", &ShaderSummary::registers);
  visit("peak_live", &ShaderSummary::peak_live);
  visit("spills", &ShaderSummary::spills);
  visit("scratch", &ShaderSummary::scratch);
  visit("waves", &ShaderSummary::waves);
  visit("max_waves", &ShaderSummary::max_waves);
  visit("limiter", &ShaderSummary::limiter);
  visit("cost", &ShaderSummary::cost);
  visit("cost_per_64_invocations", &ShaderSummary::cost_per_64_invocations);
  visit("bound", &ShaderSummary::bound);
  visit("loops", &ShaderSummary::loops);
}

template <typename Value>
void read_if_there(const Json& object, const char* name, Value& value) {
  if (object.contains(name)) {
    read_field(object, name, value);
  }
}

/// Gives a field that version 0.1 did not have to each object of a list that lacks it.
Json with_default(Json list, const char* name, const Json& value) {
  for (Json& object : list) {
    object.emplace(name, Json(value));
  }
  return list;
}

ShaderSummary summary_from_json(const Json& object) {
  ShaderSummary shader;
  each_figure([&](const char* name, auto member) { read_field(object, name, shader.*member); });
  with_default(object.value("lines", Json::array()), "microseconds", 0).get_to(shader.lines);
  read_if_there(object, "estimate", shader.estimate);
  read_if_there(object, "loop_details", shader.loop_details);
  read_if_there(object, "fixed_microseconds", shader.fixed_microseconds);
  return shader;
}

Diagnostic diagnostic_from_json(const Json& object) {
  Diagnostic diagnostic{.message = object.at("message"),
                        .file = object.at("file"),
                        .line = object.at("line"),
                        .column = object.at("column")};
  read_field(object, "severity", diagnostic.severity);
  read_if_there(object, "cause", diagnostic.cause);
  read_if_there(object, "target", diagnostic.target);
  return diagnostic;
}

BatchScope scope_from_json(Json object) {
  object["budgets"] = with_default(object.at("budgets"), "gpu", "");
  auto scope = object.get<BatchScope>();
  if (scope.sources.empty()) {
    throw Json::other_error::create(0, "its scope has no source", nullptr);
  }
  return scope;
}

bool has_same_budgets(const BatchScope& one, const BatchScope& other) {
  const auto terms = [](const Budget& budget) {
    return std::tie(budget.match, budget.target, budget.gpu, budget.stage, budget.limits);
  };
  return std::ranges::equal(one.budgets, other.budgets, {}, terms, terms);
}

/// `known` is the hash of the shards before it, if any had one.
void require_same_plan(const batch::SavedBatch& saved, const std::string& path,
                       std::string& known) {
  if (known.empty()) {
    known = saved.plan_hash;
  } else if (!saved.plan_hash.empty() && saved.plan_hash != known) {
    throw Error(Status::WrongUsage,
                "this shard was made from other files or options than those before it", path);
  }
}

void check_same_compilers(const std::vector<BatchItem>& items) {
  std::map<std::string, const BatchItem*> first_by_target;
  std::map<std::string, std::string> frontends;
  for (const BatchItem& item : items) {
    if (item.status != ItemStatus::Ok) {
      continue;
    }
    const BatchItem& first =
        *first_by_target.try_emplace(item.gpu_or_target(), &item).first->second;
    // One compiler, such as DXC, in two versions.
    const std::string& frontend =
        item.frontend.find(',') != std::string::npos
            ? item.frontend
            : frontends.try_emplace(item.frontend.substr(0, item.frontend.find(' ')), item.frontend)
                  .first->second;
    if (first.backend != item.backend || first.costs != item.costs || first.model != item.model ||
        frontend != item.frontend) {
      throw Error(Status::WrongUsage,
                  fmt::format("the shards were not made with the same compilers, costs and cards: "
                              "{}, {}, costs {}; and {}, {}, costs {}",
                              frontend, first.backend, first.costs, item.frontend, item.backend,
                              item.costs));
    }
  }
}

}  // namespace

std::string_view name_of(ItemStatus status) {
  constexpr std::array names = {"ok", "failed", "unsupported", "skipped"};
  return names.at(static_cast<size_t>(status));
}

std::string_view name_of(BatchSource::Kind kind) {
  constexpr std::array names = {"file", "folder", "manifest"};
  return names.at(static_cast<size_t>(kind));
}

template <>
void describe_json(JsonObject<ShaderSummary>& object) {
  object.name("ShaderSummary");
  each_figure([&](const char* name, auto member) { object.field(name, member); });
  object.optional_field("estimate", &ShaderSummary::estimate);
  object.field("fixed_microseconds", &ShaderSummary::fixed_microseconds);
  object.field("loop_details", &ShaderSummary::loop_details);
  object.optional_field("lines", &ShaderSummary::lines);
}

template <>
void describe_json(JsonObject<ItemCompilers>& object) {
  object.name("ItemCompilers");
  object.fields_of([](auto& it) { return Compilers{it.item.frontend, it.item.backend}; });
  object.field("costs", [](auto& it) { return it.item.costs; });
  object.field("model", [](auto& it) { return it.item.model; });
}

template <>
void describe_json(JsonObject<BatchItem>& object) {
  object.name("BatchItem");
  object.field("file", [](auto& it) { return it.files.front(); });
  object.field("status", &BatchItem::status);
  object.field("target", &BatchItem::target);
  object.field("gpu", &BatchItem::gpu);
  object.field("name", &BatchItem::label);
  object.field("files", &BatchItem::files);
  object.field("entry", &BatchItem::entry);
  object.field("permutation", &BatchItem::permutation);
  object.field("order", &BatchItem::order);
  object.field("message", &BatchItem::message);
  object.field("diagnostics", &BatchItem::diagnostics);
  object.field("compilers", [](auto& it) { return ItemCompilers{it}; });
  object.optional_field("route", &BatchItem::route);
  object.field("shaders", &BatchItem::shaders);
  object.optional_field("workload", &BatchItem::workload);
  object.optional_field("constants", [](auto& it) { return table_of(it.constants); });
  object.optional_field("inputs_read", &BatchItem::inputs_read);
  object.optional_field("trips", &BatchItem::trips);
  object.optional_field("source_hashes", &BatchItem::sources);
  object.optional_field("time", &BatchItem::time);
  object.optional_field("origin", &BatchItem::origin);
}

Json batch::item_json(const BatchItem& item) {
  return json_of(item);
}

Json batch::scope_json(const BatchScope& scope) {
  return json_of(scope);
}

BatchItem batch::item_from_json(const Json& object) {
  const Json& compilers = object.at("compilers");
  BatchItem item{.files = object.at("files"),
                 .label = object.at("name"),
                 .entry = object.at("entry"),
                 .permutation = object.at("permutation"),
                 .target = object.at("target"),
                 .order = object.value("order", size_t{0}),
                 .frontend = compilers.at("frontend"),
                 .backend = compilers.at("backend"),
                 .costs = compilers.at("costs"),
                 .gpu = object.value("gpu", ""),
                 .model = compilers.value("model", ""),
                 .workload = object.value("workload", "")};
  read_field(object, "status", item.status);
  read_if_there(object, "route", item.route);
  read_if_there(object, "time", item.time);
  read_if_there(object, "origin", item.origin);
  read_if_there(object, "inputs_read", item.inputs_read);
  read_if_there(object, "trips", item.trips);
  read_if_there(object, "source_hashes", item.sources);
  const Json constants = object.value("constants", Json::object());
  for (const auto& constant : constants.items()) {
    item.constants.push_back({constant.key(), constant.value()});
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
      saved.plan_hash = root.at("shard").value("plan_hash", "");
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
  std::string plan_hash;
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
    require_same_plan(saved, path, plan_hash);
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
