// The list of steps beside the graph, and the search in it.

const MOST_LISTED = 500;

const make = (name, properties) => Object.assign(document.createElement(name), properties);
const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

// The subworkflow steps around something that has a level, innermost first.
function outerSteps({ level }) {
  return level.owner ? [level.owner, ...outerSteps(level.owner)] : [];
}

// What a panel says of its own step: not its headings, nor the names of its neighbours.
function searchText(panel) {
  const copy = panel.cloneNode(true);
  for (const part of copy.querySelectorAll("h3, thead, a, button, .place, .feeds, .takes code")) part.remove();
  for (const part of copy.querySelectorAll("dt, dd, td, li")) part.append(" ");
  return copy.textContent.toLowerCase();
}

class StepList {
  links = new Map();
  scrolled = 0;

  constructor(element, steps, marked) {
    Object.assign(this, { element, steps, marked });
  }

  // List the steps that have all the words, those named so first. With no words, list all, the marked ones first.
  // Returns the numbers of the steps found and of the subworkflow steps around them, or null without words.
  search(query) {
    const words = wordsOf(query);
    const has = (text) => words.every((word) => text.includes(word));
    const found = words.length ? this.steps.filter((step) => has((step.text ??= searchText(step.panel)))) : this.steps;
    const first = words.length ? found.filter((step) => has(step.name.toLowerCase())) : this.marked;
    const listed = [...new Set([...first, ...found])].slice(0, MOST_LISTED);
    const count = words.length ? `Found in ${found.length} of ${this.size}.` : `${this.size}, ${first.length} marked.`;
    const cut = listed.length < found.length ? ` The first ${listed.length} are listed.` : "";
    this.element.querySelector("[role=status]").textContent = count + cut;
    this.links.clear();
    this.element.querySelector("ul").replaceChildren(...listed.map((step) => this.row(step)));
    this.scrolled = this.element.parentNode.scrollTop = 0;
    if (!words.length) return null;
    return new Set(found.flatMap((step) => [step, ...outerSteps(step)]).map((step) => step.number));
  }

  get size() {
    const removed = this.steps.filter((step) => step.box.dataset.status === "removed").length;
    const present = this.steps.length - removed;
    return `${present} ${present === 1 ? "step" : "steps"}${removed ? ` and ${removed} removed` : ""}`;
  }

  row(step) {
    const link = make("a", { href: step.link });
    link.dataset.status = step.box.dataset.status;
    for (const part of step.box.querySelectorAll(".name, .caption, .badges")) link.append(part.cloneNode(true));
    const path = outerSteps(step).map((outer) => outer.name).reverse();
    if (path.length) link.append(make("span", { className: "where", textContent: `in ${path.join(" \u203a ")}` }));
    const first = step.panel.querySelector(":scope > .findings .message, .sentences li");
    if (first) link.append(make("span", { className: "gist", textContent: first.textContent }));
    this.links.set(step, link);
    const item = make("li");
    item.append(link);
    return item;
  }

  // Make way for a step's panel, and remember the place.
  hide(step) {
    if (!this.element.hidden) this.scrolled = this.element.parentNode.scrollTop;
    this.element.hidden = true;
    for (const [other, link] of this.links) link.ariaCurrent = other === step ? "true" : null;
  }

  // Come back as it was left, with the row of the last step in sight.
  show() {
    if (!this.element.hidden) return;
    const side = this.element.parentNode;
    this.element.hidden = false;
    side.scrollTop = this.scrolled;
    const row = this.element.querySelector("[aria-current]")?.getBoundingClientRect();
    const { top, bottom, height } = side.getBoundingClientRect();
    if (row && (row.bottom < top || row.top > bottom)) side.scrollTop += row.top - top - height / 3;
  }
}
