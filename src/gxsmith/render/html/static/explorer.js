// Choose levels, views and steps, by pointer, keyboard, search or link.

const LEGIBLE = 0.8;
const OVERVIEW = 0.55;
const MOST_LISTED = 500;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = {
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", 0: "fit", "/": "seek", escape: "close",
  o: "open", u: "up", backspace: "up", n: "next", p: "previous",
};
const VIEW_KEYS = { a: "all", m: "marked", f: "neighbours" };

const make = (name, properties) => Object.assign(document.createElement(name), properties);

class Explorer {
  steps = new Map();
  chosen = null;
  found = null;

  constructor(root) {
    this.root = root;
    this.graph = new Graph(this.part(".canvas"));
    this.camera = this.graph.camera;
    const levels = [...root.querySelectorAll("template.level")].map((template) => this.read(template));
    this.marked = [...this.steps.values()].filter((step) => step.box.matches(".marked"));
    this.listen();
    const tallest = levels.flatMap((level) => level.drawings.all.nodes).reduce((most, [, , y]) => Math.max(most, y), 0);
    root.style.setProperty("--wanted", `${tallest + 220}px`);
    this.enter(levels[0]);
    this.search();
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  read(template) {
    const owner = this.steps.get(Number(template.dataset.owner));
    const level = { owner, drawings: JSON.parse(template.dataset.drawings) };
    if (owner) owner.inner = level;
    for (const entry of template.content.children) {
      const [box, panel] = entry.children;
      const number = Number(box.dataset.number);
      this.steps.set(number, { number, box, panel, level, name: box.querySelector(".name").textContent });
    }
    return level;
  }

  listen() {
    const on = (selector, name, handle) => this.part(selector).addEventListener(name, handle);
    this.root.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button?.dataset.do) this[button.dataset.do]();
      else if (button?.dataset.view) this.look(button.dataset.view);
      else if (button?.dataset.number) this.choose(this.stepAt(button));
    });
    this.root.addEventListener("keydown", (event) => this.key(event));
    on(".nodes", "dblclick", () => this.open());
    on(".nodes", "pointerover", ({ target }) => this.trace(this.stepAt(target)));
    on(".nodes", "pointerleave", () => this.trace());
    on(".nodes", "focusin", ({ target }) => this.trace(this.stepAt(target)));
    on(".nodes", "focusout", () => this.trace());
    on("input", "input", () => this.search());
    new ResizeObserver(() => this.camera.pan(0, 0)).observe(this.camera.canvas);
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

  enter(level) {
    this.level = level;
    this.show(null);
    const trail = [];
    for (let outer = level; outer; outer = outer.owner?.level) {
      const [textContent, here] = [outer.owner?.name ?? "Workflow", outer];
      const onclick = () => (this.enter(here), this.focus(this.cursor));
      trail.unshift(outer === level ? make("b", { textContent }) : make("button", { textContent, onclick }));
    }
    this.part(".trail").replaceChildren(...trail);
    this.draw("all");
    const { all, marked } = level.drawings;
    if (this.camera.fitting < OVERVIEW && marked?.nodes.length < all.nodes.length / 2) this.draw("marked");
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
    this.camera.fit(OVERVIEW);
    if (this.cursor) this.camera.centre(this.cursor.x + WIDTH / 2, this.cursor.y + HEIGHT / 2);
    this.mark();
  }

  open() {
    const inner = this.current?.inner;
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
  }

  // Fill the side with a step's panel, or with the list.
  show(step) {
    this.chosen = step;
    this.part(".detail").replaceChildren(step?.panel.cloneNode(true) ?? "");
    this.part(".chosen").hidden = !step;
    this.part(".list").hidden = Boolean(step);
    this.part(".side").scrollTop = 0;
    this.mark();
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

  // Search

  // List the steps that have all the words, those named so first. With no words, list all, the marked ones first.
  search() {
    const words = this.part("input").value.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (text) => words.every((word) => text.includes(word));
    const all = [...this.steps.values()];
    const found = words.length ? all.filter((step) => has((step.text ??= searchText(step.panel)))) : all;
    const first = words.length ? found.filter((step) => has(step.name.toLowerCase())) : this.marked;
    const listed = [...new Set([...first, ...found])].slice(0, MOST_LISTED);
    this.found = words.length ? new Set(found.flatMap((step) => [step, ...outerSteps(step)]).map((step) => step.number)) : null;
    const count = `${all.length} ${all.length === 1 ? "step" : "steps"}`;
    const cut = listed.length < found.length ? ` The first ${listed.length} are listed.` : "";
    this.part("[role=status]").textContent = (words.length ? `Found in ${found.length} of ${count}.` : `${count}, ${first.length} marked.`) + cut;
    this.part(".list ul").replaceChildren(...listed.map((step) => this.row(step)));
    this.show(null);
  }

  row(step) {
    const link = make("a", { href: `#${this.root.dataset.scope}step${step.number}` });
    link.dataset.status = step.box.dataset.status;
    for (const part of step.box.querySelectorAll(".name, .caption, .badges")) link.append(part.cloneNode(true));
    for (const outer of outerSteps(step)) link.querySelector(".caption").append(` \u00b7 in ${outer.name}`);
    const first = step.panel.querySelector(".findings p, .sentences li");
    if (first) link.append(make("span", { className: "gist", textContent: first.textContent }));
    const item = make("li");
    item.append(link);
    return item;
  }
}

function outerSteps(step) {
  return step.level.owner ? [step.level.owner, ...outerSteps(step.level.owner)] : [];
}

// What a panel says of its own step: not its headings, nor the names of the steps that feed it.
function searchText(panel) {
  const copy = panel.cloneNode(true);
  for (const part of copy.querySelectorAll("h3, thead, a, button, .place")) part.remove();
  for (const part of copy.querySelectorAll("dt, dd, td, li")) part.append(" ");
  return copy.textContent.toLowerCase();
}

// A page may hold many graphs, so each starts when it first comes into sight or a link leads into it.
const explorers = new Map();
const roots = [...document.querySelectorAll(".explorer")];
const explorerOf = (root) => explorers.get(root) ?? explorers.set(root, new Explorer(root)).get(root);
const watcher = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && explorerOf(entry.target)));

function follow(hash) {
  const [, scope, number] = hash.match(/^#(.*)step(\d+)$/) ?? [];
  const root = roots.find((one) => one.dataset.scope === scope);
  const step = root && explorerOf(root).steps.get(Number(number));
  if (!step) return;
  root.scrollIntoView({ block: "nearest" });
  explorerOf(root).choose(step, LEGIBLE);
}

for (const root of roots) {
  root.hidden = false;
  watcher.observe(root);
}
addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link?.hash === location.hash) follow(link.hash); // the address stays, so no hashchange comes
});
addEventListener("hashchange", () => follow(location.hash));
addEventListener("keydown", (event) => {
  const root = roots.find((one) => one.getBoundingClientRect().bottom > 0);
  if (event.key !== "/" || event.defaultPrevented || event.target.matches("input") || !root) return;
  event.preventDefault();
  root.querySelector("input").focus();
});
follow(location.hash);
