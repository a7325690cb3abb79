// Which screen is shown, and what the buttons and keys do.

const LISTED = 200; // rows in the side list at a time, so that a long sheet stays quick
const READING_MILLISECONDS = 500; // a second tap or Enter that comes sooner cannot be meant for what is now shown
const hasKeyboard = matchMedia("(pointer: fine)").matches;
const answeringButtons = [];

let current = terms[0];
let shownScreen = "welcome";
let readingTimer = null;
let draftAsShown = ""; // an old draft, which a second Enter must not confirm unread

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showScreen(name) {
  shownScreen = name;
  for (const id of ["welcome", "card", "skim", "done"]) $(id).hidden = id !== name;
  $("work").hidden = $("toolbar").hidden = name === "welcome";
  if (name === "welcome") return;
  allowTimeToRead();
  showProgress();
  window.scrollTo(0, 0);
  // On a phone, a focused field would put the keyboard over the term.
  document.activeElement.blur();
  if (name === "card" && hasKeyboard) $("wording").focus({ preventScroll: true });
}

function allowTimeToRead() {
  const setResting = (isResting) => answeringButtons.forEach((button) => button.setAttribute("aria-disabled", isResting));
  clearTimeout(readingTimer);
  setResting(true);
  readingTimer = setTimeout(() => {
    readingTimer = null;
    setResting(false);
  }, READING_MILLISECONDS);
}

function showTerm(term) {
  current = term;
  writeOwn("place", term.id);
  showCard(term);
  draftAsShown = typedWording();
  showScreen("card");
}

function showNextOpen() {
  const place = terms.indexOf(current);
  const next = terms.slice(place + 1).find(isOpen) ?? terms.find(isOpen);
  if (next) return showTerm(next);
  writeOwn("place", "");
  showScreen("done");
}

function move(steps) {
  const neighbour = terms[terms.indexOf(current) + steps];
  if (neighbour) showTerm(neighbour);
  else if (steps > 0) showNextOpen();
}

function showProgress() {
  const answered = termsToAnswer.filter(isAnswered).length;
  Object.assign($("progress"), { max: termsToAnswer.length || 1, value: answered });
  $("count").textContent = `${answered} of ${termsToAnswer.length} answered`;
  $("last-step").textContent = lastStep() ? `✓ ${lastStep().description}` : "";
  $("undo").hidden = !lastStep();
  const likelyRight = shownScreen === "card" ? termsToSkim().length : 0;
  $("start-skim").hidden = likelyRight < 2;
  $("start-skim").textContent = `Skim the ${likelyRight} terms that are probably right, as a list`;
  showList();
}

function listedTerms() {
  const wanted = plain($("search").value.trim());
  if (!wanted) return terms.slice(Math.max(0, terms.indexOf(current) - LISTED / 2));
  return terms.filter((term) => {
    const texts = [term.offer.term, term.read_as, answerOf(term).correction, ...OFFERED.map((column) => term.offer[column])];
    return plain(texts.join("\n")).includes(wanted);
  });
}

function showList() {
  const items = listedTerms().slice(0, LISTED).map((term) => {
    const textContent = term.needs_answer ? term.offer.term : `${term.offer.term} (brand)`;
    const button = element("button", { textContent, tabIndex: -1, onclick: () => showTerm(term) });
    button.classList.toggle("answered", isAnswered(term));
    button.classList.toggle("optional", !term.needs_answer);
    button.setAttribute("aria-current", shownScreen === "card" && term === current);
    return element("li", {}, button);
  });
  $("list").replaceChildren(...items);
  const here = $("list").querySelector('[aria-current="true"]');
  if (here) $("list").scrollTop = here.offsetTop - $("list").clientHeight / 2;
}

// The name is asked for each time, so that a second person at this browser never gets the first one's answers.
function showWelcome() {
  const known = read("reviewers", []);
  const buttons = known.map((name) => {
    const count = [...answersOf(name).values()].filter(isAnswer).length;
    return element("button", { textContent: `I am ${name}: go on (${counted(count, "answer")} so far)`, onclick: () => signIn(name) });
  });
  $("known-reviewers").replaceChildren(...buttons);
  $("name-label").textContent = known.length ? "Someone else? Your name" : "Your name";
  $("name").value = known.length ? "" : sheet.reviewer;
  $("total").textContent = termsToAnswer.length;
  $("welcome-problem").textContent = "";
  reviewer = "";
  showScreen("welcome");
  if (hasKeyboard && !known.length) $("name").focus();
}

function signIn(typed) {
  const key = nameKey(typed);
  if (!/\p{L}/u.test(key) || new TextEncoder().encode(key).length > sheet.longest_name) {
    $("welcome-problem").textContent = "Type your name, or a short name that you have agreed on.";
    return;
  }
  const known = read("reviewers", []);
  reviewer = known.find((name) => nameKey(name) === key) ?? tidy(typed);
  write("reviewers", [...new Set([...known, reviewer])]);
  answers = answersOf(reviewer);
  $("reviewer").textContent = reviewer;
  resume();
}

