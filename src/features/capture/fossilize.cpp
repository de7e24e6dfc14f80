// Fossilize's stream archives, versions 5 and 6. An entry has 40 hexadecimal digits that end in its
// tag and hash, then four words: its size in the file, its compression, a CRC and its own size. It
// holds JSON; a module's JSON is followed by a zero byte and its SPIR-V, in 7-bit groups.
#include <fmt/format.h>
#include <miniz/miniz.h>

#include <charconv>
#include <cstring>
#include <set>

#include "base/files.hpp"
#include "features/capture/contents.hpp"
#include "features/capture/limits.hpp"
#include "features/capture/readers.hpp"

namespace shaderlens::capture {
namespace {

constexpr size_t archive_header_bytes = 16;
constexpr size_t entry_name_bytes = 40;
constexpr size_t hash_digits = 16;
constexpr uint32_t stored_plain = 1;
constexpr uint32_t stored_deflated = 2;

enum class Tag : uint8_t {
  Application = 0,
  Sampler = 1,
  SetLayout = 2,
  Layout = 3,
  Module = 4,
  RenderPass = 5,
  Graphics = 6,
  Compute = 7,
  Rays = 9,
};

struct EntryHeader {
  uint32_t stored_bytes = 0;
  uint32_t compression = 0;
  uint32_t checksum = 0;
  uint32_t bytes = 0;
};

struct Entry {
  size_t offset = 0;
  EntryHeader header;
  std::string_view stored;

