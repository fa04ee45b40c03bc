// Showing a sentence: its text, its tree, the rules that it breaks, and the selected word.

import { byId, element, quoted } from "./dom.js";

// A short tree is enlarged up to this, and a long one scrolls so that its letters stay legible.
const LARGEST_SCALE = 1.5, SMALLEST_SCALE = 1.05;
const LONG_SENTENCE = 30, CONTEXT_CHARACTERS = 40;
const STATES = { checked: "accepted", skipped: "skipped", waiting: "not accepted yet" };
// The column that each kind of part of the drawing stands for.
export const COLUMN_OF_PART = { arc: "heads", label: "labels", tag: "tags", lemma: "lemmas", feats: "feats" };

// Lists, by column, the words in which a new parse differs from the last through no act of the user's.
export function reparsed(before, after) {
  const isSame = before?.position === after.position && before.words.length === after.words.length;
  const differs = (word, index, column) =>
    isSame && !word.own.includes(column) && word[column] !== before.words[index][column];
  return after.words.map((word, i) => ["heads", "labels", "tags"].filter((c) => differs(word, i, c)));
}

export function showSentence(sentence, moved, editTranslation) {
  byId("state").textContent = STATES[sentence.state];
  byId("state").className = sentence.state;
  byId("id").textContent = sentence.id === String(sentence.position + 1) ? "" : sentence.id;
  showText(sentence);
  byId("translations").replaceChildren(
    ...Object.entries(sentence.translations).map(([language, text]) =>
      element("p", {}, element("bdi", {}, `‘${text}’`),
        element("button", { className: "quiet", onclick: () => editTranslation(language) }, "Edit"))),
  );
  byId("text").dir = byId("tree").dir = byId("translations").dir = sentence.rightToLeft ? "rtl" : "ltr";
  showTree(sentence, moved);
  byId("problems").replaceChildren(...sentence.problems.map(({ word, text }) => {
    const place = word === null ? "" : ` at ${quoted(sentence.words[word].form)}`;
    const button = element("button", {}, `⚠ A rule of UD is broken${place}: ${text}.`);
    if (word !== null) button.dataset.word = word;
    return element("li", {}, button);
  }));
}

function showText({ tokens, words, before, after }) {
  const parts = tokens.flatMap(({ form, start, stop, space_after }) => {
    const span = element("span", {}, form);
    Object.assign(span.dataset, { word: start, stop });
    span.classList.toggle("doubtful", words.slice(start, stop).some((word) => word.doubtful));
    return space_after ? [span, " "] : [span];
  });
  const context = (text) => element("span", { className: "context" }, text);
  const earlier = before.length > CONTEXT_CHARACTERS ? `…${before.slice(-CONTEXT_CHARACTERS).replace(/^\S* /, " ")}` : before;
  const later = after.length > CONTEXT_CHARACTERS ? `${after.slice(0, CONTEXT_CHARACTERS).replace(/ \S*$/, " ")}…` : after;
  byId("text").replaceChildren(context(earlier), earlier && "\u2003", ...parts, "\u2003", context(later));
  document.body.classList.toggle("long", words.length > LONG_SENTENCE);
}

function showTree({ picture, words, problems }, moved) {
  // The server has escaped the user's text in it, and the page's policy would run no script in it.
  const drawing = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  for (const part of drawing.querySelectorAll("[data-word]")) {
    const index = Number(part.dataset.word), kind = part.classList[0], column = COLUMN_OF_PART[kind];
    part.classList.toggle("own", words[index].own.includes(column));
    part.classList.toggle("moved", moved[index].includes(column));
    part.classList.toggle("doubtful", words[index].doubtful);
    part.classList.toggle("faulty", problems.some((problem) => problem.word === index));
  }
  byId("tree").replaceChildren(drawing);
}

export function scaleTree(zoom) {
  const frame = byId("tree"), drawing = frame.firstElementChild;
  if (!drawing) return;
  const { width, height } = drawing.viewBox.baseVal;
  const fitting = Math.min(frame.clientWidth / width, frame.clientHeight / height) * 0.98;
  const scale = zoom * Math.max(SMALLEST_SCALE, Math.min(LARGEST_SCALE, fitting));
  drawing.setAttribute("width", width * scale);
  drawing.setAttribute("height", height * scale);
}

// `target` is the word that is about to become the selected one's head, or null.
export function showSelection({ words }, selected, target, meaningOf) {
  const word = words[selected];
  for (const part of document.querySelectorAll("#tree [data-word], #text [data-word]")) {
    const start = Number(part.dataset.word), stop = Number(part.dataset.stop ?? start + 1);
    const holds = (index) => index !== null && start <= index && index < stop;
    part.classList.toggle("selected", holds(selected));
    part.classList.toggle("head", target === null && holds(word.heads - 1));
    part.classList.toggle("target", holds(target));
  }
  const head = word.heads === 0 ? "nothing" : (words[word.heads - 1]?.form ?? "_");
  const values = { ...word, heads: head, feats: word.feats.replaceAll("|", " ") };
  for (const column of Object.values(COLUMN_OF_PART)) {
    byId(column).textContent = values[column] === "_" ? "—" : values[column];
    byId(column).classList.toggle("own", word.own.includes(column));
  }
  byId("form").textContent = word.form;
  byId("confidence").textContent =
    word.confidence === null ? "" : `${Math.min(99, Math.round(100 * word.confidence))}% sure of its head`;
  for (const column of ["labels", "tags"]) {
    const meaning = byId(`${column}-meaning`);
    meaning.textContent = meaning.title = meaningOf(column, word[column]);
  }
}

export function scrollToWord(index) {
  const frame = byId("tree"), outer = frame.getBoundingClientRect();
  const box = frame.querySelector(`.box[data-word="${index}"]`).getBoundingClientRect();
  // A margin keeps the word's neighbours in sight as well.
  const margin = outer.width / 5;
  frame.scrollLeft += Math.min(0, box.left - outer.left - margin) + Math.max(0, box.right - outer.right + margin);
  frame.scrollTop += Math.max(0, box.bottom + 4 - outer.top - frame.clientHeight);
  (document.querySelector("#text .target") ?? document.querySelector("#text .selected"))?.scrollIntoView({ block: "nearest" });
}
