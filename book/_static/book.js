// Let the keyboard reach anything that scrolls sideways, and size table cells by their text.
function markScrollers() {
  const boxes = "article .math, article mjx-container, article .cell_output, article pre";
  for (const box of document.querySelectorAll(`${boxes}, article .pst-scrollable-table-container`)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const cell of document.querySelectorAll("article td")) {
    const length = cell.textContent.trim().length;
    cell.classList.add(length > 60 ? "sentence" : length > 17 ? "phrase" : "brief");
  }
  // MyST-NB's generic label would hide the words "Show the code" from screen readers.
  for (const toggle of document.querySelectorAll("article summary[aria-label]")) {
    toggle.removeAttribute("aria-label");
  }
});
window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  markScrollers();
});
window.addEventListener("resize", markScrollers);
document.addEventListener("toggle", markScrollers, true);
