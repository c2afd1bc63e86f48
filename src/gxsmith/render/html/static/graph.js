// Draw boxes and wires. A drawing has nodes, [number, x, y], and edges, [source, target, status, lanes].
// A point is the middle of a box's left side. All text comes from the page's own elements, which are only cloned.

const [WIDTH, HEIGHT] = ["width", "height"].map((side) =>
  parseFloat(getComputedStyle(document.documentElement).getPropertyValue(`--node-${side}`)),
);
const COLOURS = { added: "good", removed: "bad", changed: "warn", required: "bad", optional: "accent" };

const NAME_ROOM = WIDTH - 32;
const WORD_JOINTS = /(?<=[_/|.,:])(?=\p{L})|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/u; // tp_|text, Filter|Samples
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;

// Let a name break between its words only, and find the font size at which the longest word fits its box.
function fitName(name) {
  const pieces = name.textContent.split(WORD_JOINTS);
  name.replaceChildren(...pieces.flatMap((piece) => [document.createElement("wbr"), piece]).slice(1));
  const words = pieces.flatMap((piece) => piece.split(/\s|(?<=-)(?=\p{L})/u));
  const widest = words.reduce((most, word) => Math.max(most, ruler.measureText(word).width), 1);
  name.style.setProperty("--fitting-size", `${(100 * NAME_ROOM) / widest}px`);
}

// The width and height that a drawing's boxes take up.
function sizeOf({ nodes }) {
  const [right, bottom] = [1, 2].map((axis) => nodes.reduce((most, node) => Math.max(most, node[axis]), 0));
  return [right + WIDTH, bottom + HEIGHT / 2];
}

function wirePath(from, lanes, to) {
  let [x, y] = [from.x + WIDTH, from.y + HEIGHT / 2];
  let path = `M${x} ${y}`;
  const curveTo = (nextX, nextY) => {
    const reach = nextX > x ? (nextX - x) / 2 : WIDTH / 2;
    path += `C${x + reach} ${y} ${nextX - reach} ${nextY} ${nextX} ${nextY}`;
  };
  for (const [laneX, laneY] of lanes) {
    curveTo(laneX, laneY);
    [x, y] = [laneX + WIDTH, laneY];
    path += `H${x}`;
  }
  curveTo(to.x - 7, to.y + HEIGHT / 2);
  return `${path}h6m-5 -4l5 4l-5 4`;
}

// One step in the middle, what feeds it on the left, and what it feeds on the right.
function neighboursOf(number, drawing) {
  const heights = new Map(drawing.nodes.map(([node, , y]) => [node, y]));
  const edges = drawing.edges.filter(([source, target]) => source === number || target === number);
  const placed = new Set([number]);
  const [feeders, fed] = [0, 1].map((end) =>
    edges
      .map((edge) => edge[end])
      .filter((node) => !placed.has(node) && placed.add(node))
      .sort((one, other) => heights.get(one) - heights.get(other)),
  );
  const tallest = Math.max(1, feeders.length, fed.length);
  const nodes = [feeders, [number], fed]
    .filter((column) => column.length)
    .flatMap((column, across) =>
      column.map((node, row) => [node, across * WIDTH * 1.6, (row + (tallest - column.length) / 2) * (HEIGHT + 34) + HEIGHT / 2]),
    );
  return { nodes, edges: edges.map(([source, target, status]) => [source, target, status, []]) };
}

class Graph {
  boxes = new Map();
  lit = [];

  constructor(canvas) {
    this.camera = new Camera(canvas);
    this.world = canvas.querySelector(".world");
  }

  draw(drawing, steps) {
    const [nodes, svg] = [this.world.querySelector(".nodes"), this.world.querySelector("svg")];
    nodes.replaceChildren();
    svg.replaceChildren();
    this.boxes = new Map();
    let [width, height] = [1, 1];
    for (const [number, x, y] of drawing.nodes) {
      const element = nodes.appendChild(steps.get(number).box.cloneNode(true));
      fitName(element.querySelector(".name"));
      Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
      const colour = COLOURS[element.querySelector(".badge")?.dataset.status] ?? "wire";
      const place = { x, y: y - HEIGHT / 2, width: WIDTH, height: HEIGHT };
      this.boxes.set(number, { ...place, number, element, colour, wires: [], feeders: [], fed: [] });
      [width, height] = [Math.max(width, x + WIDTH), Math.max(height, y + HEIGHT / 2)];
    }
    const changedLast = drawing.edges.toSorted((one, other) => (one[2] !== "same") - (other[2] !== "same"));
    for (const [source, target, status, lanes] of changedLast) {
      const [from, to] = [this.boxes.get(source), this.boxes.get(target)];
      const wire = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
      wire.setAttribute("d", wirePath(from, lanes, to));
      wire.dataset.status = status;
      from.wires.push(wire);
      to.wires.push(wire);
      from.fed.push(to);
      to.feeders.push(from);
      for (const [, y] of lanes) height = Math.max(height, y);
    }
    this.camera.frame([...this.boxes.values()], width, height);
  }

  // Make one box's wires stand out, or none.
  trace(box) {
    for (const wire of this.lit) wire.classList.remove("lit");
    this.lit = box?.wires ?? [];
    for (const wire of this.lit) {
      wire.classList.add("lit");
      if (wire.dataset.status === "same") wire.parentNode.append(wire);
    }
    this.world.classList.toggle("tracing", Boolean(box));
  }

  // Where an arrow key leads: along a wire if there is one, and otherwise to the nearest box on that side.
  beside(box, right, down) {
    const joined = right > 0 ? box.fed : right < 0 ? box.feeders : [];
    const isAhead = (other) => (right ? (other.x - box.x) * right > 0 : other.x === box.x && (other.y - box.y) * down > 0);
    const distance = (other) => Math.hypot(other.x - box.x, other.y - box.y);
    const choices = joined.length ? joined : [...this.boxes.values()].filter(isAhead);
    return choices.reduce((best, other) => (distance(other) < distance(best) ? other : best), choices[0]);
  }
}
