// The cell in perspective, painted from back to front, so it needs no GPU. Units are metres.
const GREEN = "#58c98f", GREY = "#9aa4b1", BLUE = "#6aa6ff", ORANGE = "#ffa257", RED = "#f58a7c";
const ARMS = [[232, 235, 240], [190, 208, 235]];
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7].flatMap(a => [1, 2, 4].filter(bit => !(a & bit)).map(bit => [a, a | bit]));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// By the top three rows of a pose. `w` is 0 for a direction.
const moved = (m, [x, y, z], w) => [0, 4, 8].map(row => m[row] * x + m[row + 1] * y + m[row + 2] * z + m[row + 3] * w);

function corners({ center, length, width, yaw, bottom, top }) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map(n => {
    const x = (n & 1 ? 0.5 : -0.5) * length, y = (n & 2 ? 0.5 : -0.5) * width;
    const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
    return [center.x + cos * x - sin * y, center.y + sin * x + cos * y, n & 4 ? top : bottom];
  });
}

// Sixteen bytes a point: x, y and z, and then blue, green and red.
function points(buffer) {
  const numbers = new Float32Array(buffer), bytes = new Uint8Array(buffer);
  return Array.from({ length: buffer.byteLength / 16 }, (_, n) => ({
    at: numbers.subarray(4 * n, 4 * n + 3),
    color: `rgb(${bytes[16 * n + 14]} ${bytes[16 * n + 13]} ${bytes[16 * n + 12]})`,
  }));
}