  [[nodiscard]] std::string contents() const {
    check_limit(std::max<size_t>(header.bytes, stored.size()), limits::entry_bytes,
                "bytes in one entry");
    const auto* source = reinterpret_cast<const unsigned char*>(stored.data());
    if (header.checksum != 0 && header.checksum != mz_crc32(MZ_CRC32_INIT, source, stored.size())) {
      damaged(fmt::format("the entry at byte {} has the wrong checksum", offset));
    }
    if (header.compression == stored_plain && header.bytes == stored.size()) {
      return std::string(stored);
    }
    std::string bytes(header.bytes, '\0');
    mz_ulong size = header.bytes;
    if (header.compression != stored_deflated ||
        mz_uncompress(reinterpret_cast<unsigned char*>(bytes.data()), &size, source,
                      stored.size()) != MZ_OK ||
        size != header.bytes) {
      damaged(fmt::format("the entry at byte {} cannot be decompressed", offset));
    }
    return bytes;
  }
};

uint64_t read_hexadecimal(std::string_view digits) {
  uint64_t number = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    damaged("a hash is not a hexadecimal number");
  }
  return number;
}

Tree bytes_of_base64(const std::string& text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Tree bytes = Tree::array();
  uint32_t bits = 0;
  unsigned count = 0;
  for (const char letter : std::string_view(text).substr(0, text.find('='))) {
    if (digits.find(letter) == std::string_view::npos) {
      damaged("a specialisation's data is not base64");
    }
    bits = (bits << 6 & 0xffffU) | static_cast<uint32_t>(digits.find(letter));
    if (count += 6; count >= 8) {
      count -= 8;
      bytes.push_back(bits >> count & 0xffU);
    }
  }
  return bytes;
}

/// Fossilize leaves out the `p` of a pointer's name, and shortens a few names.
std::string vulkan_name(const std::string& name, const std::string& owner) {
  static const std::set<std::string> pointers = {"attachments",
                                                 "bindings",
                                                 "colorAttachmentFormats",
                                                 "colorAttachments",
                                                 "colorBlendState",
                                                 "data",
                                                 "depthStencilAttachment",
                                                 "depthStencilState",
                                                 "immutableSamplers",
                                                 "dynamicState",
                                                 "inputAssemblyState",
                                                 "inputAttachments",
                                                 "libraries",
                                                 "libraryInfo",
                                                 "mapEntries",
                                                 "multisampleState",
                                                 "name",
                                                 "pushConstantRanges",
                                                 "rasterizationState",
                                                 "setLayouts",
                                                 "specializationInfo",
                                                 "stages",
                                                 "subpasses",
                                                 "tessellationState",
                                                 "vertexInputState",
                                                 "viewMasks"};
  if (owner == "pVertexInputState" && (name == "attributes" || name == "bindings")) {
    return name == "bindings" ? "pVertexBindingDescriptions" : "pVertexAttributeDescriptions";
  }
  if (owner == "pDynamicState" && name == "dynamicState") {
    return "pDynamicStates";
  }
  return pointers.contains(name)
             ? fmt::format("p{:c}{}", static_cast<char>(std::toupper(name.front())), name.substr(1))
             : name;
}

// NOLINTNEXTLINE(misc-no-recursion): parse_tree() bounds the depth.
Tree as_vulkan(const Tree& value, const std::string& name) {
  if (value.is_string() && name == "pData") {
    return bytes_of_base64(value.get_ref<const std::string&>());
  }
  if (value.is_string() &&
      (name == "module" || name == "layout" || name == "renderPass" || name == "pSetLayouts" ||
       name == "pLibraries" || name == "pImmutableSamplers")) {
    return read_hexadecimal(value.get_ref<const std::string&>());
  }
  if (!value.is_structured()) {
    return value;
  }
  Tree converted;
  for (const auto& item : value.items()) {
    if (value.is_array()) {
      converted.push_back(as_vulkan(item.value(), name));
    } else {
      const std::string own_name = vulkan_name(item.key(), name);
      converted[own_name] = as_vulkan(item.value(), own_name);
    }
  }
  return converted;
}

/// Fossilize writes names in whatever bytes the application gave, and floats that JSON has no word
/// for as `NaN` or `Infinity`.
Tree parse_entry(std::string_view bytes) {
  const std::string text = decode_text(std::string(bytes));
  std::string plain;
  bool is_quoted = false;
  for (std::string_view rest = text; !rest.empty();) {
    constexpr std::array<std::string_view, 4> words = {"NaN", "-NaN", "Infinity", "-Infinity"};
    const auto* word =
        is_quoted ? words.end()
                  : std::ranges::find_if(words, [&](auto each) { return rest.starts_with(each); });
    const std::string_view next =
        word != words.end() ? *word : rest.substr(0, rest.front() == '\\' ? 2 : 1);
    plain += word != words.end() ? "null" : next;
    is_quoted = is_quoted != (next == "\"");
    rest.remove_prefix(next.size());
  }
  return parse_tree(plain);
}

/// An entry is `{"version": 6, "graphicsPipelines": {HASH: ...}}`, and so on.
const Tree& object_in(const Tree& entry, uint64_t hash) {
  const std::string name = fmt::format("{:016x}", hash);
  for (const Tree& group : entry) {
    if (group.is_object() && group.contains(name)) {
      return group[name];
    }
  }
  damaged(fmt::format("the entry {} holds another object", name));
}

std::string read_module(const Entry& entry, uint64_t hash) {
  const std::string bytes = entry.contents();
  const size_t end = std::min(bytes.find('\0'), bytes.size());
  const Tree described = parse_tree(std::string_view(bytes).substr(0, end));
  const Tree& module = object_in(described, hash);
  if (const std::string code = text(module, "code", limits::entry_bytes); !code.empty()) {
    const auto plain = bytes_of_base64(code).get<std::vector<uint8_t>>();
    return {plain.begin(), plain.end()};
  }
  const std::string_view groups = std::string_view(bytes).substr(
      std::min(end + 1 + word(module, "varintOffset"), bytes.size()), word(module, "varintSize"));
  std::string code;
  uint32_t number = 0;
  unsigned shift = 0;
  for (const unsigned char group : groups) {
    if (shift >= 32) {
      damaged("a module has a word of over 32 bits");
    }
    number |= (group & 0x7fU) << shift;
    shift += 7;
    if (group < 0x80) {
      code.append(reinterpret_cast<const char*>(&number), sizeof(number));
      number = 0;
      shift = 0;
    }
  }
  if (shift != 0 || code.size() != word(module, "codeSize")) {
    damaged("a module has another size than it states");
  }
  check_limit(code.size(), limits::entry_bytes, "bytes in one module");
  return code;
}

void take_entry(const Entry& entry, Tag tag, uint64_t hash, CaptureContents& contents,
                Capture& capture) {
  static const std::map<Tag, ObjectKind> kinds = {
      {Tag::Sampler, ObjectKind::Sampler},   {Tag::SetLayout, ObjectKind::SetLayout},
      {Tag::Layout, ObjectKind::Layout},     {Tag::RenderPass, ObjectKind::RenderPass},
      {Tag::Graphics, ObjectKind::Pipeline}, {Tag::Compute, ObjectKind::Pipeline},
      {Tag::Rays, ObjectKind::Pipeline}};
  if (tag == Tag::Module) {
    contents.add_module(hash, [=] { return read_module(entry, hash); });
  } else if (kinds.contains(tag)) {
    contents.add(kinds.at(tag), hash,
                 {entry.header.bytes,
                  [=] { return as_vulkan(object_in(parse_entry(entry.contents()), hash), ""); }});
  } else if (tag == Tag::Application && capture.application.empty()) {
    try {
      const Tree about = parse_entry(entry.contents());
      const std::string name = name_in(member(about, "applicationInfo"), "applicationName");
      capture.application = name.empty() ? "unnamed" : name;
      contents.robust_access = flag(member(about, "physicalDeviceFeatures"), "robustBufferAccess");
    } catch (const Error& error) {
      capture.application = "unnamed";
      warn(capture,
           std::string("the application's name and features are not known: ") + error.what());
    }
  }
}

}  // namespace

