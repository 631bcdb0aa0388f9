// The Write tab. All that is on it makes one spec, so the exported spec gives the lines that are shown.
import { legend, lineItem, runsOf, totalEarned } from "./line.js";
import { $, TYPING_PAUSE, call, download, el, entries, filled, latest, showError, stored } from "./page.js";

const SLIDERS = {
  setting: "Close to the topic", topic: "Names the topic", fluency: "Smooth", dependency: "Holds together",
  novelty: "Original", unusual: "Unusual words", brevity: "Short", emotion: "Feeling", color: "Colour",
  alliteration: "Alliteration", rhyme: "Inner rhyme", plosives: "Plosives", assonance: "Assonance", stress: "On the beat",
};
const MOST_RATED = 300;
const panel = $("#write"), form = $("form", panel), menu = $("#word-menu");
const state = { lines: [], locks: new Map(), seed: 0, refinement: null, yaml: "", weights: stored.read("weights", {}) };
const stars = () => stored.read("stars", []);

function brief() {
  const { sounds, characters, ...keys } = filled(form);
  const spec = { ...keys, sounds: new FormData(form).getAll("sounds") };
  for (const key of ["include", "exclude", "topic"]) spec[key] = entries(spec[key] ?? "");
  if (characters) spec.characters = { max: characters };
  if (Object.keys(state.weights).length) spec.weights = state.weights;
  return Object.fromEntries(Object.entries(spec).filter(([, value]) => value.length !== 0));
}

const currentSpec = () => ({ ...brief(), ...state.refinement?.keys, ...(state.seed ? { seed: state.seed } : {}) });

function fail(error) {
  showError(panel, error);
  $("#lines").classList.add("stale");
  $("#lines").inert = $("#export-csv").disabled = $("#export-spec").disabled = true;
  $("#lines").ariaBusy = false;
}

const attempt = (action) => () => action().catch((error) => showError(panel, error));

const refresh = latest(async (signal) => {
  $("#lines").ariaBusy = true;
  const answer = await call("generate", { spec: currentSpec() }, signal);
  Object.assign(state, { lines: answer.lines, yaml: answer.yaml, locks: new Map() });
  showError(panel);
  $(".status", panel).textContent = [answer.shortfall, ...answer.notes].filter(Boolean).join(" · ");
  $("#lines").classList.remove("stale");
  $("#lines").inert = $("#export-csv").disabled = $("#export-spec").disabled = $("#lines").ariaBusy = false;
  drawSliders(answer.weights);
  drawLines();
  testOwnLine();
}, fail);

function refine(refinement, pause = 0) {
  state.refinement = refinement;
  $("#refinement").hidden = !refinement;
  $("#refinement").textContent = `${refinement?.label} ✕`;
  refresh(pause);
}

function templateOf(line, isOpen) {
  return runsOf(line.text).map(([before, word, after], at) => (isOpen(at) && word ? `_${after.match(/[,.!?;:]?$/)[0]}` : before + word + after)).join(" ");
}

function redo(line) {
  const template = templateOf(line, (at) => !state.locks.get(line).has(at));
  refine({ label: template, keys: { template } });
  $("#refinement").focus();
}

function moreLike(line) {
  const own = runsOf(line.text).map(([, word]) => word.toLowerCase()).filter((word) => /^\p{L}{4,}$/u.test(word));
  const { topic = [], words = { min: Math.max(line.words - 1, 1), max: line.words + 1 } } = brief();
  refine({ label: `Like “${line.text}”`, keys: { topic: [...new Set([...topic, ...own])], words, unlike: [line.text] } });
  $("#refinement").focus();
}

function starOptions(line) {
  const starred = stars().some((other) => other.text === line.text);
  const onStar = () => {
    stored.write("stars", [...stars().filter((other) => other.text !== line.text), ...(starred ? [] : [line])]);
    const list = document.activeElement.closest("ol"), at = [...(list?.children ?? [])].indexOf(document.activeElement.closest("li"));
    drawLines();
    drawOwnLine();
    list?.children[Math.min(at, list.children.length - 1)]?.querySelector(".star").focus();
  };
  return { starred, onStar };
}

function drawLines() {
  const longest = Math.max(...state.lines.map(totalEarned));
  $("#lines").replaceChildren(...state.lines.map((line) => {
    const locked = state.locks.get(line) ?? new Set(), isPoem = line.text.includes("\n");
    const actions = [
      ...(locked.size ? [el("button", { className: "primary", onclick: () => redo(line) }, "Redo the rest")] : []),
      ...(isPoem ? [] : [el("button", { onclick: () => moreLike(line) }, "More like this")]),
      el("button", { onclick: ({ target }) => navigator.clipboard.writeText(line.text).then(() => (target.textContent = "Copied")) }, "Copy"),
    ];
    const onWord = isPoem ? null : (at, button) => openMenu(line, at, button);
    return lineItem(line, { longest, locked, onWord, actions, ...starOptions(line) });
  }));
  $("#starred").hidden = !stars().length;
  $("#stars").replaceChildren(...stars().map((line) => lineItem(line, starOptions(line))));
}

