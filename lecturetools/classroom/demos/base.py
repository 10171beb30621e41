"""What every demo is: controls above a picture that is redrawn when one of them moves."""

import base64
import ctypes
import io
import platform
from collections.abc import Callable, Mapping
from html import escape
from textwrap import fill
from typing import Any

import ipywidgets as widgets
import matplotlib
from IPython import get_ipython
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lecturelib._support.vocabulary import UnknownWordError
from lecturetools.classroom.display.theme import THEME
from lecturetools.classroom.display.words import filter_lines, hearing_font_advice, label, shown

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_WHOLE_LABEL = {"description_width": "initial"}
_FOR_A_PROJECTOR = """<style>
.lecturelib-demo { --jp-widgets-font-size: 15px }
.lecturelib-demo :is(.noUi-handle, .ui-slider-handle) {
    background: var(--jp-ui-font-color1, #333) !important;
}
.lecturelib-demo .widget-hbox { column-gap: 10px }
</style>"""


# By notebook cell: its latest run, and the demos that this run made and showed.
_on_show: dict[str, tuple[str, list["Demo"]]] = {}


def _running_cell() -> tuple[str, str]:
    """A name for the notebook cell that is running, and one for this run of it."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code", "")
    return cell, request.get("header", {}).get("msg_id", "")


class Demo:
    """Shows `draw(figure, **values)`, with one keyword for each of the `controls`.

    `draw` raises ValueError or UnknownWordError for input that it cannot show. The message then takes the
    place of the hint. The last picture stays, unless it belongs to another setting of a menu or a slider.
    Each of the `buttons` runs its action, then redraws.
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
        self.problem, self._updating, self._made_in = "", False, _running_cell()
        self._pictured: list[Any] | None = None
        # One canvas for all frames, since matplotlib remembers the size of each text by canvas.
        self._canvas = FigureCanvasAgg(Figure())
        # With its size known, the browser keeps the picture's place while the next one loads.
        size = {"width": 900, "height": round(90 * height), "layout": {"max_width": "100%", "height": "auto"}}
        self.image, self.line = widgets.Image(**size), widgets.HTML()
        self.buttons: dict[str, widgets.Button] = {}
        self._row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        for name, action in (buttons or {}).items():
            self._add_button(name, action)
        for control in controls.values():
            control.observe(lambda _: self.update(), "value")
        style = widgets.HTML(_FOR_A_PROJECTOR, layout={"display": "none"})
        self.widget = widgets.VBox([style, self._row, self.line, self.image]).add_class("lecturelib-demo")
        self.update()

    def _add_button(self, name: str, action: Callable[[], object]) -> None:
        self.buttons[name] = widgets.Button(description=name, layout={"width": "auto"})
        self.buttons[name].on_click(lambda _: self.update(action))
        self._row.children += (self.buttons[name],)

    def ask(self, question: str) -> "Demo":
        """Show a question in place of the picture, until "show" is pressed or a control is moved."""
        if not self.controls:  # it has only a notice to show
            return self
        if "show" not in self.buttons:
            self._add_button("show", lambda: None)
        self._paint(lambda figure: _poster(figure, question))
        return self

    def _paint(self, draw: Callable[[Figure], object]) -> list[str]:
        """Returns any advice on fonts."""
        fonts = list(dict.fromkeys([*THEME["font.family"], *matplotlib.rcParams["font.family"]]))
        with matplotlib.rc_context(THEME | {"font.family": fonts}), hearing_font_advice() as advice:
            figure = Figure(figsize=(10, self.height))
            figure.set_canvas(self._canvas)
            self._canvas.figure = figure
            draw(figure)
            filter_lines(figure)
            png = io.BytesIO()
            self._canvas.print_png(png, metadata={"Software": None})  # savefig would draw it all twice
        self.image.value = png.getvalue()
        return advice

    def update(self, action: Callable[[], object] = lambda: None) -> None:
        if self._updating:  # a button's action has moved a control, and the redraw is still to come
            return
        self._updating = True
        try:
            action()
            values = {name: control.value for name, control in self.controls.items()}
            notices = self._paint(lambda figure: self.draw(figure, **values))
            self.problem, self._pictured = "", self._settings()
        except (UnknownWordError, ValueError) as error:
            self.problem = str(error)
            notices = [self.problem]
            if self._pictured != self._settings():
                self._paint(lambda figure: None)
        except Exception as error:  # as from the user's own function: the last picture would now be false
            self.problem = f"This input raised {type(error).__name__}: {error}"
            self.line.value = f"<b>{_as_html(self.problem)}</b>"
            self._paint(lambda figure: None)
            raise
        finally:
            self._updating = False
        self.line.value = f"<b>{_as_html(notices[0])}</b>" if notices else _as_html(self.hint)

    def _settings(self) -> list[Any]:
        return [control.value for control in self.controls.values() if not isinstance(control, widgets.Text)]

    def _retire(self) -> None:
        """Let go of the models. Jupyter keeps every widget and every cell's result until the kernel ends."""
        for control in self._row.children:
            control.disabled = True
        self.line.value = _as_html("This demo's cell has been run again. Use the new one.")
        for name in vars(self).keys() - {"hint", "image", "line", "widget", "_made_in"}:
            delattr(self, name)
        self._updating = True
        if platform.libc_ver()[0] == "glibc":  # which would otherwise keep the holes that the models leave
            ctypes.CDLL(None).malloc_trim(0)

    def _ipython_display_(self) -> None:
        cell, run = _running_cell()
        if cell and (cell, run) == self._made_in:
            if _on_show.get(cell, ("",))[0] != run:
                for earlier in _on_show.get(cell, ("", []))[1]:
                    earlier._retire()
                _on_show[cell] = run, []
            if self not in _on_show[cell][1]:
                _on_show[cell][1].append(self)
        # JupyterLab shows the widget, GitHub the picture, and nbval compares the text.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        picture = base64.b64encode(self.image.value).decode()
        display({WIDGET_VIEW: view, "image/png": picture, "text/plain": self.hint}, raw=True)


def _poster(figure: Figure, text: str) -> None:
    figure.set_layout_engine("none")
    figure.text(0.5, 0.5, fill(label(text, 200), 48), size=24, ha="center", va="center", linespacing=1.4)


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
