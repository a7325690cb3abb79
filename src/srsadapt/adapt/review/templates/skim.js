// The terms that are probably right, as a list to confirm together.

const SKIMMED_AT_ONCE = 15;

function termsToSkim() {
  const doubted = readOwn("doubted", []);
  return terms.filter((term) => term.is_low_risk && isOpen(term) && !answerOf(term).draft && !doubted.includes(term.id));
}

function showSkim() {
  const items = termsToSkim().slice(0, SKIMMED_AT_ONCE).map((term) => {
    const box = element("input", { type: "checkbox", checked: true, value: term.id, onchange: showTicked });
    const english = element("bdi", { textContent: term.read_as || term.offer.term });
    const proposal = element("bdi", { textContent: term.offer.proposal, lang: sheet.lang });
    return element("li", {}, element("label", {}, box, english, proposal));
  });
  if (!items.length) return showNextOpen();
  $("skim-list").replaceChildren(...items);
  showTicked();
  showScreen("skim");
}

const skimmedIds = (selector) => [...$("skim-list").querySelectorAll(selector)].map((box) => box.value);

function showTicked() {
  const ticked = skimmedIds("input:checked").length;
  $("confirm-skim").textContent = ticked ? `The ${ticked} ticked ${ticked === 1 ? "is" : "are"} right` : "Go on";
}

function confirmSkim() {
  const ticked = terms.filter((term) => skimmedIds("input:checked").includes(term.id) && isOpen(term));
  writeOwn("doubted", [...readOwn("doubted", []), ...skimmedIds("input:not(:checked)")]);
  if (ticked.length) record(`${counted(ticked.length, "term")} confirmed together.`, ticked.map((term) => [term, { decision: "accept" }]));
  showSkim();
}
