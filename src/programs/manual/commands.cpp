// `shaderlens completions` and `shaderlens manual`. Neither needs a compiler or a driver.
#include "programs/manual/commands.hpp"

#include "programs/manual/outline.hpp"

namespace shaderlens::cli {

Subcommand add_completions(CLI::App& app, const std::vector<Subcommand>& subcommands) {
  static const std::map<std::string, std::string (*)(const manual::Outline&)> writers = {
      {"bash", manual::bash_completions},
      {"fish", manual::fish_completions},
      {"zsh", manual::zsh_completions}};
  const auto shell = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand("completions", "Print a shell's completions");
  command->add_option("SHELL", *shell)->required()->check(CLI::IsMember(writers));
  return {command, Subcommand::Rest::Nothing, [&app, &subcommands, shell](const auto&) {
            write_output("", writers.at(*shell)(manual::outline_of(app, subcommands)));
            return Status::Done;
          }};
}

Subcommand add_manual(CLI::App& app, const std::vector<Subcommand>& subcommands) {
  return {app.add_subcommand("manual", "Print the man page, in roff"), Subcommand::Rest::Nothing,
          [&app, &subcommands](const auto&) {
            write_output("", manual::man_page(manual::outline_of(app, subcommands)));
            return Status::Done;
          }};
}

}  // namespace shaderlens::cli
