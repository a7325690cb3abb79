// One term at a time. No single key gives an answer but Enter: whatever is typed goes into the wording's field, and a
// number there picks a button. So no layout of keyboard matters, and a word typed anywhere answers nothing.

const NUMBERED = { 1: "1", 2: "2", 3: "brand", 4: "exclude", 5: "unsure" };
const DIGITS = /[\u0660-\u0669\u06f0-\u06f9]|[\u0966-\u096f]/g; // Arabic, Persian and Devanagari keyboards

const isBrandRow = (term) => term.offer.means === "brand";
const wantsGenericName = (term) => isBrandRow(term) && (term.needs_answer || Boolean(term.offer.proposal));
// After these two, the card stays, for a guess or a generic name.
const takesExtraWording = (answer) => ["brand", "unsure"].includes(answer.decision);
const buttonOf = (decision) => document.querySelector(`[data-decision="${decision}"]`);
const typedWording = () => tidy($("wording").value);
const offeredWording = (term, decision) => term.offer[OFFERED[["accept", "1", "2"].indexOf(decision)]];

function typedNumber() {
  const western = (digit) => (digit.charCodeAt(0) - (digit >= "\u0966" ? 6 : 0)) % 16;
  return NUMBERED[Number(typedWording().normalize("NFKC").replace(DIGITS, western).match(/^\d$/)?.[0])];
}

// A wording that is typed and not yet confirmed. No button may throw it away.
const hasDraft = (term) => Boolean(typedWording()) && !typedNumber() && typedWording() !== answerOf(term).correction;

function described(term, { decision, correction }) {
  const wording = correction || offeredWording(term, decision);
  const isOffered = ["accept", "1", "2"].includes(decision);
  if (decision === "exclude") return "left out";
  if (decision === "unsure") return correction ? `unsure, perhaps “\u2068${correction}\u2069”` : "unsure";
  if (decision === "brand" || (isOffered && isBrandRow(term))) return wording ? `a brand of “\u2068${wording}\u2069”` : "a brand name";
  return `“\u2068${wording}\u2069”`;
}

function question(term) {
  if (wantsGenericName(term)) return `This is a brand name. What is its ingredient called in ${sheet.language}?`;
  if (isBrandRow(term)) return term.needs_answer ? "Is this a brand name?" : "This is taken for a brand name, and left out. It needs nothing from you.";
  return `What would a clinician call this in ${sheet.language}?`;
}

function wordingLabel(term, answer) {
  if (answer.decision === "unsure") return "Your best guess, if you have one";
  if (answer.decision === "brand") return `Its generic name in ${sheet.language}, if you know it`;
  if (wantsGenericName(term)) return "Or type the ingredient's name";
  if (isBrandRow(term)) return "If it is no brand, type its translation";
  return term.offer.proposal ? "Or type your own wording" : "Type its translation";
}

