// Pan and zoom, and the small map that shows which part of a large drawing is in sight.

const MARGIN = 20;
const FAR = 0.72;
const MAP = { width: 190, height: 120, least: 24 };

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 1;
  height = 1;
  boxes = [];
  fingers = null;

  constructor(canvas) {
    this.canvas = canvas;
    this.world = canvas.querySelector(".world");
    this.map = canvas.querySelector(".map");
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.drag(event));
    for (const name of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
      canvas.addEventListener(name, (event) => this.pinch(event), { passive: false });
    }
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.apply());
  }

  get sight() {
    return { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
  }

  // The zoom at which the whole drawing is in sight.
  get fitting() {
    return this.zoomToFit(this.width, this.height);
  }

  zoomToFit(width, height) {
    const { sight } = this;
    return Math.min(1.1, (sight.width - 2 * MARGIN) / width, (sight.height - 2 * MARGIN) / height);
  }

  // Each box has x, y, width, height and the name of a colour.
  frame(boxes, width, height) {
    Object.assign(this, { boxes, width, height });
  }

  get position() {
    return { x: this.x, y: this.y, zoom: this.zoom };
  }

  set position(position) {
    Object.assign(this, position);
    this.apply();
  }

  fit(least = 0) {
    this.zoom = Math.max(least, this.fitting);
    this.centre(this.width / 2, this.height / 2);
  }

  // Look at a point, without showing more emptiness than the drawing's size forces.
  centre(x, y) {
    const along = (point, size, sight) => {
      const spare = sight - size * this.zoom;
      return spare >= 2 * MARGIN - 1 ? spare / 2 : clamp(sight / 2 - point * this.zoom, spare - MARGIN, MARGIN);
    };
    this.x = along(x, this.width, this.sight.width);
    this.y = along(y, this.height, this.sight.height);
    this.apply();
  }

  // Bring a box into sight, at a zoom of at least `least`.
  reveal(box, least) {
    const [left, top] = [this.x + box.x * this.zoom, this.y + box.y * this.zoom];
    const { width, height } = this.sight;
    const [right, bottom] = [left + box.width * this.zoom, top + box.height * this.zoom];
    if (left >= 0 && top >= 0 && right <= width && bottom <= height && this.zoom >= least) return;
    this.zoom = Math.max(this.zoom, least);
    this.centre(box.x + box.width / 2, box.y + box.height / 2);
  }

  pan(right, down) {
    const { width, height } = this.sight;
    this.x = clamp(this.x + right, 2 * MARGIN - this.width * this.zoom, width - 2 * MARGIN);
    this.y = clamp(this.y + down, 2 * MARGIN - this.height * this.zoom, height - 2 * MARGIN);
    this.apply();
  }

  scale(factor, x = this.sight.width / 2, y = this.sight.height / 2) {
    const zoom = clamp(this.zoom * factor, Math.min(this.fitting, 0.4), 2.5);
    const shrink = 1 - zoom / this.zoom;
    this.zoom = zoom;
    this.pan((x - this.x) * shrink, (y - this.y) * shrink);
  }

  // A plain turn of the wheel is left to scroll the page. A touchpad's pinch comes with ctrlKey.
  wheel(event) {
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = this.canvas.getBoundingClientRect();
      this.scale(Math.exp(-clamp(event.deltaY, -25, 25) / 100), event.clientX - left, event.clientY - top);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.pan(-event.deltaX, 0);
    } else {
      return;
    }
    event.preventDefault();
  }

  // Two fingers zoom and pan. One finger that moves up or down is left to scroll the page.
  pinch(event) {
    const before = this.fingers;
    this.fingers = null;
    if (event.touches.length !== 2) return;
    const [one, other] = event.touches;
    const { left, top } = this.canvas.getBoundingClientRect();
    const [x, y] = [(one.clientX + other.clientX) / 2 - left, (one.clientY + other.clientY) / 2 - top];
    this.fingers = { x, y, gap: Math.max(1, Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY)) };
    if (event.cancelable) event.preventDefault();
    if (!before) return;
    this.pan(x - before.x, y - before.y);
    this.scale(this.fingers.gap / before.gap, x, y);
  }

  drag(start) {
    if (start.button !== 0 || !start.isPrimary) return;
    const isOnMap = start.target === this.map;
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    let last = start;
    const move = (event) => {
      if (isOnMap) return this.follow(event);
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (!event.isPrimary || (last === start && Math.hypot(right, down) < 5)) return;
      this.canvas.setPointerCapture(event.pointerId); // so the drag ends in no click on a step
      if (!this.fingers) this.pan(right, down);
      last = event;
    };
    move(start);
    addEventListener("pointermove", move, options);
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => dragging.abort(), options);
  }

  follow(event) {
    const { left, top, width, height } = this.map.getBoundingClientRect();
    this.centre(((event.clientX - left) / width) * this.width, ((event.clientY - top) / height) * this.height);
  }

  apply() {
    this.world.style.transform = `translate(${Math.round(this.x)}px, ${Math.round(this.y)}px) scale(${this.zoom})`;
    this.world.classList.toggle("far", this.zoom < FAR);
    this.map.hidden = this.zoom <= this.fitting * 1.1;
    if (!this.map.hidden) this.drawMap();
  }

  drawMap() {
    const scale = Math.min(MAP.width / this.width, MAP.height / this.height);
    const [width, height] = [this.width, this.height].map((size) => Math.max(MAP.least, Math.round(size * scale)));
    Object.assign(this.map, { width: width * 2, height: height * 2 });
    this.map.style.width = `${width}px`;
    const [across, down] = [this.map.width / this.width, this.map.height / this.height];
    const area = (box) => [box.x * across, box.y * down, Math.max(3, box.width * across), Math.max(3, box.height * down)];
    const pen = this.map.getContext("2d");
    const colours = getComputedStyle(this.canvas);
    for (const colour of ["wire", "accent", "warn", "good", "bad"]) {
      pen.fillStyle = colours.getPropertyValue(`--${colour}`);
      for (const box of this.boxes) if (box.colour === colour) pen.fillRect(...area(box));
    }
    const { zoom, sight } = this;
    const seen = area({ x: -this.x / zoom, y: -this.y / zoom, width: sight.width / zoom, height: sight.height / zoom });
    pen.strokeStyle = pen.fillStyle = colours.getPropertyValue("--accent");
    pen.lineWidth = 3;
    pen.strokeRect(...seen);
    pen.globalAlpha = 0.18;
    pen.fillRect(...seen);
  }
}
