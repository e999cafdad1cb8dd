"""Shaders for growth.py, each of which grows in one direction."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    size: int  # the smaller of the two that are measured
    text: Callable[[int], str]


def repeat(count: int, text: str) -> str:
    """In each copy `#` is its number, `@` the next number, and `$` the number modulo 16."""
    return "".join(text.replace("#", str(n)).replace("@", str(n + 1)).replace("$", str(n % 16)) for n in range(count))


def fragment(statements: str, declarations: str = "") -> str:
    return ("#version 310 es\nprecision highp float;\n"
            "uniform mediump sampler2D s; uniform vec4 u[16]; uniform mat4 M; in vec2 uv; out vec4 o;\n"
            f"{declarations}void main() {{\nvec4 a = texture(s, uv);\n{statements}o = a;\n}}\n")


def repeated(size: int, statement: str, declaration: str = "") -> Shape:
    return Shape(size, lambda count: fragment(repeat(count, statement), repeat(count, declaration)))


def nested(size: int, opening: str) -> Shape:
    return Shape(size, lambda count: fragment(repeat(count, opening) + "}\n" * count))


def table(count: int) -> str:
    rows = repeat(count, "vec4(#.5, @.25, 1, 0),\n")
    return fragment("a += table[int(a.x)];\n", f"const vec4 table[{count + 1}] = vec4[](\n{rows}vec4(0));\n")


def call_chain(count: int) -> str:
    return fragment(f"a = f{count}(a);\n", "vec4 f0(vec4 x) { return x; }\n" + repeat(count, "vec4 f@(vec4 x) { return f#(x * u[$]) + x; }\n"))


def colours(count: int) -> str:
    text = fragment(repeat(count, "vec4 c# = texture(s, uv + #.5) * tint#;\na = max(a, c#);\n"), repeat(count, "uniform vec4 tint#;\n"))
    return text + "// shadercost: assume s in [0, 1], o in [0, 1], tint* in [0, 1]\n"


SMALL = fragment("")

SHAPES = {
    "chain": repeated(1000, "a = a * u[$] + vec4(#.5);\n"),
    "locals": repeated(500, "vec4 t# = a * u[$] + #.5;\na = t#.yzwx;\n"),
    "copies": Shape(1000, lambda count: fragment("vec4 t0 = a;\n" + repeat(count, "vec4 t@ = t#;\n") + f"a += t{count};\n")),
    "components": repeated(1000, "a.x = a.y * u[$].x + #.5; a.y += a.x;\n"),
    "live-values": Shape(300, lambda count: fragment(repeat(count, "vec4 t# = texture(s, a.xy + #.5);\n") + repeat(count, "a = a * a + t#;\n"))),
    "uniform-math": Shape(500, lambda count: fragment("vec4 k = u[0];\n" + repeat(count, "k = k * u[$] + #.5;\n") + "a *= k;\n")),
    "samples": repeated(500, "a += texture(s, uv + #.5) * u[$];\n"),
    "long-line": repeated(1000, "a = a * u[$] + vec4(#.5); "),
    "long-expression": Shape(200, lambda count: fragment("a = a" + repeat(count, " + a * #.5") + ";\n")),
    "table": Shape(1000, table),
    "array": Shape(100, lambda count: fragment(f"vec4 t[{count}];\n" + repeat(count, "t[#] = a * #.5;\n") + "a = t[int(a.x)];\n")),
    "ifs": repeated(1000, "if (a.x > #.5) a = a * u[$] + 1.0;\n"),
    "ifs-with-locals": repeated(300, "if (a.x > #.5) { vec4 t# = a * u[$]; a = t# * t#; }\n"),
    "returns": repeated(300, "vec4 t# = a * u[$];\nif (t#.x > #.5) { o = t#; return; }\na += t#;\n"),
    "discards": repeated(300, "a = a * u[$] + 1.0;\nif (a.x > #.5) discard;\n"),
    "switch": Shape(300, lambda count: fragment("switch (int(a.x)) {\n" + repeat(count, "case #: a = a * u[$] + #.5; break;\n") + "}\n")),
    "else-ifs": Shape(80, lambda count: fragment(repeat(count, "if (a.x > #.5) a = a * u[$] + #.5;\nelse ") + "a *= 2.0;\n")),
    "nested-ifs": nested(80, "if (a.x > #.5) {\na = a * u[$] + 1.0;\n"),
    "nested-loops": nested(20, "for (int i# = 0; i# < int(u[$].x); i#++) {\na = a * u[$] + texture(s, a.xy);\n"),
    "loops": repeated(100, "for (int i = 0; i < 4; i++) {\na += texture(s, a.xy + u[i].xy * #.5);\n}\n"),
    "open-loops": repeated(100, "for (int i = 0; i < n#; i++) {\na += texture(s, a.xy + #.5);\n}\n", "uniform int n#;\n"),
    "assumed-loops": repeated(100, "// shadercost: assume trips = 4\nwhile (a.x < #.5) {\na += texture(s, a.xy);\n}\n"),
    "long-loop": Shape(500, lambda count: fragment("for (int i = 0; i < int(u[0].x); i++) {\n" + repeat(count, "a = a * u[$] + #.5;\n") + "}\n")),
    "loop-variables": Shape(200, lambda count: fragment(
        repeat(count + 1, "vec4 t# = a;\n") + "for (int i = 0; i < 100; i++) {\n" + repeat(count, "t# = t@ * u[$];\n") + "}\na = t0;\n")),
    "hoistable-loops": repeated(50, "vec4 sum# = vec4(0);\nfor (int i = 0; i < 4; i++) {\n"
                                    "sum# += M * texture(s, uv + u[i].xy * #.5);\n}\na += sum#;\n"),
    "invariant-loops": repeated(50, "for (int i = 0; i < int(u[0].x); i++) {\na += texture(s, a.xy) * sin(uv.x * #.5);\n}\n"),
    "functions": repeated(300, "a = f#(a);\n", "vec4 f#(vec4 x) {\nif (x.x > 1.0) return x;\nreturn x * u[$] + #.5;\n}\n"),
    "calls": Shape(300, lambda count: fragment(repeat(count, "a = f(a, #.5);\n"),
                                               "vec4 f(vec4 x, float k) {\nif (x.x > k) return x;\nreturn x * k;\n}\n")),
    "call-chain": Shape(80, call_chain),
    "uniforms": repeated(300, "a = a * k# + 0.5;\n", "uniform vec4 k#;\n"),
    "block": Shape(300, lambda count: fragment(repeat(count, "a = a * k# + 0.5;\n"), "uniform Block {\n" + repeat(count, "vec4 k#;\n") + "};\n")),
    "colours": Shape(200, colours),
    "guarded-colours": Shape(200, lambda count: colours(count).replace("o = a;", "#ifdef DEBUG\nfloat unused = uv.x;\n#endif\no = a;")),
    "mediump": Shape(500, lambda count: fragment(repeat(count, "a += fract(a * 4000.0 + #.5) / max(a, 1e-7);\n")).replace("highp", "mediump")),
    "divisions": repeated(300, "a += pow(a, u[$]) / atan(a.yzwx + #.5);\n"),
    "macros": Shape(2000, lambda count: fragment("", "".join(f"#define D{n} {n}\n#if D{n} < 0\nfloat x{n};\n#endif\n" for n in range(count)))),
    "assume-comments": repeated(300, "a = a * k#;\n", "uniform vec4 k#; // shadercost: assume k# in [0, 1]\n"),
    "stacked-suppressions": repeated(3000, "// shadercost: ignore math/expensive\n"),
    "near-misses": repeated(3000, "// shadercost ignore math/expensive\n"),
    "suppressions": repeated(1000, "a = a * #.5; // shadercost: ignore precision/could-be-mediump not here\n"),
}
