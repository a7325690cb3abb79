"use strict";
const sheet = JSON.parse(document.getElementById("sheet").textContent);
const terms = sheet.terms;
const LISTED = 200; // rows in the side list at a time, so that a long sheet stays quick
const EMPTY = { decision: "", correction: "", note: "" };
const $ = (id) => document.getElementById(id);

// One stored item a term, so that two open tabs cannot wipe each other's answers.
const prefix = `srsadapt ${sheet.stamp} `;
const answers = new Map();
const steps = [];
let current = 0;

function withStorage(action) {
  try {
    action(window.localStorage);
  } catch {
    $("no-storage").hidden = false;
  }
}

function load() {
  withStorage((storage) => {
    for (const term of terms) {
      const stored = storage.getItem(prefix + term.id);
      if (stored) answers.set(term.id, JSON.parse(stored));
    }
  });
}

const answerOf = (term) => answers.get(term.id) || EMPTY;
const isDecided = (term) => Boolean(answerOf(term).decision || answerOf(term).correction.trim());

function store(index, answer) {
  answers.set(terms[index].id, answer);
  withStorage((storage) => storage.setItem(prefix + terms[index].id, JSON.stringify(answer)));
}

function remember() {
  steps.push([current, answerOf(terms[current])]);
}

function undo() {
  if (!steps.length) return;
  const [index, answer] = steps.pop();
  store(index, answer);
  show(index);
}

function decide(decision) {
  if (document.querySelector(`[data-decision="${decision}"]`).hidden) return;
  const before = answerOf(terms[current]);
  // A wording typed beside "brand" is its generic name, and beside "unsure" a guess.
  const correction = ["brand", "unsure"].includes(decision) ? before.correction : "";
  remember();
  store(current, { ...before, decision, correction });
  if (decision !== "unsure") return advance();
  show(current);
  $("note").focus(); // to say why; Enter then moves on
}

function advance() {
  const after = terms.findIndex((term, index) => index > current && !isDecided(term));
  const open = after >= 0 ? after : terms.findIndex((term) => !isDecided(term));
  show(open >= 0 ? open : current);
}

function show(index) {
  $("card").hidden = !terms.length;
  current = Math.max(0, Math.min(terms.length - 1, index));
  if (terms.length) showCard(terms[current]);
  showProgress();
}

function showCard(term) {
  const answer = answerOf(term);
  const { offer } = term;
  const uses = `in ${term.pairs} pair${term.pairs === 1 ? "" : "s"}`;
  const facts = [`${current + 1} of ${terms.length}`, term.concept && `concept: ${term.concept}`, term.type, uses];
  $("facts").textContent = facts.filter(Boolean).join(" · ");
  $("term").textContent = offer.term;
  $("why").textContent = (term.read_as ? `Read as “${term.read_as}”. ` : "") + term.why;
  for (const field of ["warnings", "opinions", "evidence"]) $(field).textContent = term[field];
  const confirmation = offer.means === "brand" ? "Yes, it is a brand" : "";
  const wordings = { accept: offer.proposal || confirmation, 1: offer.alternative_1, 2: offer.alternative_2 };
  for (const button of document.querySelectorAll("[data-decision]")) {
    const decision = button.dataset.decision;
    button.setAttribute("aria-pressed", answer.decision === decision);
    if (decision in wordings) {
      button.hidden = !wordings[decision];
      Object.assign(button.querySelector("bdi"), { textContent: wordings[decision], lang: sheet.lang });
    }
  }
  Object.assign($("correction"), { value: answer.correction, lang: sheet.lang });
  $("note").value = answer.note;
}

const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function matches() {
  const wanted = plain($("search").value.trim());
  const indexes = [...terms.keys()];
  if (!wanted) return indexes.slice(Math.max(0, current - LISTED / 2));
  return indexes.filter((index) => {
    const term = terms[index];
    const { proposal, alternative_1, alternative_2 } = term.offer;
    const texts = [term.offer.term, term.read_as, proposal, alternative_1, alternative_2, answerOf(term).correction];
    return plain(texts.join("\n")).includes(wanted);
  });
}

