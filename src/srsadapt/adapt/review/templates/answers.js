// One reviewer's answers, kept in the browser under that reviewer's name.

const sheet = JSON.parse(document.getElementById("sheet").textContent);
const terms = sheet.terms;
const termsToAnswer = terms.filter((term) => term.needs_answer);
const $ = (id) => document.getElementById(id);

// `draft` is what stands in the wording's field, unconfirmed. `wasAnswered` tells import a withdrawn answer from one
// that was never given here.
const NO_ANSWER = { decision: "", correction: "", note: "", draft: null, wasAnswered: false, time: 0, noteTime: 0 };
const UNDO_STEPS = 200;

let reviewer = "";
let answers = new Map();
let hasUnsavedWork = false;

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const nameKey = (name) => (plain(name).match(/[\p{L}\p{M}\p{N}_]+/gu) || []).join("-");
const tidy = (text) => text.replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, "").normalize("NFC").replace(/\s+/g, " ").trim();

// Where the browser stores nothing, the tab at least remembers.
const unstored = new Map();

function read(key, fallback) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(`srsadapt ${sheet.stamp} ${key}`)) ?? fallback;
  } catch {
    $("no-storage").hidden = false;
    return fallback;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(`srsadapt ${sheet.stamp} ${key}`, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(value));
    $("no-storage").hidden = false;
  }
}

const readOwn = (key, fallback) => read(`${nameKey(reviewer)} ${key}`, fallback);
const writeOwn = (key, value) => write(`${nameKey(reviewer)} ${key}`, value);

// One stored item a term, so that two open tabs cannot wipe each other's answers.
function answersOf(name) {
  return new Map(terms.map((term) => [term.id, read(`${nameKey(name)} ${term.id}`, NO_ANSWER)]));
}

const answerOf = (term) => answers.get(term.id);
const isAnswer = (answer) => Boolean(answer.decision || answer.correction);
const isAnswered = (term) => isAnswer(answerOf(term));
const isOpen = (term) => term.needs_answer && !isAnswered(term);

function store(term, changes) {
  const answer = { ...answerOf(term), ...changes };
  answer.wasAnswered = answer.wasAnswered || answerOf(term).wasAnswered || isAnswer(answer);
  answers.set(term.id, answer);
  writeOwn(term.id, answer);
  hasUnsavedWork = true;
}

// Changes some answers as one step, which Undo takes back whole. `changes` is a list of [term, changed fields].
function record(description, changes) {
  const before = changes.map(([term]) => [term.id, answerOf(term)]);
  writeOwn("steps", [...readOwn("steps", []), { description, before }].slice(-UNDO_STEPS));
  for (const [term, fields] of changes) store(term, { time: Date.now(), ...fields, draft: null });
}

const lastStep = () => readOwn("steps", []).at(-1);

// Gives the step that was taken back. A note that was typed since then stays.
function undoLastStep() {
  const steps = readOwn("steps", []);
  const step = steps.pop();
  writeOwn("steps", steps);
  for (const [id, { decision, correction, draft }] of step.before) {
    store(terms.find((term) => term.id === id), { decision, correction, draft, time: Date.now() });
  }
  return step;
}

// The rules are import's own, so that what it would refuse is refused here, at once.
const RULES = sheet.rules.map((rule) => ({ ...rule, pattern: new RegExp(rule.pattern, rule.ignores_case ? "iu" : "u") }));

function wordingProblem(term, typed) {
  const wording = typed.match(new RegExp(sheet.quoted, "u"))?.[1] ?? typed;
  const { term: english, proposal, alternative_1, alternative_2 } = term.offer;
  const shown = [english, proposal, alternative_1, alternative_2].map((text) => text.toLowerCase());
  if (shown.includes(wording.toLowerCase())) return "";
  const broken = RULES.find((rule) => (wording === typed || rule.holds_in_quotes) && rule.pattern.test(wording));
  return broken ? `“${typed.slice(0, 100)}” ${broken.problem}.` : "";
}
