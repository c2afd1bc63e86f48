// Search and sort the index. The browser's history keeps both, so they are still there after a look at a review.

class Index {
  constructor(section) {
    [this.input, this.order, this.status, this.body] = ["input", "select", "[role=status]", "tbody"].map((selector) =>
      section.querySelector(selector),
    );
    this.rows = [...this.body.rows];
    this.headings = [...section.querySelectorAll("th")];
    for (const heading of this.headings) {
      heading.replaceChildren(make("button", { textContent: heading.textContent, onclick: () => this.sortBy(heading) }));
    }
    this.input.value = history.state?.query ?? "";
    this.order.value = history.state?.order ?? "";
    this.input.addEventListener("input", () => this.update());
    this.order.addEventListener("change", () => this.update());
    section.querySelector(".controls").hidden = false;
    this.draw();
  }

  // Counts start with the largest, and words with the first. A second click turns the order round.
  sortBy(heading) {
    const [first, second] = heading.matches(".number") ? ["descending", "ascending"] : ["ascending", "descending"];
    this.order.value = `${heading.cellIndex} ${heading.ariaSort === first ? second : first}`;
    this.update();
  }

  update() {
    history.replaceState({ ...history.state, query: this.input.value, order: this.order.value }, "");
    this.draw();
  }

  draw() {
    const [column, direction] = this.order.value.split(" ");
    const { compare } = new Intl.Collator("en", { numeric: true });
    const sign = direction === "descending" ? -1 : 1;
    const inOrder = (one, other) => sign * compare(one.cells[column].textContent, other.cells[column].textContent);
    this.body.replaceChildren(...(column ? this.rows.toSorted(inOrder) : this.rows));
    for (const heading of this.headings) heading.ariaSort = String(heading.cellIndex) === column ? direction : null;
    const words = wordsOf(this.input.value);
    for (const row of this.rows) {
      const text = `${row.textContent} ${row.dataset.checks}`.toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    const shown = this.rows.filter((row) => !row.hidden).length;
    this.status.textContent = words.length ? `${shown} of ${this.rows.length} workflows` : "";
  }
}

for (const section of document.querySelectorAll("#workflows")) new Index(section);
