// The views through which a report's parts are described.
#pragma once

#include "model/result_json.hpp"

namespace shaderlens {

struct ReportView {
  const Report& report;
  /// With all else that the explorer draws.
  bool is_for_page = false;
};

struct ShaderView {
  ReportView whole;
  const TargetResult& result;
  const Shader& shader;
};

struct CostView {
  const Report& report;
  const Shader& shader;
};

struct MeanShareView {
  const Report& report;
  const MeanShare& share;
};

/// The lists of a shader's registers, blocks, loops and instructions.
struct CodeView {
  const Shader& shader;
  bool is_for_page = false;
};

template <>
void describe_json(JsonObject<ReportView>& object);
template <>
void describe_json(JsonObject<CostView>& object);
template <>
void describe_json(JsonObject<MeanShareView>& object);
template <>
void describe_json(JsonObject<CodeView>& object);
template <>
void describe_json(JsonObject<Advice>& object);

std::vector<std::string_view> register_names(const Listing& listing, const RegisterSet& set);

}  // namespace shaderlens