function showProgress() {
  const decided = terms.filter(isDecided).length;
  Object.assign($("progress"), { max: terms.length || 1, value: decided });
  $("count").textContent = `${decided} of ${terms.length} decided`;
  $("done").hidden = decided < terms.length;
  const items = matches().slice(0, LISTED).map((index) => {
    const item = document.createElement("li");
    item.textContent = terms[index].offer.term;
    item.classList.toggle("decided", isDecided(terms[index]));
    item.setAttribute("aria-current", index === current);
    item.onclick = () => show(index);
    return item;
  });
  $("list").replaceChildren(...items);
  const here = $("list").querySelector('[aria-current="true"]');
  if (here) $("list").scrollTop = here.offsetTop - $("list").offsetTop - $("list").clientHeight / 2;
}

function save() {
  // As in the CSV sheet: an apostrophe keeps a spreadsheet from running a cell, and import takes it off again.
  const cell = (text) => `"${text.trim().replace(/^(?='*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const rows = [["id", "term", "proposal", "alternative_1", "alternative_2", "decision", "correction", "note", "stamp"]];
  for (const term of terms) {
    const { offer } = term;
    const { decision, correction, note } = answerOf(term);
    const offered = [offer.term, offer.proposal, offer.alternative_1, offer.alternative_2];
    rows.push([term.id, ...offered, decision, correction, note, sheet.stamp]);
  }
  const text = "\ufeff" + rows.map((row) => row.map(cell).join(",") + "\r\n").join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `review-${sheet.lang}-answers.csv`;
  link.click();
}

function clear() {
  remember();
  store(current, EMPTY);
  show(current);
}

for (const field of ["correction", "note"]) {
  let untouched = true;
  $(field).onfocus = () => (untouched = true);
  $(field).oninput = () => {
    if (untouched) remember();
    untouched = false;
    const answer = { ...answerOf(terms[current]), [field]: $(field).value };
    if (field === "correction") {
      answer.decision = "";
      for (const button of document.querySelectorAll("[data-decision]")) button.setAttribute("aria-pressed", false);
    }
    store(current, answer);
    showProgress();
  };
}

function onFieldKey(event) {
  if (event.key !== "Enter" && event.key !== "Escape") return;
  const field = event.target;
  field.blur();
  if (field.id === "search") {
    const found = field.value.trim() && event.key === "Enter" ? matches()[0] : undefined;
    field.value = "";
    show(found ?? current);
  } else if (event.key === "Enter" && isDecided(terms[current])) {
    advance();
  }
}

const KEYS = {
  // Enter on a term that has an answer moves on, and does not put the proposal in its place.
  enter: () => (isDecided(terms[current]) ? advance() : decide("accept")),
  a: () => decide("accept"),
  1: () => decide("1"),
  2: () => decide("2"),
  b: () => decide("brand"),
  e: () => decide("exclude"),
  u: () => decide("unsure"),
  c: () => $("correction").focus(),
  n: () => $("note").focus(),
  "/": () => $("search").focus(),
  arrowleft: () => show(current - 1),
  arrowright: () => show(current + 1),
  delete: clear,
  z: undo,
  s: save,
};

document.addEventListener("keydown", (event) => {
  // Enter also ends a conversion in Japanese and Chinese input; Safari reports that as key 229.
  if (event.isComposing || event.keyCode === 229 || !terms.length) return;
  if (event.target.matches("input")) return onFieldKey(event);
  // On an Arabic or Russian keyboard, go by where the key is.
  const key = (/^[^\x00-\x7f]/.test(event.key) ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
  if (event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "s"].includes(key))) return;
  if (key === "enter" && event.target.matches("button")) return;
  if (!Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) KEYS[key](); // a held key must not accept terms unread
});

const BUTTONS = { undo, save, clear, previous: KEYS.arrowleft, next: KEYS.arrowright };
for (const button of document.querySelectorAll("button")) {
  button.onclick = () => {
    button.blur();
    if (button.dataset.decision) decide(button.dataset.decision);
    else BUTTONS[button.id]();
  };
}
$("search").oninput = showProgress;
window.addEventListener("storage", () => {
  load();
  show(current);
});
window.addEventListener("beforeunload", (event) => {
  if (!$("no-storage").hidden && answers.size) event.preventDefault();
});

load();
show(Math.max(0, terms.findIndex((term) => !isDecided(term))));
