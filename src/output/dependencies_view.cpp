//       14  s_waitcnt vmcnt(0)                    waits for 9-10
//       15  v_mul_f32_e32 v0, v0, v4              reads 9 12; after 13; feeds 17
//      920  v_add_f32_e32 v0, v0, v4              reads 899 913; needs all of set 2
//   set 2: data from 463 477 491, and all of set 1
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "output/views.hpp"
#include "shaderlens/names.hpp"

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
      if (const std::vector<Index>& sets = dependencies.depends_on_sets[at]; !sets.empty()) {
        parts.push_back("needs all of set " + index_ranges(sets));
      }
      describe("feeds", dependencies.dependents[at], DependencyKind::Data);
      describe("awaited by", dependencies.dependents[at], DependencyKind::Wait);
      page.add(fmt::format("{:>6}  ", at), Style::Faint).add(listing.instructions[at].text);
      page.pad_to(60).add(fmt::to_string(fmt::join(parts, "; ")), Style::Source).end_line();
    }
  }
  for (size_t index = 0; index < dependencies.sets.size(); ++index) {
    const DependencySet& set = dependencies.sets[index];
    page.add(fmt::format("set {}: ", index), Style::Label);
    page.wrap(fmt::format("{} from {}{}{}", name_of(set.kind), index_ranges(set.instructions),
                          set.sets.empty() ? "" : ", and all of set ", index_ranges(set.sets)));
    page.end_line();
  }
}

}  // namespace shaderlens
