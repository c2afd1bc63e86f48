// Choose levels, views and steps, by pointer, keyboard or search.

const LEGIBLE = 0.8;
const OVERVIEW = 0.55;
const LEAST_WHOLE = 0.35; // a drawing opens whole if that needs no smaller zoom,
const MOST_WHOLE = 45; // or if it has no more boxes than this
const UNREADABLE = 0.4; // below this zoom, a click on a step moves closer
const FRAME_HEIGHT = 170;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = {
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", 0: "fit", "/": "seek", escape: "close",
  o: "open", u: "up", backspace: "up", n: "next", p: "previous",
};
const VIEW_KEYS = { a: "all", m: "marked", f: "neighbours" };

class Explorer {
  steps = new Map();
  chosen = null;
  found = null;

  // `onUse` is called after each thing that the reader does here.
  constructor(root, onUse) {
    this.root = root;
    this.onUse = onUse;
    this.graph = new Graph(this.part(".canvas"));
    this.camera = this.graph.camera;
    const levels = [...root.querySelectorAll("template.level")].map((template) => this.read(template));
    this.marked = [...this.steps.values()].filter((step) => step.box.matches(".marked"));
    this.top = levels[0];
    this.list = new StepList(this.part(".list"), [...this.steps.values()], this.marked);
    this.listen();
    const tallest = levels.reduce((most, level) => Math.max(most, this.heightFor(level.drawings.all)), 0);
    root.style.setProperty("--wanted", `${tallest + FRAME_HEIGHT}px`);
    this.enter(this.top);
    this.search();
  }

