"""The parts of glTF's JSON that hold shape, motion and colour. All else is ignored."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import field

Index = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
Stride = Annotated[int, msgspec.Meta(ge=0, le=256)]

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
LANES = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = 4, 5, 6

DRACO = "KHR_draco_mesh_compression"
MESHOPT = "EXT_meshopt_compression"
RATIFIED_MESHOPT = "KHR_meshopt_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
QUANTIZATION = "KHR_mesh_quantization"
VISIBILITY = "KHR_node_visibility"

REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT = 10497, 33071, 33648


class Part(msgspec.Struct, rename="camel", frozen=True):
    """A JSON object."""


class Buffer(Part, frozen=True):
    uri: str | None = None


class Meshopt(Part, frozen=True):
    buffer: Index
    byte_length: Index
    byte_stride: Stride
    count: Index
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Index = 0
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class ViewExtensions(Part, frozen=True):
    meshopt: Meshopt | None = field(name=MESHOPT, default=None)
    ratified_meshopt: Meshopt | None = field(name=RATIFIED_MESHOPT, default=None)


class BufferView(Part, frozen=True):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Stride = 0
    extensions: ViewExtensions = ViewExtensions()


class SparseIndices(Part, frozen=True):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Index = 0


class SparseValues(Part, frozen=True):
    buffer_view: Index
    byte_offset: Index = 0


class Sparse(Part, frozen=True):
    count: Index
    indices: SparseIndices
    values: SparseValues


class Accessor(Part, frozen=True):
    component_type: int
    count: Index
    type: str
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(Part, frozen=True):
    buffer_view: Index
    attributes: dict[str, Index]


class PrimitiveExtensions(Part, frozen=True):
    draco: Draco | None = field(name=DRACO, default=None)


class Primitive(Part, frozen=True):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: int = TRIANGLES
    extensions: PrimitiveExtensions = PrimitiveExtensions()


class Model(Part, frozen=True):
    """What glTF calls a mesh."""

    primitives: tuple[Primitive, ...] = ()


class Instancing(Part, frozen=True):
    attributes: dict[str, Index]


class Visibility(Part, frozen=True):
    visible: bool = True


class NodeExtensions(Part, frozen=True):
    visibility: Visibility = field(name=VISIBILITY, default=Visibility())
    instancing: Instancing | None = field(name=INSTANCING, default=None)


class Node(Part, frozen=True):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    skin: Index | None = None
    matrix: Annotated[tuple[float, ...], msgspec.Meta(min_length=16, max_length=16)] | None = None
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    extensions: NodeExtensions = NodeExtensions()


class Scene(Part, frozen=True):
    nodes: tuple[Index, ...] = ()


class Skin(Part, frozen=True):
    joints: Annotated[tuple[Index, ...], msgspec.Meta(min_length=1)]
    inverse_bind_matrices: Index | None = None


class Target(Part, frozen=True):
    path: str
    node: Index | None = None


class Channel(Part, frozen=True):
    sampler: Index
    target: Target


class Sampler(Part, frozen=True):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Part, frozen=True):
    name: str = ""
    channels: tuple[Channel, ...] = ()
    samplers: tuple[Sampler, ...] = ()


class TextureTransform(Part, frozen=True):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0
    scale: tuple[float, float] = (1, 1)
    tex_coord: Index | None = None


class TextureUseExtensions(Part, frozen=True):
    transform: TextureTransform = field(name="KHR_texture_transform", default=TextureTransform())


class TextureUse(Part, frozen=True):
    index: Index
    tex_coord: Index = 0
    extensions: TextureUseExtensions = TextureUseExtensions()


class Look(Part, frozen=True):
    base_color_factor: tuple[float, float, float, float] = (1, 1, 1, 1)
    base_color_texture: TextureUse | None = None


class Material(Part, frozen=True):
    pbr_metallic_roughness: Look = Look()
    double_sided: bool = False


class TextureSource(Part, frozen=True):
    source: Index | None = None


class TextureExtensions(Part, frozen=True):
    webp: TextureSource = field(name="EXT_texture_webp", default=TextureSource())
    avif: TextureSource = field(name="EXT_texture_avif", default=TextureSource())


class Texture(Part, frozen=True):
    source: Index | None = None
    sampler: Index | None = None
    extensions: TextureExtensions = TextureExtensions()


class TextureSampler(Part, frozen=True):
    wrap_s: int = REPEAT
    wrap_t: int = REPEAT


class Picture(Part, frozen=True):
    uri: str | None = None
    buffer_view: Index | None = None


class Asset(Part, frozen=True):
    version: str
    extras: Any = None


class Root(Part, frozen=True):
    asset: Asset
    extensions_used: tuple[str, ...] = ()
    extensions_required: tuple[str, ...] = ()
    scene: Index = 0
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Model, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    samplers: tuple[TextureSampler, ...] = ()
    images: tuple[Picture, ...] = ()
