#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <filesystem>
#include <iostream>
#include <set>

#include "programs/cli/batch.hpp"
#include "programs/cli/default_baseline.hpp"

namespace shaderlens::cli {
namespace {

constexpr const char* check_footer =
    R"(Each PATH is as for `batch`, or the JSON of a batch or of all its shards. Exit status 1 if a budget
is broken or fits no shader, a shader regressed, fails or is gone, or nothing was checked; 2 if the
baseline is of other compilers or another workload.

EXAMPLES:
  shaderlens check shaders -t rx7900xtx --update
  shaderlens check shaders -t rx7900xtx --tolerance time=2 --format markdown
  shaderlens check shaders --outputs --max-error 0.005
  shaderlens check shaders -t steamdeck --resolution 1280x800 --max-time 0.5 --no-spills)";

using CheckFormat = std::string (*)(const CheckReport&);

struct CheckCommand {
  BatchCommand batch;
  CheckOptions options;
  std::vector<std::string> budget_files;
  Budget budget;
  std::string baseline;
  bool updates = false;
  CheckFormat format = to_text;
  std::string output;
  bool checks_outputs = false;
  ReferenceOptions references;
};

void read_tolerance(const std::string& text, CheckOptions& options) {
  const size_t sign = text.find('=');
  const std::string metric = sign == std::string::npos ? "" : text.substr(0, sign);
  const char* end = text.data() + text.size() - (text.ends_with('%') ? 1 : 0);
  double percent = -1;
  if (std::from_chars(text.data() + (sign + 1), end, percent).ptr != end || !(percent >= 0) ||
      (!metric.empty() && std::ranges::count(check_metrics(), metric) == 0)) {
    throw Error(Status::WrongUsage,
                fmt::format("--tolerance takes PERCENT or METRIC=PERCENT; the metrics are {}",
                            fmt::join(check_metrics(), ", ")));
  }
  if (!metric.empty()) {
    options.tolerances[metric] = percent;
    return;
  }
  for (auto* tolerances : {&options.tolerances, &options.tolerances_without_time}) {
    for (auto& [name, tolerance] : *tolerances) {
      tolerance = percent;
    }
  }
}

void define_limits(CLI::App& command, Budget& budget) {
  const auto add = [&](const char* flag, const char* metric, const char* help) {
    return command
        .add_option_function<double>(
            flag, [&budget, metric](double limit) { budget.limits[metric] = limit; }, help)
        ->check(CLI::NonNegativeNumber)
        ->option_text("N");
  };
  add("--max-time", "time", "Estimated milliseconds for each shader")
      ->transform(CLI::AsNumberWithUnit(std::map<std::string, double>{{"ms", 1}, {"us", 1e-3}}))
      ->option_text("MS");
  add("--max-registers", "registers", "Allocated per-lane registers");
  add("--min-occupancy", "occupancy", "Waves");
  add("--max-cost", "cost", "Cycles a wave");
  command.add_flag_callback(
      "--no-spills", [&] { budget.limits["spills"] = 0; }, "No register may spill to memory");
}

/// The last that sets a limit counts: manifests, then --budgets, then the flags.
std::vector<Budget> gather_budgets(const CheckCommand& command, std::vector<Budget> budgets) {
  for (const std::string& path : command.budget_files) {
    std::vector<Budget> own = read_budgets(path);
    if (own.empty()) {
      throw Error(Status::InputFailed, "this has no budgets", path);
    }
    std::ranges::move(own, std::back_inserter(budgets));
  }
  if (!command.budget.limits.empty()) {
    budgets.push_back(command.budget);
  }
  return budgets;
}

Status report_check(CheckReport report, const BatchOptions& batch, const CheckCommand& command) {
  if (command.checks_outputs) {
    check_outputs(batch, command.references, report);
  }
  write_output(command.output, command.format(report));
  if (!report.passes() &&
      (!command.output.empty() || command.format != static_cast<CheckFormat>(to_text))) {
    std::cerr << "the check failed\n";
  }
  return report.passes() ? Status::Done : Status::InputFailed;
}

Status run_update(const std::string& path, const BatchResults& results, const BatchOptions& batch,
                  CheckCommand command) {
  const auto count = [&](ItemStatus status) {
    return std::ranges::count(results.items, status, &BatchItem::status);
  };
  // A baseline without the shaders that fail would let them come back at any cost.
  const bool has_failures = count(ItemStatus::Failed) != 0;
  if (has_failures || (count(ItemStatus::Ok) == 0 && !std::filesystem::exists(path))) {
    command.options.baseline = results.items;
    write_output(command.output, command.format(check(results.items, command.options)));
    throw Error(Status::InputFailed,
                has_failures
                    ? "not written, since shaders fail; fix them, or leave them out with --exclude"
                    : "not written, since no shader compiled",
                path);
  }
  command.options.baseline = update_baseline(path, results.items, results.scope);
  const CheckReport report = check(results.items, command.options);
  std::cerr << "recorded " << report.checked << " in " << path << '\n';
  return report_check(report, batch, command);
}

/// Whether the paths are the results of a batch, rather than what one takes.
bool are_results(const std::vector<std::string>& paths) {
  return std::ranges::all_of(paths, [](const std::string& path) {
    const DocumentKind kind = kind_of_document(path);
    if (kind == DocumentKind::Baseline) {
      throw Error(Status::WrongUsage, "this is a baseline; name it with --baseline", path);
    }
    return kind == DocumentKind::BatchResults;
  });
}

/// The name of one that was given, but for -t; empty if there is none.
std::string find_compile_option(const CLI::App& given, const BatchOptions& batch) {
  CLI::App compiling;
  AnalyzeOptions unused;
  define_request(compiling, unused);
  for (const CLI::Option* option : compiling.get_options()) {
    if (std::string name = option->get_name(); name != "--target" && given.count(name) != 0) {
      return name;
    }
  }
  const CompileOptions& options = batch.request.options;
  const Input& input = batch.request.inputs.front();
  const std::map<std::string, bool> others = {
      {"--exclude", !batch.excluded.empty()},
      {"-D", !options.defines.empty()},
      {"-I", !options.include_folders.empty()},
      {"-E", !input.entry.empty()},
      {"-T", !input.profile.empty()},
      {"a compiler's flag", !options.flags.empty() || input.stage || input.language}};
  const auto found = std::ranges::find_if(others, [](const auto& each) { return each.second; });
  return found == others.end() ? "" : found->first;
}

/// Throws Error for an option that would have made them otherwise.
BatchResults read_saved_results(const CLI::App& given, const BatchOptions& batch) {
  if (const std::string option = find_compile_option(given, batch); !option.empty()) {
    throw Error(Status::WrongUsage, option + " cannot change saved results; give it to `batch`",
                batch.paths.front());
  }
  BatchResults results = read_batch_results(batch.paths);
  std::set<std::string> targets;
  for (const BatchItem& item : results.items) {
    targets.insert(item.gpu_or_target());
  }
  const bool has_cards =
      std::ranges::any_of(results.items, [](const BatchItem& item) { return !item.gpu.empty(); });
  const std::vector<std::string> named =
      has_cards ? canonical_cards(batch.request.targets) : canonical_targets(batch.request.targets);
  if (!named.empty() && std::set(named.begin(), named.end()) != targets) {
    throw Error(Status::WrongUsage,
                fmt::format("-t cannot change saved results, which are for {}; give it to `batch`",
                            fmt::join(targets, ", ")),
                batch.paths.front());
  }
  find_sources_of(results, batch.paths.front());
  return results;
}

/// No later run would match the record of a file that is not there.
void require_sources(const std::vector<BatchItem>& items) {
  for (const BatchItem& item : items) {
    const std::string& file = item.files.front();
    if (!item.shaders.empty() || item.status == ItemStatus::Unsupported) {
      // A capture's pipeline is `FILE#N`.
      if (!std::filesystem::exists(file) &&
          !std::filesystem::exists(file.substr(0, file.rfind('#')))) {
        throw Error(Status::InputFailed,
                    "the results have this file, which is not here, so nothing is recorded; run "
                    "--update in the folder that the batch ran in",
                    file);
      }
    }
  }
}

void define_references(CLI::App& command, CheckCommand& own) {
  command.add_flag("--outputs", own.checks_outputs,
                   "Also run each shader, and hold what it writes to a saved reference");
  command
      .add_option("--references", own.references.folder,
                  "Their folder; the default is shaderlens-outputs beside the baseline")
      ->option_text("FOLDER");
  command
      .add_option("--max-error", own.references.max_error,
                  "How far an output may be from its reference; the default is a mean FLIP of 0.01")
      ->option_text("E");
  command.add_option("--device", own.references.device, "What runs them; the default is lavapipe")
      ->option_text("NAME");
  define_inputs(command, own.references.inputs);
}

void settle_references(const CLI::App& given, const std::filesystem::path& baseline, bool is_saved,
                       CheckCommand& command) {
  for (const std::string option :
       {"--references", "--max-error", "--device", "--input", "--seed"}) {
    if (given.count(option) != 0 && !command.checks_outputs) {
      throw Error(Status::WrongUsage, option + " is for --outputs, which runs the shaders");
    }
  }
  if (is_saved && command.checks_outputs) {
    throw Error(Status::WrongUsage, "--outputs runs the shaders, so it takes no saved results");
  }
  ReferenceOptions& references = command.references;
  references.updates = command.updates;
  if (references.folder.empty()) {
    references.folder = baseline.parent_path() / "shaderlens-outputs";
  }
  for (const Setting& file : references.inputs.files) {
    note_read(file.value);
  }
}

Status run_check(CheckCommand command, const CLI::App& given,
                 const std::vector<std::string>& words) {
  BatchOptions batch = complete_batch(command.batch, words);
  batch.with_lines = true;
  const bool is_saved = are_results(batch.paths);
  BatchResults results =
      is_saved ? read_saved_results(given, batch) : BatchResults{scope_of(batch)};
  const std::string baseline =
      command.baseline.empty() ? find_default_baseline(results.scope) : command.baseline;
  if (!command.output.empty() && is_within(command.output, baseline)) {
    throw Error(Status::WrongUsage, "-o would overwrite the baseline", baseline);
  }
  settle_references(given, baseline, is_saved, command);
  command.options.scope = results.scope;
  command.options.budgets = gather_budgets(command, results.scope.budgets);
  if (command.updates) {
    require_baseline_or_nothing(baseline);
    require_sources(results.items);
  } else if (std::filesystem::exists(baseline)) {
    command.options.baseline = read_baseline(baseline);
  } else if (std::filesystem::is_symlink(baseline)) {
    throw Error(Status::InputFailed, "this link to the baseline leads nowhere", baseline);
  } else if (!command.baseline.empty() ||
             (command.options.budgets.empty() && !command.checks_outputs)) {
    throw Error(Status::InputFailed,
                std::string("there is no such baseline") +
                    (command.baseline.empty() ? ", and no budget, so nothing can be checked" : "") +
                    "; --update records one",
                baseline);
  }
  protect_inputs(command.output);
  if (!is_saved) {
    run_with_progress(batch, [&](const BatchItem& item) { results.items.push_back(item); });
  }
  return command.updates ? run_update(baseline, results, batch, command)
                         : report_check(check(results.items, command.options), batch, command);
}

}  // namespace