export class Scene {
  hulls = []; poses = []; cloud = []; obstacles = []; things = []; grasps = []; paths = [];
  workspace = null;
  #heading = 0.75; #pitch = 0.5; #zoom = 1; #isDue = false;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    new ResizeObserver(() => this.show()).observe(canvas);
    canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = event => {
      if (!event.buttons) return;
      this.#heading -= event.movementX / 200;
      this.#pitch = clamp(this.#pitch + event.movementY / 200, 0, 1.55);
      this.show();
    };
    canvas.onwheel = event => {
      event.preventDefault();
      this.#zoom = clamp(this.#zoom * Math.exp(-event.deltaY / 1000), 0.4, 6);
      this.show();
    };
  }

  show(news = {}) {
    Object.assign(this, news, news.cloud && { cloud: points(news.cloud) });
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.workspace) this.#draw();
    });
  }

  #draw() {
    const { canvas, pen } = this, [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = "round";
    this.#aim(width, height);
    this.#floor();
    for (const { at, size, corners, color } of [...this.#dots(), ...this.#faces()].sort((a, b) => b.depth - a.depth)) {
      pen.fillStyle = color;
      if (at) pen.fillRect(at[0] - size / 2, at[1] - size / 2, size, size);
      else {
        this.#stroke([corners], color, 0.7); // which closes the seams
        pen.fill();
      }
    }
    for (const box of this.obstacles) this.#box(box, RED);
    for (const thing of this.things) this.#box(thing, thing.name ? GREEN : GREY);
    for (const ends of this.grasps) this.#lines(ends.flatMap((end, n) => n % 2 ? [] : [[end, ends[n + 1]]]), ORANGE, 1);
    this.#lines(this.paths, BLUE, 2.5);
    this.#names();
  }

  // At the workspace and the arms' bases.
  #aim(width, height) {
    const { low, high } = this.workspace, bases = this.poses.flatMap(arm => arm.slice(0, 1).map(m => [m[3], m[7], m[11]]));
    const bound = pick => [0, 1, 2].map(axis => pick(...[low, high, ...bases].map(point => point[axis])));
    [this.low, this.high] = [bound(Math.min), bound(Math.max)];
    const target = this.low.map((least, axis) => (least + this.high[axis]) / 2);
    const span = Math.hypot(...minus(this.high, this.low));
    const [ch, sh, cp, sp] = [this.#heading, this.#pitch].flatMap(angle => [Math.cos(angle), Math.sin(angle)]);
    const ahead = [-ch * cp, -sh * cp, -sp], right = [-sh, ch, 0], up = [-ch * sp, -sh * sp, cp];
    this.eye = target.map((at, axis) => at - 2 * span * ahead[axis]);
    this.light = ahead.map((along, axis) => -0.7 * along + 0.6 * up[axis] - 0.35 * right[axis]);
    this.focal = 2.5 * this.#zoom * Math.min(height, 0.8 * width);
    this.project = point => {
      const ray = minus(point, this.eye), depth = Math.max(dot(ray, ahead), 0.01), scale = this.focal / depth;
      return [width / 2 + scale * dot(ray, right), 0.44 * height - scale * dot(ray, up), depth];
    };
  }

  #floor() {
    const [[x0, y0], [x1, y1]] = [this.low.map(v => Math.floor(10 * v) - 1), this.high.map(v => Math.ceil(10 * v) + 1)];
    const z = this.workspace.low[2], lines = [];
    for (let x = x0; x <= x1; x++) lines.push([[x / 10, y0 / 10, z], [x / 10, y1 / 10, z]]);
    for (let y = y0; y <= y1; y++) lines.push([[x0 / 10, y / 10, z], [x1 / 10, y / 10, z]]);
    this.#lines(lines, "#2a3039", 1);
  }

  #dots() {
    return this.cloud.map(({ at, color }) => {
      const on = this.project(at);
      return { at: on, depth: on[2] + 0.01, size: Math.max(2, 0.009 * this.focal / on[2]), color };
    });
  }

  #faces() {
    return this.poses.flatMap((arm, number) => arm.flatMap((pose, link) => {
      const { vertices, faces, normals } = this.hulls[number][link];
      const placed = vertices.map(vertex => moved(pose, vertex, 1)), flat = placed.map(this.project);
      return faces.flatMap((face, n) => {
        const normal = moved(pose, normals[n], 0);
        if (dot(normal, minus(this.eye, placed[face[0]])) <= 0) return [];
        const corners = face.map(index => flat[index]), shade = 0.45 + 0.55 * Math.max(0, dot(normal, this.light));
        const color = `rgb(${ARMS[number].map(channel => Math.round(shade * channel)).join(" ")})`;
        return { corners: [...corners, corners[0]], depth: corners.reduce((sum, at) => sum + at[2] / 3, 0), color };
      });
    }));
  }

  // Each is raised until it is clear of the others.
  #names() {
    const { pen } = this, taken = [];
    pen.font = "12px system-ui, sans-serif";
    const tags = this.things.filter(thing => thing.name).map(({ name, center, top }) => [name, this.project([center.x, center.y, top])]);
    for (const [name, [x, foot]] of tags.sort((a, b) => b[1][1] - a[1][1])) {
      const half = pen.measureText(name).width / 2 + 4;
      let y = foot - 14;
      while (taken.some(([u, v, reach]) => Math.abs(u - x) < half + reach && Math.abs(v - y) < 18)) y -= 6;
      taken.push([x, y, half]);
      this.#stroke([[[x, foot], [x, y]]], GREEN, 1);
      pen.fillStyle = "#000c";
      pen.fillRect(x - half, y - 16, 2 * half, 17);
      pen.fillStyle = "#fff";
      pen.fillText(name, x - half + 4, y - 3);
    }
  }

  #box(box, color) {
    const at = corners(box);
    this.#lines(EDGES.map(edge => edge.map(n => at[n])), color, 1.2);
  }

  #lines(lines, color, width) {
    this.#stroke(lines.map(line => line.map(this.project)), color, width);
  }

  #stroke(lines, color, width) {
    const { pen } = this;
    pen.beginPath();
    for (const line of lines) line.forEach(([x, y], n) => n ? pen.lineTo(x, y) : pen.moveTo(x, y));
    [pen.strokeStyle, pen.lineWidth] = [color, width];
    pen.stroke();
  }
}
