"""Reading the claims in a lesson's Markdown. docs/contributing.md describes how to write them."""

import re
from typing import NamedTuple

import numpy as np

from lecturetools.data.optional import is_downloaded

COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
MARKS = ("quoted", "setting", "pencil")
SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split()
SCALES = {"": 1, "%": 0.01, " million": 1e6, " billion": 1e9}
BOUNDS = {
    "above": np.greater,
    "more than": np.greater,
    "at least": np.greater_equal,
    "below": np.less,
    "under": np.less,
    "less than": np.less,
    "fewer than": np.less,
    "at most": np.less_equal,
    "within": lambda values, bound: abs(values) <= bound,
}
NUMBER = rf"(?<![\w.])(?:[-−]?\d+(?:,\d\d\d)*(?:\.\d+)?|(?:{'|'.join(SPELT)})\b)"
UNIT = "%| million| billion|"
FIGURE = re.compile(
    rf"(?:\b(?P<word>about|near|roughly|{'|'.join(BOUNDS)}) )?"
    rf"(?:(?P<between>between )?(?P<low>{NUMBER})%?(?(between) and | to ))?"
    rf"(?P<number>{NUMBER})(?P<unit>{UNIT})$",
    re.IGNORECASE,
)
VECTOR = re.compile(rf"\((?:{NUMBER}, (?:\\; )?)+{NUMBER}\)$")
QUOTED = re.compile(r'["“]([^"“”]+)["”]$')


class Claim(NamedTuple):
    before: str  # the line, up to the comment
    kind: str
    expression: str
    margin: float

    def __str__(self):
        return f"...{self.before[-70:]}<!--{self.kind} {self.expression} -->"

    @property
    def subject(self):
        """The match of what the comment follows. A figure may end a formula, or be in bold."""
        text = self.before.rstrip("$*.,")
        return QUOTED.search(text) or VECTOR.search(text) or FIGURE.search(text)

    def fault(self, variables):
        """Why the sentence is false, or nothing."""
        if '"SCWS"' in self.expression and not is_downloaded("scws"):
            return ""
        try:
            value = eval(self.expression, {"np": np} | variables)
            holds = np.size(value) and np.all(value) if self.kind == "?" else self._describes(value)
        except Exception as error:
            return f"{self} raised {error!r}"
        return "" if holds else f"{self} is {value!r:.200}"

    def _describes(self, value):
        found = self.subject
        if found.re is QUOTED:
            return found[1] == value if isinstance(value, str) else found[1] in value
        values = np.array(value if np.isscalar(value) or hasattr(value, "shape") else list(value), float)
        if found.re is VECTOR:
            texts = re.findall(NUMBER, found[0])
            return values.shape == (len(texts),) and all(map(rounds_to, values, texts))
        values, figure = values / SCALES[found["unit"]], number(found["number"])
        if not values.size:
            return False
        if found["low"]:
            return np.all((number(found["low"]) <= values) & (values <= figure))
        if compare := BOUNDS.get((found["word"] or "").lower()):
            return np.all(compare(values, figure))
        return np.all(
            abs(values - figure) <= self.margin if self.margin else rounds_to(values, found["number"])
        )


def number(text):
    text = text.lower()
    return SPELT.index(text) if text in SPELT else float(text.replace(",", "").replace("−", "-"))


def last_place(text):
    return 10.0 ** -len(text.partition(".")[2])


def rounds_to(values, text):
    return abs(values - number(text)) <= 0.5001 * last_place(text)


def without_code(markdown):
    return re.sub(r"```.*?```|`[^`\n]*`", "code", markdown, flags=re.DOTALL)


def claims(markdown):
    text = without_code(markdown)
    for comment in COMMENT.finditer(text):
        if comment[1].startswith(("=", "?")):
            expression, _, margin = comment[1][1:].partition("±")
            before = COMMENT.sub("", text[: comment.start()]).rpartition("\n")[2]
            yield Claim(before, comment[1][0], expression.strip(), float(margin or 0))


def misplaced_comments(markdown):
    """Comments that would spoil the page, or that bind nothing."""
    text = without_code(markdown)
    for comment in COMMENT.finditer(text):
        before = COMMENT.sub("", text[: comment.start()])
        line = before.rpartition("\n")[2]
        faults = {
            "is of no known kind": comment[1][:1] not in ("=", "?") and comment[1].strip() not in MARKS,
            "begins a line": re.fullmatch(r"[\s>]*([-*] |\d+\. )?", line),
            "is inside maths": before.count("$$") % 2
            or before.replace("$$", "").replace(r"\$", "").count("$") % 2,
            "holds $, | or a line break": re.search(r"[$|\n]", comment[1]),
            "holds * inside italics": "*" in comment[1] and line.replace("**", "").count("*") % 2,
        }
        yield from (f"{comment[0]} {fault}" for fault, found in faults.items() if found)
    for claim in claims(markdown):
        found = claim.subject
        if claim.kind == "=" and not found:
            yield f"{claim} follows no figure and no quoted word"
        elif claim.margin:
            if found is None or (found.groupdict().get("word") or "").lower() not in (
                "about",
                "near",
                "roughly",
            ):
                yield f'{claim} has a margin, so its figure needs "about", "near" or "roughly"'
            elif claim.margin > max(abs(number(found["number"])) / 4, last_place(found["number"])):
                yield f"{claim} has too wide a margin: give a range"


def unbound_figures(markdown):
    """Decimals and percentages that no comment binds or marks."""
    text = re.sub(
        r"\[\d\d\.\d+\]|\]\([^)]*\)|https?:\S+|(?i:sections?|python) \d\.\d+", "", without_code(markdown)
    )
    text = re.sub(r"\$\$.*?\$\$", lambda maths: maths[0].replace("\n", " "), text, flags=re.DOTALL)
    *pieces, rest = COMMENT.split(text)
    left = []
    for before, comment in zip(pieces[::2], pieces[1::2], strict=True):
        if comment.strip() in MARKS:  # it covers its sentence, or its row of a table
            before = re.sub(r"(?:(?![.?!] (?!\|)).)*$", "", before.rstrip(". "), count=1)
        elif comment.startswith("=") and (found := Claim(before, "=", "", 0).subject):
            before = before[: found.start()]
        left.append(before)
    for piece in [*left, rest]:
        for figure in re.finditer(r"\d+\.\d+|\d+\\?%", piece):
            yield f"{figure[0]} in {piece[max(0, figure.start() - 40) : figure.end() + 20]!r}"
