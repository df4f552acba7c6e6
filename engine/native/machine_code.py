"""A compiled kernel: its file, and loading that into this process."""

import json
from typing import Any, NamedTuple, TypeAlias

import xxhash

ENTRY = "playbench_kernel"
"""The one symbol that is looked up: `int entry(arguments*, result*)`, which returns 0 if all went well."""

ResultFormat: TypeAlias = "str | list[ResultFormat]"
"""A `struct` letter for a scalar, a list for a tuple, and the empty text for None."""

_CHECKSUM_BYTES = 8

_engines: list[Any] = []
"""Addresses are handed out freely, so loaded code is never let go."""


class MachineCode(NamedTuple):
    object_file: bytes
    result: ResultFormat
    imports: list[str]
    """The C functions that it calls."""

    def to_bytes(self) -> bytes:
        content = json.dumps([self.result, self.imports]).encode() + b"\n" + self.object_file
        return xxhash.xxh3_64_digest(content) + content

    @classmethod
    def from_bytes(cls, stored: bytes) -> "MachineCode | None":
        """None for a damaged file, which would crash the process that ran it."""
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != xxhash.xxh3_64_digest(content):
            return None
        header, _, object_file = content.partition(b"\n")
        return cls(object_file, *json.loads(header))

    def load(self) -> int:
        """Link it, and return the entry's address. Each has a linker of its own, so names cannot clash."""
        from llvmlite import binding

        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        machine = binding.Target.from_default_triple().create_target_machine(jit=True)
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
        if not all(map(binding.address_of_symbol, self.imports)):
            from numba.core.registry import cpu_target

            cpu_target.target_context.refresh()  # Numba supplies what this system's C library lacks
        engine.add_object_file(binding.ObjectFileRef.from_data(self.object_file))
        engine.finalize_object()
        _engines.append(engine)
        return int(engine.get_function_address(ENTRY))
