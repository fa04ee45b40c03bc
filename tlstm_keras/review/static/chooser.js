// A dialog with a list that typing narrows: of labels, of tags, or of the file's sentences.

import { post } from "./api.js";
import { byId, element } from "./dom.js";

const dialog = byId("chooser"), query = byId("query"), list = byId("options");
const KINDS = {
  all: "All", waiting: "To do", checked: "Accepted, latest first", skipped: "Skipped",
  faulty: "Accepted with a broken rule",
};
const STATES = { checked: "accepted", skipped: "skipped", waiting: "" };
let options = [], active = 0, choose;

// Each option has the `value` that choosing it gives, three `cells`, and perhaps a `group`.
function showOptions(shown, first = 0) {
  options = shown;
  list.replaceChildren(...options.flatMap(({ value, cells, group }, index) => {
    const row = element("div", { id: `option-${index}`, onclick: () => pick(value) }, ...cells);
    row.setAttribute("role", "option");
    return group && group !== options[index - 1]?.group ? [element("h3", {}, group), row] : [row];
  }));
  if (!options.length) list.append(element("h3", {}, "There are none."));
  activate(first, "center");
}

function activate(index, block = "nearest") {
  byId(`option-${active}`)?.setAttribute("aria-selected", false);
  active = Math.max(0, Math.min(options.length - 1, index));
  byId(`option-${active}`)?.setAttribute("aria-selected", true);
  byId(`option-${active}`)?.scrollIntoView({ block });
  query.setAttribute("aria-activedescendant", `option-${active}`);
}

function pick(value) {
  dialog.close();
  choose(value);
}

function open(title, placeholder, onChoice, filters = []) {
  choose = onChoice;
  byId("chooser-title").textContent = title;
  byId("filters").replaceChildren(...filters);
  byId("more").hidden = true;
  dialog.classList.toggle("sentences", filters.length > 0);
  Object.assign(query, { value: "", placeholder });
  dialog.showModal();
  query.focus();
}

query.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
  if (event.isComposing || !(step || event.key === "Enter")) return;
  event.preventDefault();
  if (step) activate(active + step);
  else if (options.length) pick(options[active].value);
});

// Offers the entries of the glossary. A subtype, such as nsubj:pass, can be typed in full.
export function chooseName(title, entries, present, onChoice) {
  const option = ({ name, meaning, example, group }) => ({
    value: name,
    group,
    cells: [
      element("b", {}, name),
      element("span", {}, meaning),
      element("span", {}, ...example.split("*").map((part, i) => (i % 2 ? element("b", {}, part) : part))),
    ],
  });
  open(title, "Type a name or a meaning, or click a line", onChoice);
  query.oninput = () => {
    const typed = query.value.trim(), lower = typed.toLowerCase();
    if (!typed) return showOptions(entries.map(option), entries.findIndex(({ name }) => name === present));
    const rank = ({ name, meaning }) =>
      [name.toLowerCase() === lower, name.toLowerCase().startsWith(lower), meaning.startsWith(lower), meaning.includes(lower)].indexOf(true);
    const found = entries.filter((entry) => rank(entry) >= 0).sort((a, b) => rank(a) - rank(b));
    if (!found.some((entry) => rank(entry) === 0)) {
      found.push({ name: typed, meaning: "use this name of your own", example: "" });
    }
    showOptions(found.map((entry) => option({ ...entry, group: null })));
  };
  query.oninput();
}

export function chooseSentence(onChoice) {
  let kind = "all", latest = 0;
  const filters = Object.entries(KINDS).map(([name, label]) =>
    element("button", { name, onclick: () => { kind = name; query.focus(); search([]); } }, label));

  async function search(kept) {
    const own = ++latest;
    options = kept; // Enter must not choose from the list that is being replaced.
    for (const button of filters) button.setAttribute("aria-pressed", button.name === kind);
    const { rows, total } = await post("sentences", { kind, query: query.value, start: kept.length });
    if (own !== latest || !dialog.open) return;
    showOptions([...kept, ...rows.map(({ position, text, state }) => ({
      value: position,
      cells: [element("b", {}, position + 1), element("span", { dir: "auto" }, text), element("span", {}, STATES[state])],
    }))], kept.length);
    byId("more").hidden = options.length === total;
  }

  open("Go to a sentence", "Type some words, a number or an id", onChoice, filters);
  list.replaceChildren();
  query.oninput = () => search([]);
  byId("more").onclick = () => search(options);
  search([]);
}
