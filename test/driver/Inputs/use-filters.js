// Uses the report's filters as a reader would, and leaves what is seen as the page's text.
const visible = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
const seen = ["overview: " + visible("#overview tr").map((row) => row.innerText.replace(/\s+/g, " ")).join("; ")];

function look(step) {
  const files = visible("article").map((item) => item.dataset.file).join(", ");
  seen.push(`${step}: ${visible("output")[0].value}: ${files}; ${visible("tr[data-file]").length} launches`);
}

function choose(name, value) {
  const [select] = visible(`select[name=${name}]`);
  select.value = value;
  select.dispatchEvent(new Event("change", { bubbles: true }));
  look(name);
}

look("at first");
choose("severity", "warning");
choose("check", "cuda-block-limit");
choose("severity", "");
choose("file", 'z "<i>.cu');
document.body.textContent = seen.join("\n");
