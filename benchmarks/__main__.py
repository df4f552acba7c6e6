"""Builds the peers and prints the tables of docs/benchmarks.md. Arguments are more levels to bake."""

import subprocess
import sys

for name, arguments in (("bake", sys.argv[1:]), ("tick", []), ("mixer", [])):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
