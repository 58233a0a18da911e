"""Exact numbers of any width, held as bit patterns: shared by the parser, the printer, folding and running."""
