"""A clean CSV file, as Windows and spreadsheets save it again."""

import csv
import io
import re


def _write(rows: list[list[str]], **dialect) -> bytes:
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode()


def _german(cell: str) -> str:
    if not re.fullmatch(r"\d+(\.\d+)?", cell):
        return cell
    whole, _, fraction = cell.partition(".")
    return f"{int(whole):,}".replace(",", ".") + ("," + fraction if fraction else "")


def resaved(text: str) -> dict[str, bytes]:
    rows = list(csv.reader(io.StringIO(text)))
    width = max(map(len, rows))
    padded = [row + [""] * (width + 1 - len(row)) for row in rows]
    return {
        "mark and CRLF": b"\xef\xbb\xbf" + _write(rows),
        "CR": _write(rows, lineterminator="\r"),
        "all quoted": _write(rows, quoting=csv.QUOTE_ALL),
        "tabs": _write(rows, delimiter="\t"),
        "German": b"sep=;\r\n" + _write([[_german(cell) for cell in row] for row in rows], delimiter=";"),
        "title and empty cells": _write([["Forest, run 2"], []] + padded + [[""] * width]),
        "no last line end": text.rstrip("\n").encode(),
    }
