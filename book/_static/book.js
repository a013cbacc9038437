// Let the keyboard reach anything that scrolls sideways, and give sentences in tables room.
function markScrollers() {
  const boxes = "article .math, article mjx-container, article .cell_output, article pre";
  for (const box of document.querySelectorAll(`${boxes}, article .pst-scrollable-table-container`)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const cell of document.querySelectorAll("article td")) {
    cell.classList.toggle("wordy", cell.textContent.length > 60);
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
