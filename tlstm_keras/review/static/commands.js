// What the buttons and the keys do.

import { post } from "./api.js";
import { ask, cutButtons, featureButtons, suggesting } from "./asker.js";
import { chooseName, chooseSentence } from "./chooser.js";
import { byId, quoted } from "./dom.js";
import { act, beginPicking, inTurn, say, select, state } from "./review.js";
import { scaleTree } from "./sentence.js";

const ZOOM_STEP = 1.2;
const selectedWord = () => state.sentence.words[state.selected];
const unlessBlank = (value) => (value === "_" ? "" : value);
const onWord = (action, value = null) => act(action, { word: state.selected, value });

// Gives a function that saves a dialog's answer to the word and the tree for which it was opened.
function saving(action, details = { word: state.selected }) {
  const seen = state.sentence;
  return (value) => inTurn(() => act(action, { ...details, value }, seen));
}

// Remembers a subtype or a feature of the user's own, so that it is offered from now on.
const thenLearning = (save) => async (value) => {
  const error = await save(value);
  const isKnown = ["labels", "tags"].some((column) => state.glossary[column].some(({ name }) => name === value));
  if (!error && !isKnown) post("glossary").then((glossary) => (state.glossary = glossary));
  return error;
};

function zoomBy(factor) {
  state.zoom = Math.max(0.2, Math.min(3, state.zoom * factor));
  scaleTree(state.zoom);
  select(state.target ?? state.selected);
}

async function leave(action, done) {
  const number = state.sentence.position + 1;
  const error = await act(action);
  if (!error && !byId("message").textContent) say(`Sentence ${number} is ${done}. Undo brings it back.`);
}

export function editTranslation(language) {
  const value = state.sentence.translations[language];
  if (value) ask({ title: "Free translation", hint: "", value, save: saving("translation", { language }) });
}

// These need a sentence.
export const sentenceCommands = {
  accept: () => leave("accept", "accepted"),
  skip: () => (state.sentence.state === "checked" ? act("next") : leave("skip", "put aside")),
  previous: () => state.sentence.position > 0 && act("open", { value: state.sentence.position - 1 }),
  following: () => state.sentence.position + 1 < state.status.sentences && act("open", { value: state.sentence.position + 1 }),
  head: () => beginPicking("Click it, or use the arrow keys and Enter. Esc cancels."),
  root: () => onWord("heads", 0),
  joinWords: () => onWord("joinWords"),
  splitSentence: () => onWord("splitSentence"),
  joinSentences: () => act("joinSentences"),
  translation: () => editTranslation(Object.keys(state.sentence.translations)[0]),
  smaller: () => zoomBy(1 / ZOOM_STEP),
  larger: () => zoomBy(ZOOM_STEP),
  async confirm() {
    if (!(await onWord("confirm"))) select(state.selected + 1);
  },
  doubtful() {
    const doubtful = state.sentence.words.flatMap((word, index) => (word.doubtful ? [index] : []));
    if (doubtful.length) select(doubtful.find((index) => index > state.selected) ?? doubtful[0]);
    else say("The parser has no doubts here, but it can be wrong all the same.");
  },
  labels() {
    const { form, heads, labels } = selectedWord(), head = state.sentence.words[heads - 1];
    const title = head ? `What is ${quoted(form)} to ${quoted(head.form)}?` : `The label of ${quoted(form)}`;
    chooseName(title, state.glossary.labels, labels, thenLearning(saving("labels")));
  },
  tags() {
    const { form, tags } = selectedWord();
    chooseName(`The part of speech of ${quoted(form)}`, state.glossary.tags, tags, thenLearning(saving("tags")));
  },
  lemmas() {
    const { form, lemmas } = selectedWord();
    ask({
      title: `The lemma of ${quoted(form)}`,
      hint: "This is the form under which a dictionary lists the word.",
      value: unlessBlank(lemmas),
      helpers: suggesting([form, form.toLowerCase()]),
      save: saving("lemmas"),
    });
  },
  feats() {
    const { form, feats } = selectedWord();
    ask({
      title: `The features of ${quoted(form)}`,
      hint: "Click the ones that apply, or type any as Name=Value with spaces between.",
      value: unlessBlank(feats).replaceAll("|", " "),
      helpers: featureButtons(state.glossary.features),
      save: thenLearning(saving("feats")),
    });
  },
  splitWord() {
    const { form } = selectedWord();
    ask({
      title: `Split ${quoted(form)}`,
      hint: "Click where to cut, or type the words with spaces between. They may be spelt differently, as “de el” for “del”.",
      value: form,
      helpers: cutButtons,
      save: saving("splitWord"),
    });
  },
};

export const generalCommands = {
  undo: () => act("undo"),
  redo: () => act("redo"),
  retrain: () => act("retrain"),
  list: () => chooseSentence((value) => inTurn(() => act("open", { value }))),
  help: () => byId("help").showModal(),
  async finish() {
    const { file, retraining } = state.status;
    await post("finish");
    state.isFinished = true;
    for (const part of document.body.children) part.hidden = part.id !== "rest";
    byId("rest-title").textContent = "All your work is saved";
    byId("rest-text").textContent = `Your trees are in ${file}. ` +
      (retraining.model ? `The retrained parser is ${retraining.model}. ` : "") +
      (retraining.progress === null ? "" : "The retraining that was running is stopped. ") +
      "To go on, run the same command again. You can close this tab.";
  },
};
