// The parser drops comments, so the text is cut into its statements here: each header or key with
// the comments before it. Statements are then changed, removed or added, and the rest is untouched.
#include "base/toml_edit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "base/fields.hpp"

// The documents have been parsed, which refuses deep nesting.
// NOLINTBEGIN(misc-no-recursion)
namespace shaderlens {
namespace {

using KeyPath = std::vector<std::string>;
constexpr size_t nowhere = std::string::npos;

/// The end of the string or comment that starts at `at`, or else of that one letter.
size_t token_end(std::string_view text, size_t at) {
  if (text[at] == '#') {
    return std::min(text.find('\n', at), text.size());
  }
  if (text[at] != '"' && text[at] != '\'') {
    return at + 1;
  }
  const char quote = text[at];
  const std::string fence(text.substr(at).starts_with(std::string(3, quote)) ? 3 : 1, quote);
  size_t end = at + fence.size();
  while (end < text.size() && !text.substr(end).starts_with(fence)) {
    end += quote == '"' && text[end] == '\\' ? 2 : 1;
  }
  // A long string may end in quotes of its own.
  return std::min(fence.size() == 1 ? end + 1 : text.find_first_not_of(quote, end), text.size());
}

/// The first of `letters` from `at` on that is in no string or bracket; else the end.
size_t find_outside(std::string_view text, std::string_view letters, size_t at) {
  for (int depth = 0; at < text.size(); at = token_end(text, at)) {
    if (depth == 0 && letters.find(text[at]) != nowhere) {
      return at;
    }
    depth += text[at] == '[' || text[at] == '{' ? 1 : 0;
    depth -= text[at] == ']' || text[at] == '}' ? 1 : 0;
  }
  return text.size();
}

size_t skip_space_and_comments(std::string_view text, size_t at) {
  while (at < text.size() && std::string_view(" \t\n#").find(text[at]) != nowhere) {
    at = token_end(text, at);
  }
  return at;
}

/// Each on a line of its own.
std::string comments_in(std::string_view text, std::string_view indent = "") {
  std::string comments;
  for (size_t at = 0; at < text.size(); at = token_end(text, at)) {
    if (text[at] == '#') {
      comments += fmt::format("{}{}\n", indent, text.substr(at, token_end(text, at) - at));
    }
  }
  return comments;
}

Json parse_value(const std::string& code) {
  return parse_document("value = " + code, "").root.at("value");
}

KeyPath parse_key(std::string_view key) {
  const Json root = parse_document(std::string(key) + " = 0", "").root;
  KeyPath path;
  for (const Json* table = &root; table->is_object(); table = &table->front()) {
    path.push_back(table->begin().key());
  }
  return path;
}

std::string dotted(std::span<const std::string> path) {
  std::vector<std::string> keys;
  std::ranges::transform(path, std::back_inserter(keys), toml_key);
  return fmt::to_string(fmt::join(keys, "."));
}

bool starts_with(const KeyPath& path, const KeyPath& start) {
  return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

/// Null stands for a member that is absent.
const Json& member_of(const Json& table, const std::string& key) {
  static const Json absent;
  return table.is_object() && table.contains(key) ? table.at(key) : absent;
}

/// Those whose values differ: first the ones of `after`, in its order.
std::vector<std::string> changed_keys(const Json& before, const Json& after) {
  std::vector<std::string> keys;
  for (const Json* table : {&after, &before}) {
    for (const auto& member : table->items()) {
      if (table->is_object() && member_of(before, member.key()) != member_of(after, member.key()) &&
          (table == &after || member_of(after, member.key()).is_null())) {
        keys.push_back(member.key());
      }
    }
  }
  return keys;
}

/// For each item of `after`, the one of `before` that it was, if any: an equal one, else a table
/// with the same first field, which names it, else the one in the same place.
std::vector<size_t> match_items(const Json& before, const Json& after) {
  std::vector<size_t> matches(after.size(), nowhere);
  std::set<size_t> taken;
  const auto match = [&](const auto& is_same) {
    for (size_t now = 0; now < after.size(); ++now) {
      for (size_t old = 0; old < before.size() && matches[now] == nowhere; ++old) {
        if (!taken.contains(old) && is_same(old, now)) {
          taken.insert(matches[now] = old);
        }
      }
    }
  };
  match([&](size_t old, size_t now) { return before[old] == after[now]; });
  match([&](size_t old, size_t now) {
    return after[now].is_object() && !after[now].empty() &&
           member_of(before[old], after[now].begin().key()) == after[now].front();
  });
  match([](size_t old, size_t now) { return old == now; });
  return matches;
}

/// A statement, or an item of a list or inline table.
struct Piece {
  /// The space and comments before it.
  std::string lead;
  /// Up to its value: `key = `. Empty for a header, or an item of a list.
  std::string key;
  /// Its value, or all of a header.
  std::string code;
  /// The rest of its line, without any comma or the line's end.
  std::string trail;
  /// For a statement, from the top of the document; lists of tables add nothing to it.
  KeyPath path;

  [[nodiscard]] bool is_header() const { return key.empty(); }
};

using Pieces = std::vector<Piece>;

/// Takes the piece that starts after `at`, and moves `at` to its end.
Piece take_piece(std::string_view text, size_t& at) {
  const size_t start = skip_space_and_comments(text, at);
  const size_t end = text.find_last_not_of(" \t", find_outside(text, ",#\n", start) - 1) + 1;
  const size_t equals = find_outside(text.substr(0, end), "=", start);
  const size_t value = equals == end ? start : text.find_first_not_of(" \t", equals + 1);
  Piece piece{std::string(text.substr(at, start - at)),
              std::string(text.substr(start, value - start)),
              std::string(text.substr(value, end - value))};
  if (equals != end) {
    piece.path = parse_key(text.substr(start, equals - start));
  }
  at = end;
  return piece;
}

/// Takes a comment that is all that is left of the line, with the space before it.
std::string take_trail(std::string_view text, size_t& at) {
  const size_t start = text.find_first_not_of(" \t", at);
  if (start == nowhere || text[start] != '#') {
    return "";
  }
  const size_t from = std::exchange(at, token_end(text, start));
  return std::string(text.substr(from, at - from));
}

/// A list or an inline table.
struct Bracketed {
  /// The comment on the line of the opening bracket.
  std::string opening;
  Pieces items;
  /// The comments before the closing one.
  std::string closing;
};

Bracketed split_items(std::string_view code) {
  const std::string_view inner = code.substr(1, code.size() - 2);
  size_t at = 0;
  Bracketed split{take_trail(inner, at)};
  while (skip_space_and_comments(inner, at) < inner.size()) {
    Piece& item = split.items.emplace_back(take_piece(inner, at));
    item.trail = take_trail(inner, at);
    if (const size_t comma = skip_space_and_comments(inner, at); comma < inner.size()) {
      item.lead += comments_in(inner.substr(at, comma - at));
      at = comma + 1;
      item.trail += take_trail(inner, at);
    }
  }
  split.closing = inner.substr(at);
  return split;
}

std::string edit_value(const std::string& code, const Json& before, const Json& after,
                       std::string& orphans);

std::string edit_list(const std::string& code, const Json& meant, const Json& after,
                      std::string& orphans) {
  Bracketed list = split_items(code);
  const Json before =
      meant.is_array() && meant.size() == list.items.size() ? meant : parse_value(code);
  const std::string lead = list.items.empty() ? "" : list.items.front().lead;
  const bool has_lines = lead.find('\n') != nowhere || !comments_in(code).empty();
  const std::string indent = lead.find('\n') == nowhere ? "  " : lead.substr(lead.rfind('\n') + 1);
  const std::vector<size_t> matches = match_items(before, after);
  std::vector<std::string> items;
  for (size_t index = 0; index < after.size(); ++index) {
    Piece item{.code = toml_value(after[index])};
    if (const size_t old = matches[index]; old != nowhere) {
      item = std::exchange(list.items[old], {});
      item.code = edit_value(item.code, before[old], after[index], orphans);
    }
    items.push_back(has_lines ? fmt::format("{}{}{},{}\n", comments_in(item.lead, indent), indent,
                                            item.code, item.trail)
                              : item.code);
  }
  if (!has_lines) {
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  for (const Piece& removed : list.items) {
    items.push_back(comments_in(removed.lead + removed.code + removed.trail, indent));
  }
  return fmt::format("[{}\n{}{}]", list.opening, fmt::join(items, ""),
                     comments_in(list.closing, indent));
}

void edit_members(Pieces& pieces, const KeyPath& table, const Json& before, const Json& after);

std::string edit_inline_table(const std::string& code, const Json& before, const Json& after,
                              std::string& orphans) {
  Pieces members = split_items(code).items;
  // A first piece that is no header keeps everything inline.
  members.insert(members.begin(), {.key = "{"});
  edit_members(members, {}, before, after);
  std::vector<std::string> kept;
  for (const Piece& member : std::span(members).subspan(1)) {
    orphans += comments_in(member.lead);
    if (!member.code.empty()) {
      kept.push_back(member.key + member.code);
    }
  }
  return kept.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(kept, ", "));
}

/// Comments that lose their place are added to `orphans`.
std::string edit_value(const std::string& code, const Json& before, const Json& after,
                       std::string& orphans) {
  if (before == after || parse_value(code) == after) {
    return code;
  }
  if (code.starts_with('[') && after.is_array()) {
    return edit_list(code, before, after, orphans);
  }
  if (code.starts_with('{') && after.is_object()) {
    return edit_inline_table(code, before, after, orphans);
  }
  orphans += comments_in(code);
  return toml_value(after);
}

/// The last has no code, and holds what follows the last statement. `text` ends its last line.
Pieces split_statements(std::string_view text) {
  Pieces statements;
  KeyPath table;
  size_t at = 0;
  while (skip_space_and_comments(text, at) < text.size()) {
    Piece& statement = statements.emplace_back(take_piece(text, at));
    statement.trail = text.substr(at, text.find('\n', at) - at);
    at += statement.trail.size() + 1;
    if (statement.is_header()) {
      const size_t brackets = statement.code.starts_with("[[") ? 2 : 1;
      table = parse_key(statement.code.substr(brackets, statement.code.size() - (2 * brackets)));
    }
    statement.path.insert(statement.path.begin(), table.begin(), table.end());
  }
  statements.push_back({std::string(text.substr(at))});
  return statements;
}

Pieces new_statements(const std::string& text) {
  Pieces statements = split_statements(text);
  statements.pop_back();
  return statements;
}

/// The part of a lead that comes before the indent of its statement.
size_t whole_lines(const std::string& lead) {
  return lead.rfind('\n') + 1;
}

/// Leaves only its comments, which are no longer of any table.
void remove_statement(Piece& piece) {
  piece = {piece.lead.substr(0, whole_lines(piece.lead)) + comments_in(piece.code + piece.trail)};
}

bool is_list_header(const Piece& piece, const KeyPath& path) {
  return piece.is_header() && piece.code.starts_with("[[") && piece.path == path;
}

/// Takes from a header the comments that an empty line sets apart, and so are not its own.
std::string take_heading(Piece& header) {
  const size_t gap = ("\n" + header.lead).rfind("\n\n");
  std::string heading = header.lead.substr(0, gap == nowhere ? 0 : gap);
  header.lead.erase(0, heading.size());
  return heading;
}

/// Takes the `[[path]]` tables out of `pieces`.
std::vector<Pieces> take_tables(Pieces& pieces, const KeyPath& path) {
  std::vector<Pieces> tables;
  Pieces others;
  for (Piece& piece : pieces) {
    if (is_list_header(piece, path)) {
      tables.emplace_back();
    }
    (starts_with(piece.path, path) ? tables.back() : others).push_back(std::move(piece));
  }
  pieces = std::move(others);
  return tables;
}

void edit_tables(Pieces& pieces, const KeyPath& path, const Json& meant, const Json& after) {
  const ptrdiff_t place = std::ranges::find(pieces, path, &Piece::path) - pieces.begin();
  std::vector<Pieces> tables = take_tables(pieces, path);
  const Json before = meant.is_array() && meant.size() == tables.size() ? meant : Json::array();
  const std::vector<size_t> matches = match_items(before, after);
  Piece& first = tables.front().front();
  const bool opens_file = place == 1 && pieces.front().code.empty();
  Pieces edited = {{opens_file ? std::exchange(first.lead, "") : take_heading(first)}};
  // The heading above a table that goes passes to the next.
  std::string headings;
  for (size_t old = 0; old < tables.size(); ++old) {
    Piece& header = tables[old].front();
    if (std::ranges::count(matches, old) == 0) {
      headings += take_heading(header);
    } else {
      header.lead.insert(0, std::exchange(headings, ""));
    }
  }
  for (size_t index = 0; index < after.size(); ++index) {
    Pieces table;
    if (const size_t old = matches[index]; old != nowhere) {
      table = std::move(tables[old]);
      edit_members(table, path, before[old], after[index]);
    } else {
      table = new_statements(
          fmt::format("\n[[{}]]\n{}", dotted(path), toml_table(after[index], dotted(path) + ".")));
    }
    std::ranges::move(table, std::back_inserter(edited));
  }
  edited.push_back({headings});
  pieces.insert(pieces.begin() + place, edited.begin(), edited.end());
}

/// As a dotted key, after the last key under the nearest header that it can go under.
void add_member(Pieces& pieces, const KeyPath& path, const Json& value) {
  if (is_list_of_tables(value) && pieces.front().is_header()) {
    const KeyPath table(path.begin(), path.end() - 1);
    std::ranges::move(new_statements(toml_table({{path.back(), value}},
                                                table.empty() ? "" : dotted(table) + ".")),
                      std::back_inserter(pieces));
    return;
  }
  size_t header = 0;
  for (size_t index = 1; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    if (piece.is_header() && starts_with(path, piece.path) &&
        piece.path.size() > pieces[header].path.size()) {
      header = index;
    }
  }
  size_t last = header;
  for (size_t index = header + 1;
       index < pieces.size() && (!pieces[index].is_header() || pieces[index].code.empty());
       ++index) {
    last = pieces[index].code.empty() ? last : index;
  }
  const std::string& lead = pieces[last].lead;
  Piece added{.lead = lead.substr(whole_lines(lead)),
              .key = dotted(std::span(path).subspan(pieces[header].path.size())) + " = ",
              .code = toml_value(value),
              .path = path};
  pieces.insert(pieces.begin() + static_cast<ptrdiff_t>(last + 1), std::move(added));
}

void edit_member(Pieces& pieces, const KeyPath& path, const Json& before, const Json& after) {
  const auto own = std::ranges::find(pieces, path, &Piece::path);
  const bool is_key = own != pieces.end() && !own->is_header();
  const bool is_list = own != pieces.end() && is_list_header(*own, path);
  if (is_key && !after.is_null()) {
    std::string orphans;
    own->code = edit_value(own->code, before, after, orphans);
    own->lead.insert(whole_lines(own->lead), orphans);
  } else if (is_list && after.is_array() && !after.empty() &&
             std::ranges::all_of(after, &Json::is_object)) {
    edit_tables(pieces, path, before, after);
  } else if (!is_key && !is_list && (after.is_null() ? before : after).is_object()) {
    edit_members(pieces, path, before, after);
  } else {
    for (Piece& piece : pieces) {
      if (starts_with(piece.path, path)) {
        remove_statement(piece);
      }
    }
    if (!after.is_null()) {
      add_member(pieces, path, after);
    }
  }
}

/// `pieces` are those of one `[[table]]` or of the whole document, and start with its header.
/// `table` is that, or a table within it.
void edit_members(Pieces& pieces, const KeyPath& table, const Json& before, const Json& after) {
  for (const std::string& key : changed_keys(before, after)) {
    KeyPath path = table;
    path.push_back(key);
    edit_member(pieces, path, member_of(before, key), member_of(after, key));
  }
}

}  // namespace

std::string edit_toml(const std::string& text, const Json& before, const Json& after) {
  if (before == after) {
    return text;
  }
  Pieces statements = split_statements(text.ends_with('\n') ? text : text + "\n");
  const std::string ending = statements.back().lead;
  statements.pop_back();
  // The top has no header.
  statements.insert(statements.begin(), Piece());
  edit_members(statements, {}, before, after);
  std::string edited;
  for (const Piece& statement : statements) {
    edited += statement.lead + statement.key + statement.code + statement.trail +
              (statement.code.empty() ? "" : "\n");
  }
  return edited + ending;
}

}  // namespace shaderlens
// NOLINTEND(misc-no-recursion)
