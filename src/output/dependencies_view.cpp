//       14  s_waitcnt vmcnt(0)                    waits for 9-10
//       15  v_mul_f32_e32 v0, v0, v4              reads 9 12; after 13; feeds 17
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "output/views.hpp"

namespace shaderlens {

void print_dependencies(const Subject& subject, Page& page) {
  const Listing& listing = subject.shader.listing;
  const Dependencies& dependencies = subject.shader.dependencies;
  page.heading(heading_of(subject, "Dependencies"));
  for (const Block& block : listing.blocks) {
    page.add(block.name, Style::Label).end_line();
    for (Index at = block.first; at < block.end(); ++at) {
      std::vector<std::string> parts;
      const auto describe = [&](const char* verb, const std::vector<Dependency>& list,
                                DependencyKind wanted) {
        std::vector<Index> others;
        for (const auto& [other, kind] : list) {
          if (kind == wanted) {
            others.push_back(other);
          }
        }
        if (!others.empty()) {
          parts.push_back(fmt::format("{} {}", verb, index_ranges(others)));
        }
      };
      describe("reads", dependencies.depends_on[at], DependencyKind::Data);
      describe("waits for", dependencies.depends_on[at], DependencyKind::Wait);
      describe("after", dependencies.depends_on[at], DependencyKind::Order);
      describe("feeds", dependencies.dependents[at], DependencyKind::Data);
      describe("awaited by", dependencies.dependents[at], DependencyKind::Wait);
      page.add(fmt::format("{:>6}  ", at), Style::Faint).add(listing.instructions[at].text);
      page.pad_to(60).add(fmt::to_string(fmt::join(parts, "; ")), Style::Source).end_line();
    }
  }
}

}  // namespace shaderlens
