"""One class for each kind of node. `engine.ai.grammar` lists them, and `runtime` has their kernels."""
