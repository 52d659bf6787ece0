"""Finds places to plant bugs, by text pattern and without asking the linter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

NAME = r"[A-Za-z_][\w.]*"
ARGUMENT = r"(?:[^,()<>;]|\((?:[^()]|\([^()]*\))*\))+"
INDEX = r"(?:int|unsigned|size_t|int64_t|uint)\s+(\w+)\s*=[^;]*blockIdx[^;]*threadIdx[^;]*;"
KERNEL = r"__global__[^;{]*?(\w+)\s*\((?:[^;{()]|\([^()]*\))*\)\s*\{"
CEILING_HELPER = r"(?i:ceil_?div|i?div_?up)"


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    text: str


def rest_of_function(source: str, start: int) -> str:
    return source[start:].split("\n}", 1)[0]


def guard_edits(body: str) -> Iterator[Edit]:
    """The first test of a thread's global index against a size."""
    for index in re.finditer(INDEX, body):
        guard = re.compile(rf"if\s*\(\s*({index[1]}\s*(<|>=)\s*{NAME})\s*(\)|&&|\|\|)")
        if test := guard.search(body, index.end(), index.end() + 300):
            below = test[2] == "<"
            yield Edit("drop a guard", *test.span(1), str(int(below)))
            yield Edit("weaken a guard", *test.span(2), "<=" if below else ">")


def stride_edits(body: str) -> Iterator[Edit]:
    """y * width + x becomes y * height + x, where the kernel bounds both coordinates."""
    bounds = dict(re.findall(rf"\b(\w+)\s*(?:<|>=|=[^;=]*%)\s*({NAME})\s*(?:[;)]|&&|\|\|)", body))
    for outer, height in bounds.items():
        for inner, width in bounds.items():
            stride = rf"({re.escape(width)})"
            product = rf"(?:\b{outer}\s*\*\s*{stride}|\b{stride}\s*\*\s*{outer})\b"
            use = re.search(rf"{product}\s*\+\s*{inner}\b|\b{inner}\s*\+\s*{product}", body)
            if use and use.lastindex and width != height:
                yield Edit("swap a stride", *use.span(use.lastindex), height)


def kernel_edits(source: str) -> Iterator[Edit]:
    for kernel in re.finditer(KERNEL, source):
        if re.search(rf"\b{kernel[1]}\s*(<[^;(]*>)?\s*<<<", source):
            at, body = kernel.end(), rest_of_function(source, kernel.end())
            for edit in (*guard_edits(body), *stride_edits(body)):
                yield Edit(edit.kind, at + edit.start, at + edit.end, edit.text)


def grid_edits(source: str) -> Iterator[Edit]:
    """A rounded-up division that is a launch's grid, or the value of a name in one."""
    written_out = rf"\(\s*({NAME})\s*\+\s*({NAME})\s*-\s*1\s*\)\s*/\s*\2\b"
    by_helper = rf"\b{CEILING_HELPER}\(({ARGUMENT}),({ARGUMENT})\)"
    for rounded in (*re.finditer(written_out, source), *re.finditer(by_helper, source)):
        statement = re.split(r"[;{}]", source[: rounded.start()])[-1]
        named = re.match(r"\s*(?:\w+\s+)*(\w+)(?:\.\w)?\s*[=(]", statement)
        later = rest_of_function(source, rounded.end())
        if re.search(r"<<<[^,]*$", statement) or (
            named and re.search(rf"(<<<\s*(dim3\()?|dim3\s+\w+\(){named[1]}\b", later)
        ):
            yield Edit("floor the grid", *rounded.span(), f"({rounded[1]}) / ({rounded[2]})")


def launch_edits(source: str) -> Iterator[Edit]:
    for launch in re.finditer(rf"<<<({ARGUMENT}),({ARGUMENT})[^;]*?>>>[^;]*;", source):
        if launch[1].strip() != launch[2].strip():
            exchanged = f"{launch[2]},{launch[1]}"
            yield Edit("exchange grid and block", launch.start(1), launch.end(2), exchanged)
        yield Edit("break a limit", *launch.span(2), " dim3(2, 2, 128)")
        checked = re.compile(r"\s*(\w+\(\s*cuda(?:Get|PeekAt)LastError\(\)\s*\);)")
        check = checked.match(source, launch.end())
        if check and "LastError" not in rest_of_function(source, check.end()):
            yield Edit("drop the error check", *check.span(1), "")


def blank_comments(source: str) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", lambda c: re.sub(r"[^\n]", " ", c[0]), source, flags=re.S)


def edits_of(source: str) -> list[Edit]:
    code = blank_comments(source)
    return [*kernel_edits(code), *grid_edits(code), *launch_edits(code)] if "<<<" in code else []
