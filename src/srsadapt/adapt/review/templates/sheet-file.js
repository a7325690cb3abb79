// The CSV sheet that the reviewer sends back, and can load again.

const OFFERED = ["proposal", "alternative_1", "alternative_2"];

// As in any CSV sheet: an apostrophe keeps a spreadsheet from running a cell, and import takes it off again.
const guarded = (text) => text.replace(/^(?='*[=+\-@])/, "'");
const unguarded = (text) => text.replace(/^'(?='*[=+\-@])/, "");

function saveSheetFile() {
  // Never before the last one, whatever the clock does.
  const saved = Math.max(Date.now(), readOwn("saved", 0) + 1);
  writeOwn("saved", saved);
  const rows = terms.map((term) => {
    const { decision, correction, note, wasAnswered } = answerOf(term);
    const { term: english, proposal, alternative_1, alternative_2 } = term.offer;
    return {
      id: term.id, term: english, proposal, alternative_1, alternative_2, decision, correction, note,
      reviewer, saved: new Date(saved).toISOString(), answered: wasAnswered ? "yes" : "",
      stamp: sheet.stamp, letters: sheet.letters,
    };
  });
  const line = (cells) => cells.map((cell) => `"${guarded(cell.trim()).replaceAll('"', '""')}"`).join(",") + "\r\n";
  const text = "\ufeff" + [Object.keys(rows[0]), ...rows.map(Object.values)].map(line).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `review-${sheet.lang}-${nameKey(reviewer)}.csv`;
  link.click();
  hasUnsavedWork = false;
  return link.download;
}

function parseCsv(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "g");
  const lines = [[]];
  for (const [, quoted, bare, end] of text.matchAll(cell)) {
    lines.at(-1).push(unguarded(quoted?.replaceAll('""', '"') ?? bare));
    if (end !== separator) lines.push([]);
  }
  const [header, ...rows] = lines;
  return rows.map((cells) => Object.fromEntries(header.map((column, place) => [column, cells[place] ?? ""])));
}

// Gives whose sheet it is, and its rows with their terms. Throws an Error that says why it cannot be loaded.
function readSheetFile(text) {
  const byId = new Map(terms.map((term) => [term.id, term]));
  const rows = parseCsv(text).filter((row) => byId.has(row.id) && row.saved && row.reviewer);
  if (!rows.length) throw new Error("That is no sheet that this page saved. Choose the .csv file that Save sheet gave you.");
  if (rows.some((row) => row.stamp !== sheet.stamp)) throw new Error("That sheet was saved from another review page. Send it in as it is.");
  if (rows.some((row) => row.letters !== sheet.letters)) throw new Error("That sheet was saved again by another program, which garbled it.");
  return { name: rows[0].reviewer, rows: rows.map((row) => ({ ...row, term: byId.get(row.id) })) };
}

// An answer that was given here after the sheet was saved stays. Gives what to tell the reviewer.
function takeSheetRows(rows) {
  const saved = Date.parse(rows[0].saved);
  writeOwn("saved", Math.max(saved, readOwn("saved", 0)));
  const changes = [];
  for (const { term, decision, correction, note, answered } of rows) {
    const here = answerOf(term);
    if (note && (!here.note || here.noteTime < saved)) store(term, { note, noteTime: saved });
    if ((answered || decision || correction) && here.time < saved) changes.push([term, { decision, correction, wasAnswered: true, time: saved }]);
  }
  const count = rows.filter(isAnswer).length;
  const description = `Loaded the sheet, with ${counted(count, "answer")}.`;
  if (changes.length) record(description, changes);
  return description;
}
