// The page is whole without this. It adds searching and sorting, and names a dot at once, under a finger too.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function searchForm(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ı", "i");
}

function addSearch(figure, rows) {
  const texts = rows.map((row) => searchForm([...row.cells].map((cell) => cell.textContent).join(" ")));
  const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Search", dir: "auto" });
  input.ariaLabel = `Search: ${figure.querySelector("figcaption").textContent}`;
  const tally = Object.assign(document.createElement("small"), { role: "status" });

  function filter() {
    const words = searchForm(input.value).split(/\s+/);
    rows.forEach((row, place) => {
      row.hidden = !words.every((word) => texts[place].includes(word));
    });
    tally.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  }

  input.addEventListener("input", filter);
  filter();
  const bar = Object.assign(document.createElement("div"), { className: "search" });
  bar.append(input, tally);
  figure.querySelector(".rows").before(bar);
}

function sortRows(table, rows, heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  const textOf = (row) => row.cells[heading.cellIndex].textContent;

  function byText(one, other) {
    return direction * collator.compare(textOf(one), textOf(other));
  }

  function byNumber(one, other) {
    const [first, second] = [parseFloat(textOf(one)), parseFloat(textOf(other))];
    if (Number.isNaN(first) || Number.isNaN(second)) {
      return Number.isNaN(first) - Number.isNaN(second); // an empty cell goes last either way
    }
    return direction * (first - second);
  }

  const sorted = [...rows].sort(heading.classList.contains("number") ? byNumber : byText);
  for (const row of sorted) {
    table.tBodies[0].append(row);
  }
  for (const other of table.tHead.rows[0].cells) {
    other.ariaSort = null;
  }
  heading.ariaSort = direction === 1 ? "ascending" : "descending";
}

for (const figure of document.querySelectorAll(".searchable")) {
  const table = figure.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  addSearch(figure, rows);
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortRows(table, rows, heading));
    heading.append(button);
  }
}

const pointed = Object.assign(document.createElement("div"), { className: "pointed", role: "tooltip", hidden: true });
document.body.append(pointed);
document.addEventListener("pointerover", (event) => {
  const title = event.target.matches(".panel circle") && event.target.querySelector("title");
  pointed.hidden = !title;
  if (title) {
    pointed.textContent = title.textContent;
    pointed.style.left = "0";
    const furthest = document.documentElement.clientWidth - pointed.offsetWidth - 8;
    pointed.style.left = `${Math.max(8, Math.min(event.pageX - pointed.offsetWidth / 2, furthest))}px`;
    pointed.style.top = `${event.pageY - pointed.offsetHeight - 14}px`;
  }
});
