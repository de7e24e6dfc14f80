#include "programs/cli/definition.hpp"

#include <sstream>

#include "programs/cli/settings.hpp"

namespace shaderlens::cli {
namespace {

/// `FLAG=false` turns off what a manifest or project has on.
void add_switch(CLI::App& command, const std::string& flag, Defaulted<bool>& setting,
                const std::string& help) {
  command.add_flag_function(flag, [&setting](int64_t count) { setting = count > 0; }, help);
}

void define_pipeline_options(CLI::App& command, PipelineOptions& pipeline) {
  command
      .add_option("--multiview", pipeline.views,
                  "Views that one draw renders; 2 on a headset, 0 for none")
      ->check(CLI::Range(0, 31))
      ->option_text("N");
  command
      .add_option_function<std::string>(
          "--root-signature",
          [&](const std::string& given) {
            const bool is_text = given == "none" || given.find('(') != std::string::npos;
            std::error_code ignored;
            pipeline.root_signature = is_text && !std::filesystem::is_regular_file(given, ignored)
                                          ? given
                                          : read_root_signature(given);
          },
          "In place of the shaders' own; none sets those aside")
      ->option_text("TEXT|FILE");
  add_repeated(
      command, "--render-target", "FORMAT[,BLEND]",
      [&](const std::string& text) {
        const size_t comma = text.find(',');
        pipeline.render_targets = pipeline.render_targets.value_or(std::vector<RenderTarget>());
        pipeline.render_targets->push_back(
            {text.substr(0, comma), comma == std::string::npos ? "off" : text.substr(comma + 1)});
      },
      "Once for each, such as rgba8,alpha; the default is rgba16f");
  add_switch(command, "--robust-access", pipeline.robust_access,
             "Check the bounds of buffers and images, as Direct3D does");
  add_switch(command, "--foveation", pipeline.foveation, "Render with a fragment density map");
  add_choice<SubpassInputs>(command, "--subpass-inputs", pipeline.subpass_inputs,
                            {{"tile", SubpassInputs::Tile}, {"memory", SubpassInputs::Memory}},
                            "tile (the default) if an earlier subpass wrote them, else memory");
}

void define_cost_options(CLI::App& command, Settings& settings, Request& request) {
  add_repeated(
      command, "--trips", "FILE:LINE=N",
      [&](const std::string& text) { settings.trips.push_back(text); },
      "Trips of the loop that ends at that line; N alone sets what is assumed of unknown loops "
      "(8)");
  command
      .add_option("--costs", request.cost_file,
                  "Change cycles and rates; `shaderlens costs` prints a start")
      ->option_text("FILE.json");
  command
      .add_option("--profile", request.profile_file,
                  "Weigh the cost by the counts that `profile --format json` saved; none passes "
                  "over a project's")
      ->option_text("FILE.json");
  add_settings(command, "--constant", "NAME=VALUE", settings.constants,
               "Set a specialisation constant, by name or id");
  add_settings(command, "--pin", "NAME=VALUE,...", settings.pins,
               "Treat a uniform as a constant, and show what that saves");
  add_settings(command, "--channel", "N=KIND", settings.channels,
               "What a Shadertoy channel holds: 2d, cube or 3d");
  add_switch(command, "--relaxed-as-half", settings.relaxed_as_half,
             "Do min16float and mediump arithmetic in 16 bits on every target");
}

}  // namespace

std::vector<std::string> target_names() {
  std::vector<std::string> names = {"all", device_target};
  for (const Target& target : targets()) {
    names.push_back(target.name);
    names.insert(names.end(), target.aliases.begin(), target.aliases.end());
  }
  return names;
}

void suggest(CLI::Option& option, const std::function<std::vector<std::string>()>& values) {
  option.type_name_fn([values] { return "{" + CLI::detail::join(values()) + "}"; });
}

CLI::Option* add_repeated(CLI::App& command, const std::string& flag, const std::string& form,
                          const std::function<void(const std::string&)>& take,
                          const std::string& help) {
  return command.add_option_function<std::string>(flag, take, help)
      ->trigger_on_parse()
      ->option_text(form);
}

void add_settings(CLI::App& command, const std::string& flag, const std::string& form,
                  std::vector<Setting>& settings, const std::string& help) {
  add_repeated(
      command, flag, form,
      [&settings, flag, form](const std::string& text) {
        add_setting(text, flag + " takes " + form, settings);
      },
      help);
}

void define_output(CLI::App& command, std::string& output, Colour& colour) {
  command.add_option("-o,--output", output, "Write to a file")->option_text("PATH");
  add_choice<Colour>(command, "--color,--colour", colour,
                     {{"auto", Colour::Auto}, {"always", Colour::Always}, {"never", Colour::Never}},
                     "auto, always or never");
}

void define_text_or_json(CLI::App& command, Format& format) {
  add_choice<Format>(command, "--format", format, {{"text", Format::Text}, {"json", Format::Json}},
                     "text or json");
}

void define_workload(CLI::App& command, Workload& workload) {
  add_repeated(
      command, "--resolution", "WxH",
      [&](const std::string& text) { workload.resolution = read_resolution(text); },
      "Of the render targets and images; the default is 1280x720");
  add_repeated(
      command, "--dispatch", "X,Y,Z",
      [&](const std::string& text) { workload.dispatch = read_dispatch(text); },
      "Workgroups; the default covers the resolution, or 262144 invocations");
  command.add_option("--vertices", workload.vertices, "To draw with a vertex shader")
      ->option_text("N");
  command
      .add_option("--elements", workload.elements,
                  "Of each array without a size; the default is one an invocation")
      ->option_text("N");
  add_settings(command, "--set", "NAME=VALUE,...", workload.values,
               "A uniform, a member of a buffer, an attribute or a varying");
  add_settings(command, "--texture", "NAME=FORMAT[,WxH][,FILTER]", workload.textures,
               "What a texture or image is, such as albedo=rgba16f,2048x2048,trilinear");
}

void define_inputs(CLI::App& command, Workload& workload) {
  add_settings(
      command, "--input", "NAME=FILE", workload.files,
      "PNG, JPEG, HDR, EXR, DDS or KTX2 for an image; raw bytes for a buffer or `vertices`");
  command
      .add_option_function<unsigned>(
          "--seed", [&](unsigned seed) { workload.seed = seed; }, "For the inputs that are made up")
      ->option_text("N");
}

void define_route(CLI::App& command, std::optional<Route>& route) {
  add_choice<Route>(command, "--route", route, {{"spirv", Route::Spirv}, {"dxil", Route::Dxil}},
                    "For HLSL: spirv (the default) as a Vulkan game compiles it, or dxil as a "
                    "Direct3D game does under Proton, which needs DXC");
}

void define_request(CLI::App& command, AnalyzeOptions& options) {
  Settings& settings = options.settings;
  Request& request = options.request;
  command.callback([&] { apply_settings(settings, "", request); });
  command
      .add_option(
          "-t,--target", settings.targets,
          "Cards, card files or targets; all; or device for the installed driver. The default is "
          "gfx1100")
      ->delimiter(',')
      ->option_text("TARGET,...");
  suggest(*command.get_option("--target"), target_names);
  command
      .add_option("--wave-size", settings.wave_size,
                  "Lanes in a wave; the default is the driver's choice")
      ->option_text("N");
  add_choice<Compiler>(
      command, "--compiler", settings.compiler,
      {{"dxc", Compiler::Dxc}, {"slang", Compiler::Slang}, {"glslang", Compiler::Glslang}},
      "For HLSL: dxc (the default if installed), slang or glslang");
  define_route(command, settings.route);
  define_workload(command, settings.workload);
  define_pipeline_options(command, settings.state);
  define_cost_options(command, settings, request);
  command
      .add_option_function<unsigned>(
          "--time-limit",
          [&](unsigned seconds) { request.time_limit = std::chrono::seconds(seconds); },
          "For each run of a compiler or driver; the default is 120")
      ->check(CLI::Range(1U, 86400U))
      ->option_text("SECONDS");
}

OptionLookup options_of(const CLI::App& command) {
  return [&command](const std::string& name) -> std::optional<bool> {
    const CLI::Option* option = name.starts_with('-') ? command.get_option_no_throw(name) : nullptr;
    return option == nullptr ? std::nullopt : std::optional(option->get_items_expected_max() > 0);
  };
}

bool parse(CLI::App& app, const std::vector<std::string>& words) {
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
    return true;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    write_output("", text.str());
    return false;
  } catch (const CLI::ParseError& error) {
    std::string message = error.what();
    // It would go on to list every value that the option takes.
    if (const size_t end = message.find(": 1 required "); end != std::string::npos) {
      message = message.substr(0, end) + " needs a value";
    }
    throw Error(Status::WrongUsage, message + " (see --help)");
  }
}

}  // namespace shaderlens::cli
