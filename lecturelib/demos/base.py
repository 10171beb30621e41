"""What every demo is: controls above a picture that is redrawn when one of them moves."""

import base64
import io
from collections.abc import Callable, Container, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
import matplotlib
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lecturelib.display.theme import THEME
from lecturelib.display.words import font_advice, shown
from lecturelib.support.text import normalize
from lecturelib.vocabulary import UnknownWordError

_WHOLE_LABEL = {"description_width": "initial"}
_FOR_A_PROJECTOR = """<style>
.lecturelib-demo {
    --jp-widgets-font-size: 15px;
    --jp-widgets-slider-handle-background-color: var(--jp-ui-font-color1);
}
.lecturelib-demo .widget-hbox { column-gap: 10px }
</style>"""


class Demo:
    """Shows `draw(figure, **values)`, with one keyword for each of the `controls`.

    `draw` raises ValueError or UnknownWordError for input that it cannot show. The message then takes the
    place of the hint, and the last picture stays. Each of the `buttons` runs its action, then redraws.
    """

    def __init__(
        self,
        hint: str,
        draw: Callable[..., None],
        controls: Mapping[str, widgets.ValueWidget],
        *,
        buttons: Mapping[str, Callable[[], object]] | None = None,
        height: float = 4.0,
    ) -> None:
        self.hint, self.draw, self.controls, self.height = hint, draw, controls, height
        self.problem, self._updating = "", False
        # One canvas for all frames, since matplotlib remembers the size of each text by canvas.
        self._canvas = FigureCanvasAgg(Figure())
        # With its size known, the browser keeps the picture's place while the next one loads.
        size = {"width": 900, "height": round(90 * height), "layout": {"max_width": "100%", "height": "auto"}}
        self.image = widgets.Image(value=self._picture(), **size)
        self.line = widgets.HTML(self._line())
        self.buttons = {
            name: widgets.Button(description=name, layout={"width": "auto"}) for name in buttons or {}
        }
        for name, action in (buttons or {}).items():
            self.buttons[name].on_click(lambda _, action=action: self.update(action))
        for control in controls.values():
            control.observe(lambda _: self.update(), "value")
        row = widgets.HBox([*controls.values(), *self.buttons.values()], layout={"flex_flow": "row wrap"})
        style = widgets.HTML(_FOR_A_PROJECTOR, layout={"display": "none"})
        self.widget = widgets.VBox([style, row, self.line, self.image]).add_class("lecturelib-demo")

    def _picture(self) -> bytes:
        with matplotlib.rc_context(THEME):
            figure = Figure(figsize=(10, self.height))
            figure.set_canvas(self._canvas)
            self._canvas.figure = figure
            self.draw(figure, **{name: control.value for name, control in self.controls.items()})
            png = io.BytesIO()
            self._canvas.print_png(png, metadata={"Software": None})  # savefig would draw it all twice
        return png.getvalue()

    def _line(self) -> str:
        with matplotlib.rc_context(THEME):
            notice = self.problem or font_advice("".join(str(c.value) for c in self.controls.values()))
        return f"<b>{_as_html(notice)}</b>" if notice else _as_html(self.hint)

    def update(self, action: Callable[[], object] = lambda: None) -> None:
        if self._updating:  # a button's action has moved a control, and the redraw is still to come
            return
        self._updating = True
        try:
            action()
            self.image.value, self.problem = self._picture(), ""
        except (UnknownWordError, ValueError) as error:
            self.problem = str(error)
        finally:
            self._updating = False
        self.line.value = self._line()

    def _ipython_display_(self) -> None:
        # JupyterLab shows the widget, GitHub the picture, and nbval compares the text.
        bundle = self.widget._repr_mimebundle_()
        bundle |= {"image/png": base64.b64encode(self.image.value).decode(), "text/plain": self.hint}
        display(bundle, raw=True)


def _as_html(text: str) -> str:
    return f'<span style="font-size:16px">{escape(shown(text))}</span>'


def text_box(name: str, value: str, *, width: int = 200) -> widgets.Text:
    """A box that redraws on Enter. The width is in pixels, with the name."""
    layout = {"width": f"{width}px"}
    return widgets.Text(value, description=name, continuous_update=False, style=_WHOLE_LABEL, layout=layout)


def slider(name: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A slider that redraws on release. It gives whole numbers if `step` is one."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(
        value, min=low, max=high, step=step, description=name, continuous_update=False, style=_WHOLE_LABEL
    )


def menu(name: str, options: Any, value: object = None) -> widgets.Dropdown:
    chosen = {} if value is None else {"value": value}
    layout = {"width": "max-content"}
    return widgets.Dropdown(
        options=list(options), description=name, style=_WHOLE_LABEL, layout=layout, **chosen
    )


def typed_word(text: str, known: Container[str] = ()) -> str:
    """The one word in a text box: as typed if `known` has it so, else in lower case."""
    if len(text.split()) != 1:
        raise ValueError("Type one word in each box, then press Enter.")
    return text.strip() if text.strip() in known else normalize(text.strip())
