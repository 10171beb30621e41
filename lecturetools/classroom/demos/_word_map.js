// The live word map. Python sends `scene` (words and places, in the order of their claim to a label) and
// `found` (a word, then its neighbours). Panning, zooming and hovering never wait for the kernel.

const WIDTH = 900, HEIGHT = 430, MAP = 690; // the list of neighbours takes the rest of the width
const INK = "#222222", GREY = "#666666", DOT = "#BFCBD4", FONT = "15px sans-serif";
const CELL = 6, COLUMNS = MAP / CELL; // labels claim the cells of a grid, so none is compared with another
const WHOLE = { x: 0.5, y: 0.5, zoom: 1 }, MOST_ZOOM = 60;

function render({ model, el }) {
  const canvas = Object.assign(document.createElement("canvas"), { tabIndex: 0, role: "img" });
  canvas.style.cssText = `width:${WIDTH}px; max-width:100%; aspect-ratio:${WIDTH}/${HEIGHT};
    display:block; cursor:grab; touch-action:none`;
  el.append(canvas);
  const pen = canvas.getContext("2d"), widths = new Map();
  let view = { ...WHOLE }, hovered = -1, drag = null, dragged = false, frame = 0, labels = [];

  const span = () => [(MAP - 70) * view.zoom, -(HEIGHT - 50) * view.zoom];
  const onScreen = ([x, y]) => [MAP / 2 + (x - view.x) * span()[0], HEIGHT / 2 + (y - view.y) * span()[1]];
  const visible = ([x, y]) => x >= 0 && x < MAP && y >= 0 && y < HEIGHT;

  function dot([x, y], radius, fill, edge) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: fill, strokeStyle: edge ?? fill, lineWidth: 2 });
    pen.fill();
    if (edge) pen.stroke();
  }

  function write(text, x, y, colour, { align = "center", bold = false, halo = false } = {}) {
    Object.assign(pen, { font: (bold ? "bold " : "") + FONT, textAlign: align, fillStyle: colour });
    if (halo) Object.assign(pen, { strokeStyle: "white", lineWidth: 4 }).strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  function halfWidth(text) {
    if (!widths.has(text)) widths.set(text, Object.assign(pen, { font: FONT }).measureText(text).width / 2);
    return widths.get(text);
  }

  function claim(taken, x, y, half, tall) {
    if (!visible([x - half, y - tall]) || !visible([x + half, y + tall])) return false;
    const cells = [];
    for (let row = Math.floor((y - tall) / CELL); row * CELL < y + tall; row++) {
      for (let column = Math.floor((x - half) / CELL); column * CELL < x + half; column++) {
        if (taken[row * COLUMNS + column]) return false;
        cells.push(row * COLUMNS + column);
      }
    }
    for (const cell of cells) taken[cell] = 1;
    return true;
  }

  function drawMap({ words, places, lit }, found) {
    const spots = places.map(onScreen), ends = found.map(({ x, y }) => onScreen([x, y]));
    const taken = new Uint8Array(COLUMNS * Math.ceil(HEIGHT / CELL)), size = Math.min(5, 2 + view.zoom / 2);
    pen.fillStyle = DOT;
    for (const [x, y] of spots.filter(visible)) pen.fillRect(x - size / 2, y - size / 2, size, size);
    Object.assign(pen, { strokeStyle: lit, lineWidth: 1 }).beginPath();
    for (const end of ends) pen.moveTo(...ends[0]), pen.lineTo(...end);
    pen.stroke();
    found.forEach(({ mapped }, n) => dot(ends[n], n ? 4 : 6, mapped ? lit : "white", lit));
    found.forEach(({ word }, n) => {
      const [x, y] = ends[n], half = 1.15 * halfWidth(word), side = half + 8;
      const away = Math.sign(x - ends[0][0]) * side; // from the middle, where the lines meet
      const sides = [...(away ? [[away, 0]] : []), [0, -15], [0, 16], [side, 0], [-side, 0]];
      const free = sides.find(([dx, dy]) => claim(taken, x + dx, y + dy, half, 7));
      if (free) write(word, x + free[0], y + free[1], lit, { bold: true, halo: true });
    });
    for (const end of ends) claim(taken, ...end, 3, 3);
    const named = new Set(found.map(({ word }) => word));
    labels = [];
    spots.forEach(([x, y], n) => {
      const half = halfWidth(words[n]);
      if (named.has(words[n]) || !visible([x, y])) return;
      // From afar a label sits above its dot, and a single letter gets no easier a place than a word.
      const near = view.zoom > 2, room = Math.max(half, near ? 0 : 24) + 4;
      const sides = near ? [[0, -11], [0, 12], [half + 6, 0], [-half - 6, 0]] : [[0, -11]];
      const free = sides.find(([dx, dy]) => claim(taken, x + dx, y + dy, room, 8));
      if (!free) return;
      dot([x, y], 2, GREY);
      write(words[n], x + free[0], y + free[1], INK);
      labels.push({ n, x: x + free[0], y: y + free[1], half });
    });
    if (hovered >= 0) {
      const [x, y] = spots[hovered], half = 1.15 * halfWidth(words[hovered]) + 5;
      const middle = Math.min(Math.max(x, half), MAP - half), top = Math.max(y - 27, 0);
      dot([x, y], 4, INK);
      pen.fillRect(middle - half, top, 2 * half, 22);
      write(words[hovered], middle, top + 11, "white", { bold: true });
    }
  }

  function drawList({ note, lit }, found) {
    Object.assign(pen, { fillStyle: "#F4F6F7" }).fillRect(MAP, 0, WIDTH - MAP, HEIGHT);
    found.forEach(({ word, cosine, mapped }, n) => {
      const y = 20 + 25 * n;
      dot([MAP + 14, y], 4, mapped ? lit : "white", lit);
      write(word, MAP + 26, y, lit, { align: "left", bold: !n });
      write(n ? cosine.toFixed(2) : "cosine", WIDTH - 8, y, INK, { align: "right" });
    });
    const key = ["○ Off the map: drawn by", "its nearest word on it.", "Double-click: zoom out."];
    [...note.split("\n"), ...key].forEach((line, n) => {
      write(line, MAP + 10, 310 + 19 * n + 5 * (n > 2) + 5 * (n > 4), GREY, { align: "left" });
    });
  }

  function draw() {
    frame = 0;
    const scene = model.get("scene"), found = model.get("found"), sharpness = window.devicePixelRatio;
    const [width, height] = [WIDTH, HEIGHT].map((side) => Math.round(side * sharpness));
    if (canvas.width !== width) Object.assign(canvas, { width, height });
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    Object.assign(pen, { fillStyle: "white", textBaseline: "middle", lineJoin: "round" });
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    drawMap(scene, found);
    drawList(scene, found);
    canvas.ariaLabel = `A map of words. Lit up: ${found.map(({ word }) => word).join(", ")}.`;
    canvas.title = hovered >= 0 ? `Click for the neighbours of ${scene.words[hovered]}` : "";
  }

  const redraw = () => (frame ||= requestAnimationFrame(draw));

  function pointer(event) {
    const box = canvas.getBoundingClientRect(), scale = WIDTH / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  function wordAt([x, y]) {
    if (!visible([x, y])) return -1;
    const onLabel = labels.find((label) => Math.abs(label.x - x) < label.half && Math.abs(label.y - y) < 8);
    const distances = model.get("scene").places.map(onScreen).map(([u, v]) => Math.hypot(u - x, v - y));
    const nearest = distances.reduce((best, distance, n) => (distance < distances[best] ? n : best), 0);
    return onLabel?.n ?? (distances[nearest] < 14 ? nearest : -1);
  }

  function pan(dx, dy) {
    view.x = Math.min(1, Math.max(0, view.x - dx / span()[0]));
    view.y = Math.min(1, Math.max(0, view.y - dy / span()[1]));
    redraw();
  }

  function zoom(factor, [x, y] = [MAP / 2, HEIGHT / 2]) {
    const before = view.zoom;
    view.zoom = Math.min(MOST_ZOOM, Math.max(1, before * factor));
    const slip = 1 - view.zoom / before; // the point under the pointer stays there
    pan((x - MAP / 2) * slip, (y - HEIGHT / 2) * slip);
  }

  function showWhole() {
    view = { ...WHOLE };
    redraw();
  }

  // Close in on the word and the nearer half of its neighbours. Lines lead off to the others.
  function showFound() {
    const found = model.get("found"), { x, y } = found[0];
    const reaches = found.map((each) => Math.max(Math.abs(each.x - x), Math.abs(each.y - y)));
    const reach = reaches.sort((a, b) => a - b)[Math.floor(0.6 * found.length)];
    view = { x, y, zoom: Math.min(10, Math.max(1, 0.4 / reach)) };
    if (view.zoom < 1.5) view = { ...WHOLE };
    hovered = -1;
    redraw();
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    drag = { at: pointer(event), moved: 0 };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const at = pointer(event);
    hovered = drag ? -1 : wordAt(at);
    if (!drag) return redraw();
    const [dx, dy] = [at[0] - drag.at[0], at[1] - drag.at[1]];
    drag = { at, moved: drag.moved + Math.hypot(dx, dy) };
    pan(dx, dy);
  };
  canvas.onpointerup = canvas.onpointercancel = () => {
    dragged = drag?.moved > 4;
    drag = null;
  };
  canvas.onpointerleave = () => ((hovered = -1), redraw());
  let click = 0;
  canvas.onclick = (event) => {
    const word = wordAt(pointer(event));
    clearTimeout(click); // wait, in case this is half of a double click
    if (word >= 0 && !dragged && event.detail < 2) click = setTimeout(() => model.send({ word }), 300);
  };
  canvas.ondblclick = showWhole;
  canvas.addEventListener("wheel", (event) => {
    const step = event.deltaY * (event.deltaMode ? 30 : 1);
    // With nothing left to zoom out of, or beside the map, the wheel scrolls the page.
    if (!visible(pointer(event)) || (step > 0 && view.zoom === 1)) return;
    event.preventDefault();
    zoom(Math.exp(-step / 300), pointer(event));
  }, { passive: false });
  canvas.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the arrow keys
  canvas.onkeydown = (event) => {
    const action = {
      ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0),
      ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
      "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5), 0: showWhole,
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey) event.preventDefault(), action();
  };

  model.on("change:found", showFound);
  model.on("change:scene", redraw);
  draw();
  return () => cancelAnimationFrame(frame);
}

export default { render };