function showCard(term) {
  const answer = answerOf(term);
  const place = term.needs_answer ? `Term ${termsToAnswer.indexOf(term) + 1} of ${termsToAnswer.length}` : "";
  const concept = plain(term.concept) === plain(term.offer.term) ? "" : term.concept;
  $("facts").textContent = [place, term.type, concept && `also called “${concept}”`].filter(Boolean).join(" · ");
  $("question").textContent = question(term);
  $("term").textContent = term.offer.term;
  $("why").textContent = (term.read_as ? `Read as “${term.read_as}”. ` : "") + term.why;
  $("warnings").textContent = term.warnings && `Take care: ${term.warnings}.`;
  $("opinions").textContent = term.opinions && `Others said: ${term.opinions}`;
  $("evidence").textContent = term.evidence && `Where the wordings come from: ${term.evidence}`;
  $("standing").textContent = isAnswer(answer) ? `Your answer: ${described(term, answer)}.` : "";
  $("problem").textContent = "";

  for (const decision of ["accept", "1", "2"]) {
    const wording = offeredWording(term, decision);
    const confirmsBrand = decision === "accept" && isBrandRow(term) && !wording;
    const button = buttonOf(decision);
    button.hidden = !(wording || confirmsBrand);
    button.querySelector(".what").textContent = decision === "accept" ? "Accept:" : "Use instead:";
    Object.assign(button.querySelector("bdi"), { textContent: wording || "It is a brand name", lang: wording ? sheet.lang : "en" });
  }
  term.doubts.forEach((doubt, place) => (buttonOf(place + 1).querySelector("small").textContent = doubt && `Take care: ${doubt}.`));
  const [title, effect] = wantsGenericName(term) ? ["No brand", "I typed its translation"] : ["Brand name", "it is a trade name"];
  buttonOf("brand").querySelector("b").textContent = title;
  buttonOf("brand").querySelector("span").textContent = effect;

  $("wording-label").textContent = wordingLabel(term, answer);
  $("wording").value = answer.draft ?? answer.correction;
  $("note").value = answer.note;
  $("clear").hidden = !isAnswer(answer);
  $("next").textContent = isAnswer(answer) ? "Next →" : "Skip →";
  showButtons(term);
}

function showButtons(term) {
  const answer = answerOf(term);
  for (const button of document.querySelectorAll("[data-decision]")) {
    const { decision } = button.dataset;
    button.setAttribute("aria-pressed", answer.decision === decision && !(decision === "brand" && wantsGenericName(term)));
    button.classList.toggle("chosen", typedNumber() === decision);
    button.disabled = hasDraft(term) && !takesExtraWording({ decision });
  }
  $("use").textContent = takesExtraWording(answer) ? "Done" : "Use this";
  $("use").disabled = !typedWording() && !takesExtraWording(answer);
  $("use").classList.toggle("primary", !$("use").disabled);
}

function giveAnswer(term, decision, correction, { stay = false } = {}) {
  const problem = correction && wordingProblem(term, correction);
  if (problem) {
    $("problem").textContent = problem;
    $("problem").scrollIntoView({ block: "nearest" });
    return;
  }
  record(`${term.offer.term}: ${described(term, { decision, correction })}.`, [[term, { decision, correction }]]);
  if (stay) showTerm(term);
  else showNextOpen();
}

function choose(term, decision) {
  if (buttonOf(decision).hidden) {
    $("problem").textContent = decision === "accept" ? "There is no proposal. Type the translation." : `There is no alternative ${decision}.`;
    return;
  }
  const typed = typedNumber() ? "" : typedWording();
  if (decision === "brand" && wantsGenericName(term)) {
    if (typed) giveAnswer(term, "", typed);
    else $("problem").textContent = "Type its translation first.";
  } else if (takesExtraWording({ decision })) {
    // A translation that was given earlier is no generic name.
    const keepsWording = hasDraft(term) || decision === "unsure" || answerOf(term).decision === decision;
    giveAnswer(term, decision, keepsWording ? typed : "", { stay: true });
  } else {
    giveAnswer(term, decision, "");
  }
}

// What Enter does, and the button beside the field.
function confirmCard(term) {
  const given = answerOf(term);
  const typed = typedWording();
  if (typedNumber()) choose(term, typedNumber());
  else if (takesExtraWording(given) && typed !== given.correction) giveAnswer(term, given.decision, typed);
  else if (hasDraft(term)) giveAnswer(term, wantsGenericName(term) ? "brand" : "", typed);
  else if (isAnswer(given)) showNextOpen();
  else choose(term, "accept");
}

function withdraw(term) {
  record(`${term.offer.term}: answer withdrawn.`, [[term, { decision: "", correction: "" }]]);
  showTerm(term);
}

$("wording").oninput = () => {
  store(current, { draft: typedNumber() || !typedWording() ? null : $("wording").value });
  $("problem").textContent = "";
  showButtons(current);
};
$("note").oninput = () => store(current, { note: $("note").value, noteTime: Date.now() });
