// Keep the page's address and the graphs in step. addresses.py describes the segments.
//
//   #step=Polish/Sort   a step        #step=Polish/   inside a subworkflow        #graph   the outermost workflow
//
// Choosing steps adds nothing to the browser's history. Being inside subworkflows adds one entry, so that Back leads out.

const STEP_ADDRESS = /^#(.*&)?step(?:=(.*)|(\d+))$/; // a number is a position, which says nothing after a rebuild

function decoded(text) {
  return new URLSearchParams(`text=${text}`).get("text");
}

// The one step that a segment names: by all of it, else by UUID, else by name. A link may have been re-encoded.
function stepNamed(level, segment) {
  const [name, uuid] = segment.split("@");
  const tests = [
    (step) => decoded(step.segments[0]) === decoded(segment),
    (step) => uuid && step.segments.some((one) => one.split("@")[1] === uuid),
    (step) => decoded(step.segments[0].split("@")[0]) === decoded(name),
    (step) => step.segments.some((one) => decoded(one.split("@")[0]) === decoded(name)),
  ];
  return tests.map((test) => level.steps.filter(test)).find((steps) => steps.length === 1)?.[0];
}

function addressOf({ chosen, level, root }) {
  if (chosen) return chosen.link;
  return level.owner ? `${level.owner.link}/` : `#${root.id}`;
}

// A page may hold many graphs, and then each starts when it first comes into sight or a link leads into it.
const roots = [...document.querySelectorAll(".explorer")];
const explorers = new Map();
let leaving = null; // the explorer for which the entry of a subworkflow is being taken back

function explorerOf(root) {
  if (!explorers.has(root)) {
    const explorer = new Explorer(root, () => record(explorer));
    explorer.recorded = addressOf(explorer);
    explorers.set(root, explorer);
  }
  return explorers.get(root);
}

function record(explorer) {
  const address = addressOf(explorer);
  if (leaving || (address === explorer.recorded && (!explorer.chosen || address === location.hash))) return;
  const isInside = Boolean(explorer.level.owner);
  if (isInside && !explorer.wasInside) {
    history.replaceState(history.state, "", explorer.recorded);
    history.pushState({ isInside }, "", address);
  } else if (!isInside && history.state?.isInside) {
    leaving = explorer;
    history.back();
  } else {
    history.replaceState(history.state, "", address);
  }
  Object.assign(explorer, { recorded: address, wasInside: isInside });
}

// Open what a path names. If a step is gone, stop at the level that it was in, and say so.
function openPath(explorer, path) {
  let [level, step] = [explorer.top, null];
  for (const segment of path.split("/").filter(Boolean)) {
    level = step?.inner ?? level;
    step = (!step || step.inner) && stepNamed(level, segment);
    if (!step) {
      explorer.enter(level);
      const name = decoded(segment.split(/[@:]/)[0]);
      explorer.warn(`The link names a step that is not in this version: "${name}". It may have been renamed or removed.`);
      return;
    }
  }
  if (step && path.endsWith("/") && step.inner) explorer.enter(step.inner);
  else if (step) explorer.choose(step, outerSteps(explorer).includes(step) ? 0 : LEGIBLE);
  else explorer.enter(level);
}

function follow() {
  const [match, scope = "", path, position] = location.hash.match(STEP_ADDRESS) ?? [];
  const root = roots.find((one) => (match ? one.dataset.scope === scope : `#${one.id}` === location.hash));
  if (!root && !match) return;
  const explorer = explorerOf(root ?? roots[0]);
  if (!root) explorer.warn("The link names a workflow that is not on this page.");
  else if (position) explorer.warn("The link names a step by its position, which may have changed. Search for the step.");
  else openPath(explorer, path ?? "");
  explorer.root.scrollIntoView({ block: "nearest" });
  Object.assign(explorer, { recorded: addressOf(explorer), wasInside: Boolean(explorer.level.owner) });
}

function startGraphs() {
  const watcher = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) explorerOf(entry.target);
  });
  for (const root of roots) {
    root.hidden = false;
    watcher.observe(root);
  }
  if (roots.length === 1) explorerOf(roots[0]);
  addEventListener("popstate", () => {
    const explorer = leaving;
    leaving = null;
    if (!explorer) return follow();
    history.replaceState(history.state, "", explorer.recorded);
    record(explorer); // the reader may have gone on meanwhile
  });
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!event.defaultPrevented && link?.hash === location.hash) follow(); // the address stays, so no event may come
  });
  follow();
}

if (roots.length) startGraphs();

// "/" leads to the nearest search field.
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.defaultPrevented || event.target.matches("input")) return;
  const area = [...document.querySelectorAll("#workflows, .explorer")].find((one) => one.getBoundingClientRect().bottom > 0);
  if (!area) return;
  event.preventDefault();
  area.querySelector("input").focus();
});
