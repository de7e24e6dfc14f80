// The views of the text report, and the wording that they share.
#pragma once

#include <string>

#include "base/text.hpp"
#include "model/phrases.hpp"
#include "output/page.hpp"
#include "shaderlens/result.hpp"

namespace shaderlens {

/// One shader, with the report that holds the text of its sources.
struct Subject {
  const Report& report;
  const TargetResult& result;
  const Shader& shader;
};

void print_isa(const Subject& subject, Page& page);
void print_excerpt(const Subject& subject, Page& page);
void print_source(const Subject& subject, Page& page);
void print_blocks(const Subject& subject, Page& page);
void print_lifetimes(const Subject& subject, Page& page);
void print_dependencies(const Subject& subject, Page& page);
void print_peak_values(const Subject& subject, Page& page);
void print_counts(const Subject& subject, Page& page);
void print_count_rows(const Subject& subject, bool with_lines, Page& page);
void print_cost(const Subject& subject, Page& page);
void print_cost_digest(const Subject& subject, Page& page);
void print_advice(const Subject& subject, Page& page);
void print_mean_shares(const Report& report, bool all, Page& page);
void print_comparison(const Report& report, Page& page);
void print_summary(const Report& report, Page& page);
/// With a subject, the counts stand beside its costs.
void print_hot_spots(const Report& report, const StageCounts& counts, const Subject* subject,
                     bool all, Page& page);
void print_profile(const Report& report, Page& page);
void print_device_result(const DeviceResult& result, bool with_code, Page& page);

/// An apostrophe keeps a spreadsheet from taking the user's text for a formula.
std::string csv_cell(std::string text);

/// `1,234,567`.
std::string grouped(uint64_t number);

/// Of its cost, what lies in blocks that a profile's counts could not be matched to.
double unmatched_cycles(const Shader& shader);

/// What tells the executables of one stage apart: `wave64`, `wave64, binning`, `SIMD2x8`.
std::string variant_of(const Shader& shader);

/// `fragment shader main, wave64`.
std::string title_of(const Shader& shader);

/// The same after the target and what the view shows.
std::string heading_of(const Subject& subject, std::string_view view);

/// `sky.hlsl:12`: the file's own name, unless two files of the report share it.
std::string place_of(const Report& report, const std::string& file, unsigned line);

/// The distinct places of `locations`, as `sky.hlsl:12, 14`.
std::string places_of(const Subject& subject, const std::vector<Index>& locations);

/// The text of a line without its indentation, cut to `room` bytes; empty if it is not known.
std::string text_of(const Report& report, const std::string& file, unsigned line, size_t room);

/// `text`, or as much of it as fits `room` bytes with `...` after it.
std::string shortened(const std::string& text, size_t room);

/// The place and then the text, in `room` bytes.
std::string quote_line(const Report& report, const std::string& file, unsigned line, size_t room);

/// Generated shaders can be one line of megabytes.
constexpr size_t longest_quoted_line = 240;

/// `v0-v3 v7 exec`.
std::string register_ranges(const Listing& listing, const RegisterSet& set);

/// `3-7 12`, from ascending numbers.
std::string index_ranges(const std::vector<Index>& indices);

/// Where a block's successors are and how they are reached.
std::string successors_of(const Shader& shader, Index block);

/// The files that the compiler allocates, which are those whose pressure matters.
std::vector<Index> allocated_files(const Listing& listing);

/// What turns cycles for one wave into cycles for 64 invocations.
double comparable_scale(const Shader& shader);

double bound_cycles(const Cost& cost);

/// `19%`, `<1%`.
std::string percent(double part, double whole);

std::string name_or_unknown(const FunctionCost& function);

/// Empty for a line that simply runs.
std::string_view describe_fate(LineFate fate);

/// `96 cycles a wave, valu bound`.
std::string describe_cost(const Shader& shader);

/// `march.frag:45: at most 96 trips`, for each loop that differs.
std::vector<std::string> describe_loops(const Subject& subject);

/// `copy 8, setup 3`.
std::string describe_unattributed(const Cost& cost);

struct CostedLine {
  std::string text;
  const LineCost* cost = nullptr;
};

struct CostedFile {
  std::string name;
  std::map<unsigned, CostedLine> lines;
};

/// Every line of each file that has a cost, the shader's own file first.
std::vector<CostedFile> costed_files(const Subject& subject);

/// From 0 for a line that costs nothing to 4, by its share with the functions that it calls.
unsigned heat_of(const LineCost& line, const Cost& cost);

}  // namespace shaderlens