  // How tall a drawing is when it opens.
  heightFor(drawing) {
    const [width, height] = sizeOf(drawing);
    return height * clamp(this.camera.sight.width / width, OVERVIEW, 1.1);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  read(template) {
    const owner = this.steps.get(Number(template.dataset.owner));
    const level = { owner, steps: [], drawings: JSON.parse(template.dataset.drawings) };
    if (owner) owner.inner = level;
    for (const entry of template.content.children) {
      const [box, panel] = entry.children;
      const number = Number(box.dataset.number);
      const [name, link] = [box.querySelector(".name").textContent, panel.querySelector(".self").getAttribute("href")];
      const step = { number, box, panel, level, name, link, segments: entry.dataset.segments.split(" ") };
      this.steps.set(number, step);
      level.steps.push(step);
    }
    return level;
  }

  listen() {
    const on = (selector, name, handle) => this.part(selector).addEventListener(name, handle);
    this.root.addEventListener("click", (event) => this.click(event));
    this.root.addEventListener("keydown", (event) => this.key(event));
    on(".nodes", "dblclick", () => {
      this.open(this.chosen);
      this.onUse();
    });
    on(".nodes", "pointerover", ({ target }) => this.trace(this.stepAt(target)));
    on(".nodes", "pointerleave", () => this.trace());
    on(".nodes", "focusin", ({ target }) => this.trace(this.stepAt(target)));
    on(".nodes", "focusout", () => this.trace());
    on("input", "input", () => {
      this.search();
      this.onUse();
    });
    new ResizeObserver(() => this.camera.pan(0, 0)).observe(this.camera.canvas);
  }

  click(event) {
    const control = event.target.closest("button, a");
    if (control?.matches("a")) {
      const step = [...this.steps.values()].find(({ link }) => link === control.getAttribute("href"));
      if (!step || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.choose(step, LEGIBLE);
    } else if (!control) return;
    else if (control.dataset.do) this[control.dataset.do]();
    else if (control.dataset.view) this.look(control.dataset.view);
    else if (control.dataset.number && event.detail < 2) this.pick(this.stepAt(control));
    this.onUse();
  }

  // A subworkflow's box stays where it is, since a second click may follow.
  pick(step) {
    this.choose(step, this.camera.zoom < UNREADABLE && !step.inner ? OVERVIEW : 0);
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const arrow = this.camera.canvas.contains(event.target) && ARROWS[event.key];
    if (event.target.matches("input")) {
      if (key === "enter") this.part(".list li a")?.click();
      else if (key === "arrowdown") this.part(".list li a")?.focus();
      else return;
    } else if (arrow && event.shiftKey) this.camera.pan(-120 * arrow[0], -120 * arrow[1]);
    else if (arrow) this.focus(this.graph.beside(this.cursor, ...arrow));
    else if (VIEW_KEYS[key]) this.look(VIEW_KEYS[key], true);
    else if (KEYS[key]) this[KEYS[key]]();
    else return;
    event.preventDefault();
    this.onUse();
  }

  stepAt(element) {
    return this.steps.get(Number(element.closest(".node")?.dataset.number));
  }

  // The step that a key acts on.
  get current() {
    return this.stepAt(document.activeElement) ?? this.chosen ?? this.steps.get(this.cursor?.number);
  }

  trace(step) {
    this.graph.trace(this.graph.boxes.get((step ?? this.chosen)?.number));
  }

  // Levels and views

  // Show a level as it was left, or else as a whole. A large one with few marks opens on those.
  enter(level) {
    if (this.level) this.level.left = { view: this.view, position: this.camera.position };
    this.level = level;
    this.show(null);
    this.drawTrail();
    if (level.left && level.left.view !== "neighbours") {
      this.draw(level.left.view);
      this.camera.position = level.left.position;
      return;
    }
    const { all, marked } = level.drawings;
    const isLarge = this.camera.zoomToFit(...sizeOf(all)) < OVERVIEW;
    this.draw(isLarge && marked?.nodes.length < all.nodes.length / 2 ? "marked" : "all");
  }

  // Each outer level leads back to the subworkflow step by which it was left.
  drawTrail() {
    const title = (level) => level.owner?.name ?? "Workflow";
    const trail = [make("b", { textContent: title(this.level) })];
    for (const owner of outerSteps(this)) {
      trail.unshift(make("button", { textContent: title(owner.level), onclick: () => this.choose(owner) }));
    }
    this.part(".trail").replaceChildren(...trail);
  }

  look(view, takesFocus = false) {
    const step = this.current;
    if (view === "neighbours" && step) this.show(step);
    if (view === "neighbours" ? step : this.level.drawings[view]) this.draw(view, step);
    if (takesFocus) this.focus(this.cursor);
  }

  draw(view, step) {
    const { drawings } = this.level;
    this.view = view;
    this.graph.draw(drawings[view] ?? neighboursOf(step.number, drawings.all), this.steps);
    for (const button of this.root.querySelectorAll("[data-view]")) button.ariaPressed = button.dataset.view === view;
    this.part('[data-view="marked"]').hidden = !drawings.marked;
    const boxes = [...this.graph.boxes.values()].sort((one, other) => one.x - other.x);
    this.point(this.graph.boxes.get(step?.number) ?? boxes.find((box) => box.element.matches(".marked")) ?? boxes[0]);
    this.camera.fit(this.camera.fitting >= LEAST_WHOLE || boxes.length <= MOST_WHOLE ? 0 : OVERVIEW);
    if (this.cursor) this.camera.centre(this.cursor.x + WIDTH / 2, this.cursor.y + HEIGHT / 2);
    this.mark();
  }

  open(step = this.current) {
    const inner = step?.inner;
    if (!inner) return;
    this.enter(inner);
    this.focus(this.cursor);
  }

  up() {
    if (this.level.owner) this.choose(this.level.owner);
  }

  // Steps

  // The cursor is the one box that Tab stops at.
  point(box) {
    if (this.cursor) this.cursor.element.tabIndex = -1;
    this.cursor = box;
    if (box) box.element.tabIndex = 0;
  }

  focus(box, least = 0) {
    if (!box) return;
    this.point(box);
    this.camera.reveal(box, least);
    box.element.focus({ preventScroll: true });
  }

  choose(step, least = 0) {
    if (step.level !== this.level) this.enter(step.level);
    if (this.view === "neighbours" && step !== this.chosen) this.draw("neighbours", step);
    else if (!this.graph.boxes.has(step.number)) this.draw("all", step);
    this.show(step);
    this.focus(this.graph.boxes.get(step.number), least);
    this.revealPanel();
  }

  // Fill the side with a step's panel, or with the list.
  show(step) {
    this.chosen = step;
    if (step) this.list.hide(step);
    this.part(".detail").replaceChildren(step?.panel.cloneNode(true) ?? "");
    this.part(".chosen").hidden = !step;
    this.part(".notice").hidden = true;
    if (step) this.part(".side").scrollTop = 0;
    else this.list.show();
    this.mark();
  }

  // On a narrow screen the panel is below the graph, and may be out of sight.
  revealPanel() {
    const side = this.part(".side");
    const { top, bottom } = side.getBoundingClientRect();
    const isBelow = top >= this.camera.canvas.getBoundingClientRect().bottom;
    if (top < 0 || (isBelow && bottom > innerHeight)) side.scrollIntoView({ block: "nearest" });
  }

  warn(text) {
    Object.assign(this.part(".notice"), { textContent: text, hidden: false });
  }

  search() {
    this.found = this.list.search(this.part("input").value);
    this.show(null);
  }

  mark() {
    for (const { number, element } of this.graph.boxes.values()) {
      element.ariaCurrent = number === this.chosen?.number ? "true" : null;
      element.classList.toggle("found", Boolean(this.found?.has(number)));
    }
    this.graph.world.classList.toggle("searching", Boolean(this.found) && !this.chosen);
    this.trace();
  }

  close() {
    if (this.view === "neighbours") this.draw("all", this.chosen);
    this.show(null);
    this.focus(this.cursor);
  }

  step(by) {
    const at = this.marked.indexOf(this.chosen);
    if (this.marked.length) this.choose(this.marked.at(at < 0 ? Math.min(by, 0) : (at + by) % this.marked.length), LEGIBLE);
  }

  next() { this.step(1); }
  previous() { this.step(-1); }
  zoomIn() { this.camera.scale(1.3); }
  zoomOut() { this.camera.scale(1 / 1.3); }
  fit() { this.camera.fit(); }
  seek() { this.part("input").select(); }
}
