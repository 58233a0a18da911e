"""Runs the RUN lines of the .mlir files here with the `pyasyncopt` that is installed beside lit.

`FileCheck` is PyPI's filecheck, or the program that the environment variable FILECHECK names.
"""

import os
import sysconfig

import lit.formats

config = globals()["config"]  # lit's
config.name = "pyasyncopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)

project = os.path.dirname(os.path.dirname(config.test_source_root))
config.test_exec_root = os.path.join(project, "build", "lit")
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
config.substitutions += [
    ("%examples", os.path.join(project, "examples")),
    (r"\bFileCheck\b", os.environ.get("FILECHECK", "filecheck")),
]
