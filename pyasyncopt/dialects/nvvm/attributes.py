"""The attributes of `nvvm`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.attributes import ArrayAttr, StringAttr
from pyasyncopt.ir.constraints import ARRAY_ATTR, DICTIONARY_ATTR, AttrConstraint, attr_of_family
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.parameters import BOOLEAN, INT32, TEXT

DIALECT: Final = Dialect("nvvm")

# Written `#nvvm.mem_scope<cta>`.
_BRACKETED: Final = {
    "block_scale_format": "ue8m0 ue4m3",
    "block_scale_kind": "mxf8f6f4 mxf4 mxf4nvf4",
    "cta_group": "cta_1 cta_2",
    "dot_accumulate_type": "signed unsigned",
    "fp_rnd_mode": "none rn rm rp rz rna rs",
    "ld_st_matrix_elt_type": "b16 b8 b8x16.b6x16_p32 b8x16.b4x16_p64",
    "mem_order": "weak relaxed acquire release acq_rel sc mmio volatile",
    "mem_scope": "cta cluster gpu sys",
    "memory_space": "generic global shared constant local tensor shared_cluster",
    "mma_b1op": "none xor_popc and_popc",
    "mma_frag": "a b c",
    "mma_int_overflow": "satfinite wrapped",
    "mma_kind": "f8f6f4",
    "mma_layout": "row col",
    "mma_type": "f16 f32 tf32 bf16 s8 u8 s32 s4 u4 b1 f64 e4m3 e5m2 e3m2 e2m3 e2m1",
    "permute_mode": "default f4e b4e rc8 ecl ecr rc16",
    "proxy_kind": "alias async async.global async.shared tensormap generic",
    "reduction": "popc and or",
    "sat_mode": "none satfinite",
    "scale_vec_size": "x1 x2 x4",
    "shared_space": "cta cluster",
    "tcgen05_cp_multicast": "none warpx2_02_13 warpx2_01_23 warpx4",
    "tcgen05_cp_shape": "shape_128x256b shape_4x256b shape_128x128b shape_64x128b shape_32x128b",
    "tcgen05_cp_src_fmt": "b6x16_p32 b4x16_p64",
    "tcgen05_fence": "before after",
    "tcgen05_ldst_shape": "shape_16x64b shape_16x128b shape_16x256b shape_32x32b shape_16x32bx2",
    "tcgen05_mma_block_scale": "default block16 block32",
    "tcgen05_mma_collectorb": "b0 b1 b2 b3",
    "tcgen05_mma_collectorop": "discard lastuse fill use",
    "tcgen05_mma_kind": "f8f6f4 i8 f16 tf32",
    "tcgen05_wait": "load store",
    "tma_load_mode": "tile im2col im2col_w im2col_w_128 tile_gather4",
    "tma_redux_kind": "add max min inc dec and or xor",
    "tma_store_mode": "tile im2col tile_scatter4",
    "wgmma_scale_in": "one neg",
    "wgmma_scale_out": "zero one",
    "wgmma_type": "f16 tf32 u8 s8 b1 bf16 e4m3 e5m2 f32 s32",
}
# Written `#nvvm<shfl_kind up>`.
_BARE: Final = {
    "action": "decrease increase",
    "cache_eviction_priority": "evict_normal evict_first evict_last evict_unchanged no_allocate",
    "cluster_launch_control_query_type": "is_canceled get_first_cta_id_x get_first_cta_id_y get_first_cta_id_z",
    "grid_dep_action": "wait launch_dependents",
    "load_cache_modifier": "ca cg cs lu cv",
    "match_sync_kind": "any all",
    "prefetch_cache_level": "L1 L2",
    "redux_kind": "add and max min or umax umin xor fmin fmax",
    "shfl_kind": "bfly up down idx",
    "vote_sync_kind": "any all ballot uni",
}
ENUMS: Final = {
    mnemonic: DialectEnum(
        DIALECT, mnemonic, keywords.split(), summary=f"#nvvm.{mnemonic}", in_brackets=mnemonic in _BRACKETED
    )
    for mnemonic, keywords in {**_BRACKETED, **_BARE}.items()
}


def enum(mnemonic: str, default: str = "") -> AttrConstraint:
    found = ENUMS[mnemonic]
    return found.constraint.defaulting_to(found.get(default)) if default else found.constraint


def _sizes(mnemonic: str, names: str) -> AttrConstraint:
    family = DIALECT.attribute(mnemonic, parameters=dict.fromkeys(names, INT32), syntax="`<` struct(params) `>`")
    return attr_of_family(family, f"#nvvm.{mnemonic}")


PRODUCT_SHAPE: Final = _sizes("shape", "mnk")
TILE_SHAPE: Final = _sizes("ld_st_matrix_shape", "mn")

TARGET: Final = DIALECT.attribute(
    "target",
    parameters={
        "O": INT32.optional(2),
        "triple": TEXT.optional("nvptx64-nvidia-cuda"),
        "chip": TEXT.optional("sm_50"),
        "features": TEXT.optional(""),
        "flags": DICTIONARY_ATTR.optional(),
        "link": ARRAY_ATTR.optional(),
        "verifyTarget": BOOLEAN.optional(True),
    },
    syntax="(`<` struct(params)^ `>`)?",
    name="NVVM_TargetAttr",
)


@TARGET.verifier
def _verify_target(
    level: int, triple: str, chip: str, features: str, flags: object, link: ArrayAttr | None, verify: bool
) -> str | None:
    if level not in range(4):
        return "The optimization level must be a number between 0 and 3."
    if not triple or not chip:
        return f"The target {'chip' if triple else 'triple'} cannot be empty."
    if link is not None and not all(isinstance(file, StringAttr) for file in link.values):
        return "All the elements in the `link` array must be strings."
    return None
