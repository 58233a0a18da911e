"""The IR: types, attributes, operations, their definitions, and the verifier."""
