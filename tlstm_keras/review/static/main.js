// Listening to the keyboard and the mouse, and starting the page.

import { post } from "./api.js";
import { editTranslation, generalCommands, sentenceCommands } from "./commands.js";
import { byId } from "./dom.js";
import { act, attachTo, beginPicking, inTurn, select, state, stopPicking } from "./review.js";
import { COLUMN_OF_PART, scaleTree } from "./sentence.js";

const KEYS = {
  enter: "accept", s: "skip", z: "undo", y: "redo", p: "previous", n: "following", g: "list", "?": "help",
  h: "head", r: "root", l: "labels", t: "tags", m: "lemmas", f: "feats", " ": "confirm", d: "doubtful",
  x: "splitWord", j: "joinWords", b: "splitSentence", a: "joinSentences", e: "translation",
  "-": "smaller", "+": "larger", "=": "larger",
};
// How often the page looks for another tab's changes, an outside edit and the retraining's progress.
const LOOK_MILLISECONDS = 1500;
const LONG_STEP = 10;
const ASKS_FOR_TEXT = ["labels", "tags", "lemmas", "feats", "splitWord", "translation", "list"];
// Letters that are typed before their dialog has opened are kept for it, and are no commands.
let typedAhead = null;

function step(task) {
  state.pendingSteps += 1;
  inTurn(task).finally(() => (state.pendingSteps -= 1));
}

function run(name) {
  // Nobody can vouch for a tree that has not been drawn yet.
  if (["accept", "skip"].includes(name) && state.pendingSteps) return;
  const seen = state.sentence?.version, isFollowUp = state.pendingSteps > 0;
  step(() => {
    stopPicking();
    if (name in generalCommands) return generalCommands[name]();
    if (state.sentence && (isFollowUp || state.sentence.version === seen)) return sentenceCommands[name]();
  });
  if (ASKS_FOR_TEXT.includes(name)) {
    typedAhead = "";
    step(handOverTyping);
  }
}

function handOverTyping() {
  const input = document.querySelector("dialog[open] input");
  if (input && typedAhead) {
    input.value = typedAhead;
    input.oninput();
  }
  typedAhead = null;
}

// Gives the word to which a key moves the cursor, if it is such a key.
function destination({ key, shiftKey }) {
  const { words, rightToLeft } = state.sentence, at = state.target ?? state.selected;
  const right = (rightToLeft ? -1 : 1) * (shiftKey ? LONG_STEP : 1);
  const head = words[at].heads > 0 ? words[at].heads - 1 : at;
  return { ArrowRight: at + right, ArrowLeft: at - right, ArrowUp: head, Home: 0, End: words.length - 1 }[key];
}

// With a keyboard for another script, a key counts as the Latin letter in its place.
function keyName({ key, code }) {
  return /^[ -~]+$/.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
}

document.addEventListener("keydown", (event) => {
  const key = keyName(event), isOnButton = event.target.closest("button") && ["enter", " "].includes(key);
  if (state.isFinished || event.target.closest("dialog, select") || isOnButton || event.altKey) return;
  if ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key)) return;
  if (typedAhead !== null) {
    if ([...event.key].length === 1) typedAhead += event.key;
  } else if (state.sentence && destination(event) !== undefined) {
    step(() => state.sentence && select(destination(event)));
  } else if (key === "escape") {
    step(stopPicking);
  } else if (state.target !== null && ["enter", " ", "h"].includes(key)) {
    if (!event.repeat) step(() => state.target !== null && attachTo(state.target));
  } else if (key in KEYS) {
    if (!event.repeat) run(key === "z" && event.shiftKey ? "redo" : KEYS[key]);
  } else {
    return;
  }
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.matches(".close")) button.closest("dialog").close();
  if (button?.dataset.word) select(Number(button.dataset.word));
  if (!button?.dataset.command) return;
  // After a click, Enter should accept the tree and not press this button again.
  if (event.detail || button.dataset.command === "head") button.blur();
  // The second half of a double click would accept the next sentence unseen.
  if (event.detail < 2 || !["accept", "skip"].includes(button.dataset.command)) run(button.dataset.command);
});

const partAt = (event) => event.target.closest?.("#tree [data-word], #text [data-word]");
const wordOf = (part) => Number(part.dataset.word);
let pressed = null;

document.addEventListener("mousedown", (event) => {
  const part = partAt(event);
  if (event.button || !part) return;
  event.preventDefault();
  byId("tree").focus();
  if (state.target !== null) return step(() => attachTo(wordOf(part)));
  pressed = part;
  select(wordOf(part), { scroll: Boolean(part.closest("#text")) });
});

document.addEventListener("mousemove", (event) => {
  const part = pressed && partAt(event);
  if (!part || part.matches(".arc, .label") || pressed.matches(".arc, .label")) return;
  if (state.target === null && wordOf(part) !== wordOf(pressed)) beginPicking("Let go over it.");
  if (state.target !== null) select(wordOf(part), { scroll: false });
});

document.addEventListener("mouseup", (event) => {
  const part = partAt(event), first = pressed;
  pressed = null;
  if (!first) return;
  const column = COLUMN_OF_PART[first.classList[0]];
  if (state.target !== null) step(() => (part ? attachTo(state.target) : stopPicking()));
  else if (part === first && column && column !== "heads") run(column);
});

byId("order").addEventListener("change", ({ target }) => {
  const value = target.value === "worth";
  target.blur();
  step(() => act("order", { value }));
});

// Few mice have a wheel that goes sideways.
byId("tree").addEventListener("wheel", (event) => {
  const frame = event.currentTarget;
  if (event.ctrlKey || frame.scrollHeight > frame.clientHeight) return;
  frame.scrollLeft += frame.dir === "rtl" ? -event.deltaY : event.deltaY;
}, { passive: true });

new ResizeObserver(() => {
  if (!state.sentence || state.isFinished) return;
  scaleTree(state.zoom);
  select(state.target ?? state.selected);
}).observe(byId("sentence"));

async function keepLooking() {
  if (state.isFinished) return;
  if (!document.hidden) await inTurn(() => state.isFinished || act("look"));
  setTimeout(keepLooking, LOOK_MILLISECONDS);
}

step(async () => {
  state.editTranslation = editTranslation;
  state.glossary = await post("glossary");
  const number = Number(location.hash.slice(1));
  if (!number || (await act("open", { value: number - 1 }))) await act("next");
  setTimeout(keepLooking, LOOK_MILLISECONDS);
});
