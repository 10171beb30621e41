"""Markdown as HTML, with its maths marked for typesetting and its pictures inside.

HTML in it stays text, except for pictures and for the few tags that Markdown has no way to write.
"""

import base64
import io
import re
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

PICTURES_MB = 3  # for each student, once scaled down
_WIDEST = 1400
# Code comes first, so that a dollar sign in it starts no formula.
_MATHS = re.compile(
    r"(?P<code>```.*?```|`[^`\n]+`|\\\$)|\$\$(?P<display>.+?)\$\$|\\\\?\[(?P<bracket>.+?)\\\\?\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\n))+)\$|\\\\?\((?P<round>.+?)\\\\?\)",
    re.DOTALL,
)
_HOLE = "\ue000"  # a private-use character, which holds a formula's place
_IMAGE_TAG = re.compile(r"""<img\s[^<>]*?src=["']([^"'<>]+)["'][^<>]*>""", re.IGNORECASE)
# In HTML that is already escaped. Only a closed pair counts, so that none can reach the next answer.
_KEPT_TAG = re.compile(
    r"(?s:<code[ >].*?</code>)|<[^>]*>|&lt;(?P<empty>br)\s*/?&gt;"
    r"|&lt;(?P<tag>su[bp]|u)&gt;(?P<inside>(?:[^<]|</?(?:em|strong)>){0,500}?)&lt;/(?P=tag)&gt;",
    re.IGNORECASE,
)


def _restored(match: re.Match) -> str:
    if match["tag"]:
        return f"<{match['tag']}>{_KEPT_TAG.sub(_restored, match['inside'])}</{match['tag']}>"
    return "<br>" if match["empty"] else match[0]


class Markup:
    def __init__(self, hard_wrap: bool = False) -> None:
        """With `hard_wrap`, each line stays a line, as it is in a spreadsheet's cell."""
        self._hard_wrap = hard_wrap
        self.problems: list[str] = []
        self._room = PICTURES_MB * 10**6

    def html(self, text: str, attachments: dict[str, Any]) -> str:
        import mistune  # a submission with no writing does not wait for it

        formulas: list[str] = []
        unshown = dict(attachments)

        def set_aside(match: re.Match) -> str:
            if match["code"]:
                return match[0]
            inline = match["inline"] or match["round"]
            tex = inline or match["display"] or match["bracket"] or match["environment"]
            formulas.append(f'<span class="math{"" if inline else " display"}">{escape(tex)}</span>')
            return f"{_HOLE}{len(formulas) - 1}{_HOLE}"

        def image(text: str, url: str, title: str | None = None) -> str:
            name, alt = unquote(url.removeprefix("attachment:")), unescape(re.sub(r"<.*?>", "", text))
            if name in attachments:
                unshown.pop(name, None)
                return self.picture(attachments[name], alt)
            if inline := re.fullmatch(r"data:(image/\w+);base64,(.*)", name):
                return self.picture({inline[1]: inline[2]}, alt)
            return f"<em>[A picture that is not in the notebook: {escape(name[:200])}]</em>"

        renderer = mistune.HTMLRenderer(escape=True)
        renderer.image = image  # type: ignore[method-assign]
        render = mistune.create_markdown(
            renderer=renderer, hard_wrap=self._hard_wrap, plugins=["table", "strikethrough"]
        )
        text = _IMAGE_TAG.sub(r"![](<\1>)", text.replace(_HOLE, ""))
        html = _KEPT_TAG.sub(_restored, str(render(_MATHS.sub(set_aside, text))))
        # A formula goes back into text alone, never into a tag's attribute.
        html = re.sub(rf"<[^>]*>|{_HOLE}(\d+){_HOLE}", lambda m: formulas[int(m[1])] if m[1] else m[0], html)
        return html + "".join(self.picture(bundle, name) for name, bundle in unshown.items())

    def picture(self, bundle: dict[str, Any], alt: str) -> str:
        """An <img> of an attachment or an output, or "" if it holds no picture."""
        kind = next((kind for kind in bundle if kind.startswith("image/")), None)
        if kind is None:
            return ""
        try:
            text = "".join(bundle[kind])
            content = text.encode() if text.lstrip().startswith("<") else base64.b64decode(text)
            if kind != "image/svg+xml":  # which can run no script inside an <img>
                kind, content = _scaled_down(content)
        except Exception:  # Pillow has an error for each way of being damaged
            return self._left_out("a picture in its written work is damaged")
        if len(content) > self._room:
            return self._left_out(f"its pictures come to over {PICTURES_MB} MB, and some are left out")
        self._room -= len(content)
        return f'<img alt="{escape(alt)}" src="data:{kind};base64,{base64.b64encode(content).decode()}">\n'

    def _left_out(self, problem: str) -> str:
        self.problems.append(problem)
        return "<p><em>[A picture is left out. Open the notebook to see it.]</em></p>\n"


def _scaled_down(content: bytes) -> tuple[str, bytes]:
    """A phone's photograph of a page of working takes several megabytes as it comes."""
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(content)) as original:
        if len(content) < 300_000 and original.format in ("PNG", "JPEG", "GIF"):
            return Image.MIME[original.format], content
        original.thumbnail((_WIDEST, _WIDEST))
        small = ImageOps.exif_transpose(original).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small)
    on_white.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=80)
    return "image/jpeg", saved.getvalue()