function resume() {
  const place = readOwn("place", "");
  const term = terms.find(({ id }) => id === place) ?? terms.find(isOpen);
  if (term) showTerm(term);
  else showScreen("done");
}

function undo() {
  if (!lastStep()) return;
  const { description, before } = undoLastStep();
  showTerm(terms.find((term) => term.id === before[0][0]));
  $("last-step").textContent = `Undone. It was: ${description}`;
}

function save() {
  if (!terms.length) return;
  const name = saveSheetFile();
  const unconfirmed = terms.filter((term) => answerOf(term).draft).map((term) => term.offer.term);
  const caveat = unconfirmed.length ? ` It lacks what you typed and did not confirm, for: ${unconfirmed.join(", ")}.` : "";
  $("last-step").textContent = `Saved as ${name}, among your downloads. Send that file back.${caveat}`;
}

async function load() {
  const [file] = $("file").files;
  const text = await file.text();
  $("file").value = "";
  try {
    const { name, rows } = readSheetFile(text);
    if (reviewer && nameKey(name) !== nameKey(reviewer)) throw new Error(`That sheet holds the answers of ${name}, and you are reviewing as ${reviewer}.`);
    signIn(name);
    const description = takeSheetRows(rows);
    writeOwn("place", "");
    resume();
    $("last-step").textContent = description;
  } catch (error) {
    $(reviewer ? "last-step" : "welcome-problem").textContent = error.message;
  }
}

// For the buttons that give or change an answer, and that may come to lie under a finger that taps twice.
function onceRead(button, action) {
  answeringButtons.push(button);
  button.onclick = () => {
    if (!readingTimer) action();
  };
}

for (const button of document.querySelectorAll("[data-decision]")) onceRead(button, () => choose(current, button.dataset.decision));
for (const button of document.querySelectorAll(".load")) button.onclick = () => $("file").click();
onceRead($("use"), () => confirmCard(current));
onceRead($("clear"), () => withdraw(current));
onceRead($("confirm-skim"), confirmSkim);
onceRead($("undo"), undo);
$("start-skim").onclick = showSkim;
$("leave-skim").onclick = resume;
$("previous").onclick = () => move(-1);
$("next").onclick = () => (isAnswered(current) ? showNextOpen() : move(1));
$("save").onclick = $("save-at-end").onclick = save;
$("sign-out").onclick = showWelcome;
$("file").onchange = load;
$("search").oninput = showList;
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  signIn($("name").value);
};

// On a Russian or Arabic keyboard, go by where the key is.
const isKey = (event, letter) => (/^[a-z]$/i.test(event.key) ? event.key.toUpperCase() === letter : event.code === `Key${letter}`);

function onShortcut(event) {
  const isEditing = event.target.matches("input:not([type=checkbox])") && event.target.value;
  if (isKey(event, "S")) save();
  else if (isKey(event, "Z") && !event.shiftKey && !isEditing) undo();
  else return;
  event.preventDefault();
}

function onEnter(event) {
  if (event.target.id === "search") {
    const [found] = $("search").value.trim() ? listedTerms() : [];
    if (!found) return;
    $("search").value = "";
    showTerm(found);
  } else if (event.target.id === "note" && !isAnswered(current) && !typedWording()) {
    $("wording").focus(); // ending a note is no answer
    allowTimeToRead();
  } else if (shownScreen === "card") {
    const hasJustTyped = typedNumber() || (hasDraft(current) && typedWording() !== draftAsShown);
    if (hasJustTyped || !readingTimer) confirmCard(current);
  }
}

document.addEventListener("keydown", (event) => {
  // Enter also ends a conversion in Japanese and Chinese input; Safari reports that as key 229.
  if (shownScreen === "welcome" || event.isComposing || event.keyCode === 229) return;
  const isInField = event.target.matches("input");
  const isAtRest = !isInField || (event.target.id === "wording" && !event.target.value);
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    if (!event.repeat) onShortcut(event);
  } else if (event.key === "Enter" && !event.target.matches("button")) {
    event.preventDefault();
    if (!event.repeat) onEnter(event); // a held key must not accept terms unread
  } else if (shownScreen === "card" && isAtRest && !event.altKey && ["ArrowLeft", "ArrowRight"].includes(event.key)) {
    event.preventDefault(); // it would move the caret in the next term's wording
    move(event.key === "ArrowLeft" ? -1 : 1);
  } else if (shownScreen === "card" && !isInField && /^(\S|Dead)$/u.test(event.key)) {
    $("wording").focus(); // the letter then lands in it
  }
});

window.addEventListener("storage", () => {
  if (!reviewer) return;
  answers = answersOf(reviewer);
  if (shownScreen === "card") showCard(current);
  showProgress();
});
window.addEventListener("beforeunload", (event) => {
  if (!$("no-storage").hidden && hasUnsavedWork) event.preventDefault();
});

showWelcome();
