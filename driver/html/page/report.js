// Shows the findings and launches that match the filters. Without scripts, all are shown.
const filters = document.getElementById("filters");
const findings = [...document.querySelectorAll("article")];

function matches(item) {
  return [...filters.querySelectorAll("select")].every(
    ({ name, value }) => !value || !(name in item.dataset) || item.dataset[name] === value,
  );
}

function update() {
  for (const item of document.querySelectorAll("[data-file]")) item.hidden = !matches(item);
  for (const habit of document.querySelectorAll(".habit")) habit.hidden = !habit.querySelector("article:not([hidden])");
  const shown = findings.filter((item) => !item.hidden).length;
  filters.querySelector("output").textContent = `${shown} of ${findings.length} shown`;
}

for (const select of filters.querySelectorAll("select")) {
  const values = new Set(findings.map((item) => item.dataset[select.name]));
  for (const value of [...values].sort()) select.add(new Option(value, value));
}
filters.addEventListener("change", update);
filters.hidden = false;
update();
