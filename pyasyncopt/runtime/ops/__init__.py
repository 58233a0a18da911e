"""How to run each op. A module here registers functions that emit closures through the assembler."""
