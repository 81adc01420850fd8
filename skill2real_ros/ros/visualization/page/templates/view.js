// The operator's page. All text is set as text, never as markup.
import { Scene } from "./scene.js";

const PERIOD = 150, GLANCE = 400, PATIENCE = 3000, COMMAND_PATIENCE = 30000; // milliseconds
const STATES = {
  ready: ["Ready", ""],
  busy: ["Working", ""],
  waiting: ["Awaits confirmation", ""],
  stopped: ["Stopped", ""],
  unfit: ["Cannot move", ""],
  silent: ["The robot does not answer", "What you see is out of date, and Stop may not reach it. It may still be moving."],
  lost: ["Connection lost", "What you see is out of date, and Stop cannot reach the robot. It may still be moving."],
};
const $ = id => document.getElementById(id);
const scene = new Scene($("scene"));
const shown = new Map(), loading = new Set(), pending = new Set();
let state = null, isLost = false, dismissed = "", offered = 0;

function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function changed(key, value) {
  const text = JSON.stringify(value), before = shown.get(key);
  shown.set(key, text);
  return text !== before;
}

async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE) });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

// Two at a time, which leaves the browser a connection for Stop.
async function load(path, version, use) {
  if (loading.size > 1 || loading.has(path) || !changed(path, version)) return;
  loading.add(path);
  try {
    await use(await get(path));
  } catch {
    shown.delete(path);
  }
  loading.delete(path);
}

async function command(name, body = {}) {
  if (name !== "stop" && pending.has(name)) return false;
  pending.add(name);
  $("error").hidden = true;
  let error;
  try {
    const signal = AbortSignal.timeout(COMMAND_PATIENCE);
    const response = await fetch(name, { method: "POST", body: JSON.stringify(body), signal });
    ({ error } = await response.json());
  } catch {
    error = "there was no answer";
  }
  pending.delete(name);
  if (error) {
    const lead = name === "stop" ? "The robot may NOT have stopped" : `Could not ${name}`;
    Object.assign($("error"), { textContent: `${lead}: ${error}`, hidden: false });
  }
  return !error;
}

function isAsked() {
  const task = state?.task;
  return Boolean(task?.is_own && task.state === "question" && task.id !== dismissed);
}

function showRobot() {
  const robot = isLost ? { state: "lost" } : state.robot;
  const [name, warning] = STATES[robot.state];
  $("bar").className = robot.state;
  if (changed("robot", robot)) {
    $("state").textContent = name;
    $("detail").textContent = warning || robot.text;
    document.title = `${name} · skill2real`;
  }
  if (!state) return;
  $("title").textContent = state.title;
  $("watching").hidden = state.control;
  $("stop").hidden = $("form").hidden = $("look").hidden = !state.control;
  $("resume").hidden = !state.control || robot.state !== "stopped";
  $("confirm").hidden = !state.control || robot.state !== "waiting";
  // A click that was meant for what stood here a moment ago must not move the robot.
  if (changed("offer", [robot.state, robot.awaited])) offered = performance.now();
  $("resume").disabled = $("confirm").disabled = performance.now() < offered + GLANCE;

  const task = state.task, isOpen = Boolean(task?.is_own && !task.ended), asked = isAsked();
  const isFree = robot.state === "ready" && !isOpen;
  $("prompt").textContent = asked ? "Your answer" : "Instruction";
  $("text").placeholder = asked ? "" : "put the ketchup in the basket";
  if (changed("asked", asked)) $("run").textContent = asked ? "Answer" : "Run";
  $("plan").hidden = asked;
  $("dismiss").hidden = !asked;
  $("cancel").hidden = !isOpen || task.is_plan;
  $("plan").disabled = $("look").disabled = isOpen || !["ready", "stopped"].includes(robot.state);
  $("run").disabled = asked && task.is_plan ? $("plan").disabled : !isFree;
  $("accept").disabled = $("finish").disabled = !isFree;
}

