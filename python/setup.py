"""Compiles the extension together with the C library. `library` links to it in a clone, and is a copy in an sdist."""

from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "pigeonhole._native",
            sources=sorted(glob("native/*.c") + glob("library/src/**/*.c", recursive=True)),
            depends=sorted(
                glob("native/*.h") + glob("library/include/*.h") + glob("library/src/**/*.h", recursive=True)
            ),
            include_dirs=["library/include"],
            define_macros=[("PIGEONHOLE_API", ""), ("_GNU_SOURCE", "1")],
            extra_compile_args=["-std=c11", "-fvisibility=hidden", "-pthread"],
            extra_link_args=["-pthread"],
        )
    ]
)