function openMenu(line, at, button) {
  const locked = state.locks.get(line) ?? new Set(), place = state.lines.indexOf(line);
  const close = (change) => () => {
    change();
    menu.close();
    drawLines();
    $("#lines").children[place].querySelectorAll(".word")[runsOf(line.text).slice(0, at).filter(([, word]) => word).length].focus();
  };
  const toggle = () => state.locks.set(line, locked.delete(at) ? locked : locked.add(at));
  const others = el("div", { className: "others" }), note = el("p", {}, "Looking for other words…");
  menu.replaceChildren(el("button", { className: "primary", onclick: close(toggle) }, `${locked.has(at) ? "Unlock" : "Lock"} “${button.textContent}”`), note, others);
  menu.showModal();
  const { left, bottom, top } = button.getBoundingClientRect(), below = bottom + 240 < innerHeight;
  menu.style.inset = `${below ? `${bottom + 6}px` : "auto"} auto ${below ? "auto" : `${innerHeight - top + 6}px`} ${Math.max(8, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;

  const found = (lines) => {
    const choices = lines.filter((other) => other.text !== line.text);
    note.textContent = choices.length ? "Or use instead:" : "No other word fits here.";
    const choose = (other) => close(() => state.locks.set((state.lines[place] = other), locked));
    others.replaceChildren(...choices.map((other) => el("button", { onclick: choose(other) }, runsOf(other.text)[at][1])));
  };
  call("generate", { spec: { ...brief(), template: templateOf(line, (other) => other === at), count: 12 } }).then(({ lines }) => found(lines), () => found([]));
}

function drawSliders(weights) {
  const names = Object.keys(SLIDERS).filter((name) => name in weights || name in state.weights || ["unusual", "brevity"].includes(name));
  if ($("#sliders").dataset.names !== String(names)) {
    $("#sliders").dataset.names = names;
    $("#sliders").replaceChildren(...names.map((name) =>
      el("label", {}, SLIDERS[name], el("input", { type: "range", id: `weight-${name}`, min: 0, max: 6, step: 0.05 }), el("output"))));
  }
  for (const name of names) {
    const slider = $(`#weight-${name}`);
    slider.value = weights[name] ?? 0;
    slider.nextSibling.value = Number(weights[name] ?? 0).toFixed(1);
  }
}

function setWeights(weights, pause = 0) {
  stored.write("weights", (state.weights = weights));
  refresh(pause);
}

function drawOwnLine() {
  const line = state.own;
  if (!line) return $("#own-result").replaceChildren();
  const item = lineItem(line, starOptions(line)), broken = line.violations.length;
  item.append(el("p", { className: broken ? "breaks" : "breaks none" }, broken ? `Breaks ${line.violations.join("; ")}` : "Meets the brief."));
  $("#own-result").replaceChildren(item);
}

const testOwnLine = latest(async (signal) => {
  const text = $("#own").value;
  state.own = /[\p{L}\p{N}]/u.test(text) ? await call("score", { spec: brief(), text }, signal) : null;
  drawOwnLine();
}, (error) => $("#own-result").replaceChildren(el("li", { className: "line" }, el("p", { className: "breaks" }, error.message))));

// A spreadsheet needs the byte order mark to read UTF-8.
const exportCsv = (name, lines) => attempt(async () => download(name, `\ufeff${(await call("csv", { lines: lines() })).csv}`));

async function tune() {
  const liked = stars().slice(-MOST_RATED), disliked = state.lines.filter((line) => !liked.some((other) => other.text === line.text));
  setWeights((await call("tune", { spec: brief(), liked, disliked })).weights);
  $("#weights").open = true;
}

export async function startWriting() {
  const options = await (await fetch("api/options")).json();
  for (const [name, values] of [["style", options.styles], ["emotion", options.emotions], ["color", options.colors]]) {
    form.elements[name].append(...values.map((value) => el("option", {}, value)));
  }
  $("#sounds").append(...options.sounds.map((value) => el("label", {}, el("input", { type: "checkbox", name: "sounds", value }), value)));
  for (const field of form.querySelectorAll("[name]")) {
    const saved = stored.read("form", null)?.filter(([name]) => name === field.name).map(([, value]) => value);
    if (saved && field.type === "checkbox") field.checked = saved.includes(field.value);
    else if (saved?.length && (!field.options || [...field.options].some(({ value }) => value === saved[0]))) field.value = saved[0];
    if (field.type === "checkbox" ? field.checked : field.value) field.closest("details")?.setAttribute("open", "");
  }
  $("#legend").append(...legend());

  form.addEventListener("input", ({ target }) => {
    if (target.type === "range") return setWeights({ ...state.weights, [target.id.replace("weight-", "")]: Number(target.value) }, TYPING_PAUSE);
    stored.write("form", [...new FormData(form)]);
    state.seed = 0;
    refine(null, TYPING_PAUSE);
  });
  menu.addEventListener("click", ({ target }) => target === menu && menu.close());
  $("#own").oninput = () => testOwnLine(TYPING_PAUSE);
  $("#shuffle").onclick = () => refresh(void (state.seed += 1));
  $("#refinement").onclick = () => refine(null);
  $("#reset-weights").onclick = () => setWeights({});
  $("#tune").onclick = attempt(tune);
  $("#export-csv").onclick = exportCsv("lines.csv", () => state.lines);
  $("#export-stars").onclick = exportCsv("starred.csv", stars);
  $("#export-spec").onclick = () => download("spec.yaml", state.yaml);
  drawLines();
  refresh();
}
