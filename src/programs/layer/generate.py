"""Writes the layer's knowledge of Vulkan from the registry: generate.py VK.XML VULKAN_CORE.H FOLDER

vulkan.hpp  the table of a device's functions, and each command's arguments as a structure
vulkan.inc  the hooks that log commands, their replay, deep copies, and descriptions in JSON
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

DESCRIBED = [
    "VkBufferCreateInfo",
    "VkBufferViewCreateInfo",
    "VkComputePipelineCreateInfo",
    "VkDescriptorSetLayoutCreateInfo",
    "VkFramebufferCreateInfo",
    "VkGraphicsPipelineCreateInfo",
    "VkImageCreateInfo",
    "VkImageViewCreateInfo",
    "VkPipelineLayoutCreateInfo",
    "VkRayTracingPipelineCreateInfoKHR",
    "VkRenderPassCreateInfo",
    "VkRenderPassCreateInfo2",
    "VkSamplerCreateInfo",
]
# Those whose arguments capture/tracker.cpp and capture/dynamic_state.cpp read.
DESCRIBED_COMMANDS = re.compile(
    r"""Cmd(
        Begin(RenderPass2?|Rendering) | Bind(DescriptorSets|IndexBuffer|VertexBuffers)2?
      | Push(Constants|DescriptorSet)2? | Dispatch(Base|Indirect)?
      | Draw(Indexed)?(Indirect(Count)?)? | DrawMeshTasks(Indirect(Count)?)?EXT
      | Clear(Attachments|ColorImage|DepthStencilImage) | (Fill|Update)Buffer | CopyQueryPoolResults
      | (Blit|Resolve)Image2? | Copy(Buffer|Image|BufferToImage|ImageToBuffer)2?
      | Set(Viewport|Scissor)(WithCount)?
      | Set(Alpha|Blend|ColorWrite|Cull|DepthBounds|Front|LineWidth|Logic|Patch|Polygon)\w*
      | Set(ColorBlend(Enable|Equation)|DepthClampEnable|RasterizationSamples|SampleMask)EXT
      | Set(DepthBias(Enable)?|Depth(Test|Write)Enable|DepthCompareOp|RasterizerDiscardEnable)
      | Set(Primitive\w+|Stencil\w+|VertexInputEXT)
    )""",
    re.VERBOSE,
)
DESCRIBED_IN_CHAINS = [
    "VkGraphicsPipelineLibraryCreateInfoEXT",
    "VkPipelineCreateFlags2CreateInfo",
    "VkPipelineLibraryCreateInfoKHR",
    "VkPipelineRasterizationConservativeStateCreateInfoEXT",
    "VkPipelineRasterizationDepthClipStateCreateInfoEXT",
    "VkPipelineRasterizationLineStateCreateInfo",
    "VkPipelineRasterizationProvokingVertexStateCreateInfoEXT",
    "VkPipelineRenderingCreateInfo",
    "VkPipelineRobustnessCreateInfo",
    "VkPipelineShaderStageRequiredSubgroupSizeCreateInfo",
    "VkPipelineTessellationDomainOriginStateCreateInfo",
    "VkPipelineVertexInputDivisorStateCreateInfo",
    "VkPipelineViewportDepthClipControlCreateInfoEXT",
    "VkRenderPassAttachmentBeginInfo",
    "VkRenderPassFragmentDensityMapCreateInfoEXT",
    "VkRenderPassMultiviewCreateInfo",
    "VkSamplerReductionModeCreateInfo",
    "VkSamplerYcbcrConversionInfo",
    "VkWriteDescriptorSetInlineUniformBlock",
]
# The registry does not say when their pointers count, or how far they reach: see copies.cpp.
COPIED_BY_HAND = [
    "CmdBuildAccelerationStructuresKHR",
    "CmdPushDescriptorSetWithTemplate",
    "VkAccelerationStructureBuildGeometryInfoKHR",
    "VkDescriptorSetLayoutBinding",
    "VkPushDescriptorSetWithTemplateInfo",
    "VkWriteDescriptorSet",
]
# No driver follows these pointers for a command.
OPAQUE_POINTERS = ["hostAddress", "pCheckpointMarker"]


@dataclass
class Member:
    name: str
    type: str
    declaration: str
    attributes: dict[str, str]

    @property
    def depth(self) -> int:
        return self.declaration.count("*")

    @property
    def is_array(self) -> bool:
        return "[" in self.declaration


def is_for_vulkan(element: ElementTree.Element) -> bool:
    return "vulkan" in element.get("api", "vulkan").split(",")


def read_members(parent: ElementTree.Element, tag: str) -> list[Member]:
    members = []
    for element in filter(is_for_vulkan, parent.findall(tag)):
        for comment in element.findall("comment"):
            element.remove(comment)
        name, kind = element.findtext("name", ""), element.findtext("type", "")
        member = Member(name, kind, " ".join("".join(element.itertext()).split()), element.attrib)
        if tag == "param" and (size := re.search(r"\[(\d+)\]", member.declaration)):
            member = Member(name, kind, f"const {kind}* {name}", {"len": size[1]})
        members.append(member)
    return members


class Registry:
    """What the header declares, which leaves out other platforms and provisional extensions."""

    def __init__(self, root: ElementTree.Element, header: str) -> None:
        header = re.sub(r"#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", "", header, flags=re.DOTALL)
        self.declared = set(re.findall(r"\w+", header))
        self.extensions = re.findall(r'_EXTENSION_NAME +"(\w+)"', header)
        self.structures: dict[str, list[Member]] = {}
        self.unions: set[str] = set()
        self.bases: dict[str, list[str]] = {}
        self.type_aliases: dict[str, str] = {}
        for element in filter(is_for_vulkan, root.findall("types/type")):
            name = element.get("name", "")
            if element.get("category") not in ("struct", "union") or name not in self.declared:
                continue
            if alias := element.get("alias"):
                self.type_aliases[name] = alias
                continue
            self.structures[name] = read_members(element, "member")
            self.bases[name] = element.get("structextends", "").split(",")
            if element.get("category") == "union":
                self.unions.add(name)
        self.read_functions(root)
        for members in self.structures.values():
            for member in members:
                member.type = self.type_aliases.get(member.type, member.type)

    def read_functions(self, root: ElementTree.Element) -> None:
        # An extension's name comes first, since a device has it only if that was enabled.
        self.spellings: dict[str, list[str]] = {}
        self.results: dict[str, str] = {}
        elements = list(filter(is_for_vulkan, root.findall("commands/command")))
        for element in elements:
            name = element.findtext("proto/name", "")
            owner = element.findtext("param/type")
            if name in self.declared and owner in ("VkDevice", "VkQueue", "VkCommandBuffer"):
                self.spellings[name] = [name]
                if name.startswith("vkCmd"):
                    self.results[name] = element.findtext("proto/type", "")
                    self.structures[name[2:]] = read_members(element, "param")[1:]
        for element in elements:
            if element.get("alias") in self.spellings:
                self.spellings[element.attrib["alias"]].insert(0, element.attrib["name"])

    def tag_of(self, name: str) -> str | None:
        members = self.structures[name]
        tag = members[0].attributes.get("values") if members else None
        return tag if tag in self.declared else None

    def reachable(self, roots: list[str], *, through_chains: bool) -> list[str]:
        found = list(roots)
        for name in found:
            inner = [each.type for each in self.structures[name] if each.type in self.structures]
            if through_chains:
                inner += [each for each, bases in self.bases.items() if name in bases]
            found += [each for each in dict.fromkeys(inner) if each not in found]
        return found

    def has_pointers(self, name: str) -> bool:
        return any(
            each.name not in OPAQUE_POINTERS and (each.depth > 0 or self.has_pointers(each.type))
            for each in self.structures.get(name, [])
        )


def length_of(member: Member, siblings: list[Member]) -> str:
    text = member.attributes.get("altlen") or member.attributes.get("len", "1").split(",")[0]
    names = {each.name for each in siblings}
    return re.sub(r"(?<![\w>])\w+", lambda word: "value." * (word[0] in names) + word[0], text)


def copy_statement(registry: Registry, member: Member, siblings: list[Member], owner: str) -> str:
    place = f"{owner}.{member.name}"
    if member.name in OPAQUE_POINTERS:
        return ""
    if member.name == "pNext":
        return f"{place} = own_chain(arena, {place});"
    if member.depth == 0:
        return copy_embedded(registry, member, place)
    if member.depth == 1 and member.type == "char":
        return f"{place} = arena.copy_text({place});"
    is_sized = member.type != "void" or "len" in member.attributes
    if member.depth > 1 or not is_sized or member.type.startswith("StdVideo"):
        return f"arena.is_whole = arena.is_whole && {place} == nullptr;"
    length = length_of(member, siblings)
    if stride := member.attributes.get("stride"):
        return f"{place} = arena.copy_strided({place}, {length}, value.{stride});"
    if registry.has_pointers(member.type):
        return f"{place} = own_array(arena, {place}, {length});"
    return f"{place} = arena.copy({place}, {length});"


def copy_embedded(registry: Registry, member: Member, place: str) -> str:
    if not registry.has_pointers(member.type):
        return ""
    selector = member.attributes.get("selector")
    if member.is_array or (member.type in registry.unions and not selector):
        return "arena.is_whole = false;"
    if member.type not in registry.unions:
        return f"own(arena, {place});"
    statements = []
    for choice in registry.structures[member.type]:
        cases = choice.attributes.get("selection", "").split(",")
        tests = [f"value.{selector} == {case}" for case in cases if case in registry.declared]
        if tests and (statement := copy_statement(registry, choice, [], place)):
            statements.append(f"if ({' || '.join(tests)}) {{ {statement} }}")
    return " ".join(statements)


def copied_structures(registry: Registry) -> list[str]:
    roots = [name[2:] for name in registry.results] + DESCRIBED
    names = registry.reachable(roots, through_chains=True)
    return [name for name in names if registry.has_pointers(name) and name not in registry.unions]


def write_copies(registry: Registry) -> list[str]:
    names = copied_structures(registry)
    lines = []
    for name in names:
        if name not in COPIED_BY_HAND:
            members = registry.structures[name]
            body = [copy_statement(registry, each, members, "value") for each in members]
            lines += [f"void own(Arena& arena, [[maybe_unused]] {name}& value) {{", *body, "}"]
    lines += ["void own_link(Arena& arena, VkBaseOutStructure& link) {", "switch (link.sType) {"]
    lines += [
        f"case {tag}: return own(arena, reinterpret_cast<{name}&>(link));"
        for name in names
        if (tag := registry.tag_of(name))
    ]
    lines += ["default: link.pNext = own_chain(arena, link.pNext);", "}}"]
    lines += ["size_t size_of_structure(VkStructureType type) {", "switch (type) {"]
    lines += [
        f"case {tag}: return sizeof({name});"
        for name in registry.structures
        if (tag := registry.tag_of(name))
    ]
    return [*lines, "default: return 0;", "}}"]


def describe_statement(member: Member, siblings: list[Member]) -> str:
    value = f"value.{member.name}"
    if member.name == "pNext":
        value = f"describe_chain({value})"
    elif member.is_array:
        value = f"describe_array({value}, std::size({value}))"
    elif member.depth > 0 and member.type != "char" and "len" in member.attributes:
        value = f"describe_array({value}, {length_of(member, siblings)})"
    elif member.type == "void":
        return ""
    elif member.depth > 0 and member.type != "char":
        value = f"{value} == nullptr ? Json() : describe(*{value})"
    else:
        value = f"describe({value})"
    return f'put(object, "{member.name}", {value});'


def described_commands(registry: Registry) -> list[str]:
    return [name[2:] for name in registry.results if DESCRIBED_COMMANDS.fullmatch(name[2:])]


def described_structures(registry: Registry) -> list[str]:
    roots = DESCRIBED + described_commands(registry) + DESCRIBED_IN_CHAINS
    return registry.reachable(roots, through_chains=False)


def write_descriptions(registry: Registry) -> list[str]:
    lines = []
    for name in described_structures(registry):
        members = registry.structures[name]
        lines += [f"Json describe(const {name}& value) {{", "Json object = Json::object();"]
        lines += [*(describe_statement(each, members) for each in members), "return object;", "}"]
    lines += ["Json describe_link(const VkBaseInStructure& link) {", "switch (link.sType) {"]
    lines += [
        f"case {registry.tag_of(name)}: return describe(reinterpret_cast<const {name}&>(link));"
        for name in DESCRIBED_IN_CHAINS
    ]
    lines += ["default: return {};", "}}"]
    lines += ["Json describe_arguments(const Call& call) {", "Json object = Json::object();"]
    lines += ["switch (call.command) {"]
    for name in registry.results:
        if name.startswith(("vkCmdDraw", "vkCmdDispatch", "vkCmdTraceRays")):
            lines += [f"case Command::{name[2:]}:"]
            lines += [
                f'put(object, "{each.name}", call.as<{name[2:]}>().{each.name});'
                for each in registry.structures[name[2:]]
                if each.depth == 0 and each.type in ("uint32_t", "int32_t")
            ]
            lines += ["break;"]
    lines += ["default: break;", "}", "return object;", "}"]
    lines += ["Json describe_command(const Call& call) {", "switch (call.command) {"]
    lines += [
        f"case Command::{name}: return describe(call.as<{name}>());"
        for name in described_commands(registry)
    ]
    return [*lines, "default: return Json::object();", "}}"]


def write_commands(registry: Registry) -> list[str]:
    hooks, cases = [], []
    for name, result in registry.results.items():
        members = registry.structures[name[2:]]
        parameters = ", ".join(["VkCommandBuffer handle", *(each.declaration for each in members)])
        names = [each.name for each in members]
        hooks += [
            f"static {result} VKAPI_CALL log_{name}({parameters}) {{",
            f"const Functions& next_layer = log_call(handle, {name[2:]}{{{', '.join(names)}}});",
            f"return next_layer.{name}({', '.join(['handle', *names])});",
            "}",
        ]
        arguments = ["handle", *(f"call.as<{name[2:]}>().{each}" for each in names)]
        cases += [f"case Command::{name[2:]}: next.{name}({', '.join(arguments)}); return;"]
    lines = [
        *hooks,
        "void replay(const Functions& next, VkCommandBuffer handle, const Call& call) {",
    ]
    lines += ["switch (call.command) {", *cases, "}}"]
    lines += ["std::span<const FunctionName> function_names() {"]
    lines += ["static const FunctionName names[] = {"]
    for name, spellings in registry.spellings.items():
        hook = f"as_function(log_{name})" if name in registry.results else "nullptr"
        lines += [
            f'{{"{each}", "{name}", offsetof(Functions, {name}), {hook}}},' for each in spellings
        ]
    lines += ["};", "return names;", "}", "std::string_view name_of(Command command) {"]
    lines += ["static const char* const names[] = {", *(f'"{name}",' for name in registry.results)]
    lines += ["};", "return names[static_cast<size_t>(command)];", "}"]
    lines += ["std::span<const char* const> known_extensions() {"]
    lines += [
        "static const char* const names[] = {",
        *(f'"{name}",' for name in registry.extensions),
    ]
    return [*lines, "};", "return names;", "}"]


def write_header(registry: Registry) -> list[str]:
    lines = ["struct Functions {", *(f"PFN_{name} {name};" for name in registry.spellings), "};"]
    lines += [
        "enum class Command : uint16_t {",
        *(f"{name[2:]}," for name in registry.results),
        "};",
    ]
    for name in registry.results:
        lines += [f"struct {name[2:]} {{", f"static constexpr Command id = Command::{name[2:]};"]
        for member in registry.structures[name[2:]]:
            text = member.declaration
            lines += [(text if member.depth else text.removeprefix("const ")) + ";"]
        lines += ["};"]
    lines += [f"void own(Arena& arena, {name}& value);" for name in copied_structures(registry)]
    return lines + [
        f"Json describe(const {name}& value);" for name in described_structures(registry)
    ]


def main() -> None:
    registry_path, header_path, folder = map(Path, sys.argv[1:])
    registry = Registry(ElementTree.parse(registry_path).getroot(), header_path.read_text())
    code = write_commands(registry) + write_copies(registry) + write_descriptions(registry)
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in (("vulkan.hpp", write_header(registry)), ("vulkan.inc", code)):
        body = "\n".join(filter(None, lines))
        (folder / name).write_text(f"namespace shaderlens::layer {{\n{body}\n}}\n")


if __name__ == "__main__":
    main()
