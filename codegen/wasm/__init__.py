"""The graph as WebAssembly: `module.py` writes it, and `hosting/` runs it."""