Subcommand add_check(CLI::App& app) {
  const auto own = std::make_shared<CheckCommand>();
  CLI::App* command =
      app.add_subcommand("check", "Hold shaders to budgets and to a saved baseline, for CI");
  command->usage("Usage: shaderlens check PATH... [OPTIONS] [-- COMPILER FLAGS]");
  command->footer(check_footer);
  command
      ->add_option(
          "--baseline", own->baseline,
          fmt::format("The default is {}, here or in or above the paths", default_baseline))
      ->option_text("FILE");
  command->add_flag("--update", own->updates,
                    "Record these shaders in the baseline, and keep its others");
  add_repeated(
      *command, "--tolerance", "[METRIC=]PERCENT",
      [own](const std::string& text) { read_tolerance(text, own->options); },
      "How much worse is no regression: 5 for time; other metrics fail only if they are named");
  add_repeated(
      *command, "--budgets,--budget", "FILE",
      [own](const std::string& path) { own->budget_files.push_back(path); },
      "Limits by file, target and stage");
  define_limits(*command, own->budget);
  define_references(*command, *own);
  add_choice<CheckFormat>(
      *command, "--format", own->format,
      {{"text", to_text}, {"markdown", to_markdown}, {"sarif", to_sarif}, {"json", to_json}},
      "text, markdown, sarif or json");
  command->add_option("-o,--output", own->output, "Write to a file")->option_text("PATH");
  define_batch_options(*command, own->batch);
  return {command, Subcommand::Rest::FilesAndCompilerFlags,
          [own, command](const auto& rest) { return run_check(*own, *command, rest); }};
}

}  // namespace shaderlens::cli