function showTask({ task, control }) {
  if (!changed("task", [task, isAsked()])) return;
  $("none").hidden = Boolean(task);
  $("task").hidden = !task;
  if (!task) return;
  $("task").className = task.state;
  $("kind").textContent = task.is_plan ? "Plan" : task.given ? "The rest of the task" : task.is_own ? "Task" : "Task from another client";
  Object.assign($("verdict"), { textContent: task.state, className: "badge" });
  $("instruction").textContent = task.instruction;
  $("answers").textContent = task.answers.length ? `Answered: ${task.answers.join("; ")}` : "";
  $("message").textContent = task.message;
  $("accept").hidden = !control || task.state !== "ready";
  $("finish").hidden = !task.remaining || !["failed", "unsure"].includes(task.state);
  const held = task.in_hand.map(name => name || "something").join(", ");
  $("held").textContent = held && `In the hand: ${held}`;
  $("candidates").replaceChildren(...(isAsked() ? task.candidates : []).map(text =>
    Object.assign(element("button", "", text), { onclick: () => command("answer", { text, task: task.id }) })));

  const stepsOf = belongs => task.steps.flatMap(([goal, text], index) =>
    belongs(goal) ? element("li", !task.ended && index === task.steps.length - 1 ? "now" : "", text) : []);
  $("goals").replaceChildren(...task.goals.map((goal, index) => {
    const verdict = index === task.goal ? "now" : goal.verdict;
    const badge = element("span", `badge ${verdict}`, verdict);
    return element("li", verdict, element("div", "goal", `${index + 1}. ${goal.text}`, badge),
      element("p", "quiet", ...[goal.reason].filter(Boolean)),
      element("ol", "steps", ...stepsOf(served => served === index)));
  }));
  $("steps").replaceChildren(...stepsOf(served => !task.goals[served]));
}

function label({ name, left, top, width, height }) {
  const sides = `${name ? "" : "unknown"} ${left > 0.65 ? "right" : ""} ${top < 0.08 ? "high" : ""}`;
  const box = element("div", `label ${sides}`, element("span", "", ...[name].filter(Boolean)));
  for (const [side, share] of Object.entries({ left, top, width, height })) box.style[side] = `${100 * share}%`;
  return box;
}

function showCameras({ cameras }) {
  if (!$("cameras").children.length) {
    $("cameras").append(...cameras.map(() => element("figure", "",
      element("div", "picture", element("img"), element("div")), element("figcaption"))));
  }
  // Each takes its turn to load first.
  const first = Math.floor(Math.random() * cameras.length);
  cameras.forEach((_, turn) => {
    const index = (first + turn) % cameras.length, camera = cameras[index];
    const [picture, caption] = $("cameras").children[index].children, [image, labels] = picture.children;
    const age = camera.age > 2 ? `${camera.age} s old` : "";
    const note = camera.fault || (camera.version ? age : "no image until the robot looks");
    caption.textContent = [camera.name, note].filter(Boolean).join(" · ");
    if (changed(`labels/${camera.name}`, camera.labels)) labels.replaceChildren(...camera.labels.map(label));
    if (!camera.version) return;
    load(`cameras/${camera.name}`, camera.version, async response => {
      const before = image.src;
      image.src = URL.createObjectURL(new Blob([await response.blob()], { type: "image/jpeg" }));
      image.alt = camera.name;
      URL.revokeObjectURL(before);
    });
  });
}

function showScene({ poses, shapes, cloud }) {
  load("arms", 0, async response => scene.show(await response.json()));
  load("shapes", shapes, async response => scene.show(await response.json()));
  load("cloud", cloud, async response => scene.show({ cloud: await response.arrayBuffer() }));
  if (changed("poses", poses)) scene.show({ poses });
}

async function poll() {
  try {
    const now = await (await get("state")).json();
    if (state && now.session !== state.session) return location.reload();
    [state, isLost] = [now, false];
  } catch {
    isLost = true;
  }
  setTimeout(poll, PERIOD);
  showRobot();
  if (!isLost) for (const show of [showTask, showScene, showCameras]) show(state);
}

async function send(name) {
  if (await command(name, { text: $("text").value, task: state.task?.id })) $("text").value = "";
}

$("form").onsubmit = event => {
  event.preventDefault();
  send(isAsked() ? "answer" : "run");
};
$("plan").onclick = () => send("plan");
$("dismiss").onclick = () => { dismissed = state.task.id; };
for (const name of ["accept", "finish"]) $(name).onclick = () => command(name, { task: state.task.id });
$("confirm").onclick = () => command("confirm", { awaited: state.robot.awaited });
for (const name of ["stop", "resume", "cancel", "look"]) $(name).onclick = () => command(name);
poll();