Capture read_fossilize(std::string_view bytes, std::shared_ptr<const void> memory) {
  if (bytes.size() < archive_header_bytes || !bytes.starts_with(fossilize_magic)) {
    damaged("its header is not that of a Fossilize archive");
  }
  if (const unsigned version = static_cast<unsigned char>(bytes[archive_header_bytes - 1]);
      version != 5 && version != 6) {
    throw Error(Status::InputFailed,
                fmt::format("this Fossilize archive has version {}; versions 5 and 6 can be read",
                            version));
  }
  Capture capture{.kind = CaptureKind::Fossilize};
  auto contents = std::make_shared<CaptureContents>();
  contents->memory = std::move(memory);
  size_t unnamed = 0;
  for (std::string_view rest = bytes.substr(archive_header_bytes); !rest.empty();) {
    constexpr size_t before_contents = entry_name_bytes + sizeof(EntryHeader);
    Entry entry{bytes.size() - rest.size()};
    if (rest.size() >= before_contents) {
      std::memcpy(&entry.header, &rest[entry_name_bytes], sizeof(EntryHeader));
    }
    if (rest.size() < before_contents + entry.header.stored_bytes) {
      warn(capture,
           fmt::format(
               "the last entry is cut off, as Fossilize allows, so the last {} bytes are left out",
               rest.size()));
      break;
    }
    entry.stored = rest.substr(before_contents, entry.header.stored_bytes);
    const std::string_view name =
        rest.substr(entry_name_bytes - (2 * hash_digits), 2 * hash_digits);
    if (name.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
      check_limit(++unnamed, limits::warnings, "entries with a damaged name");
      warn(capture,
           fmt::format("the entry at byte {} is left out: its name is damaged", entry.offset));
    } else if (const uint64_t tag = read_hexadecimal(name.substr(0, hash_digits));
               tag <= static_cast<uint64_t>(Tag::Rays)) {
      take_entry(entry, static_cast<Tag>(tag), read_hexadecimal(name.substr(hash_digits)),
                 *contents, capture);
    }
    rest.remove_prefix(before_contents + entry.stored.size());
  }
  list_pipelines(std::move(contents), capture);
  return capture;
}

}  // namespace shaderlens::capture
