// Runs inside the browser, so it may use nothing from outside this function.
// Returns what is wrong with the layout of the page or SVG file that is open.
export function inspect() {
  const faults = [];
  const root = document.documentElement;
  const isPage = root.localName === "html";
  if (isPage && root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  if (document.querySelector("script, img, main b:not(dd > b)")) faults.push("text became markup");

  const shown = (element) => element.getBoundingClientRect().width > 0;
  for (const chart of document.querySelectorAll(".chart")) {
    if ([...chart.querySelectorAll("svg")].filter(shown).length !== 1) {
      faults.push("a chart is not shown exactly once");
    }
  }
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  for (const svg of [...document.querySelectorAll("svg")].filter(shown)) {
    const fault = (what) => faults.push(`${svg.getAttribute("aria-label") ?? "the chart"}: ${what}`);
    if (!svg.querySelector(".axis-label")) fault("no axis has a label");
    if (svg.querySelector(".axis-label:empty")) fault("an axis has no label");
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => ({
      words: text.textContent,
      box: text.getBoundingClientRect(),
      size: (parseFloat(text.getAttribute("font-size")) * frame.width) / svg.viewBox.baseVal.width,
    }));
    texts.forEach(({ words, box, size }, index) => {
      const outside = Math.max(
        frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
      if (outside > 1.5) fault(`"${words}" is clipped`);
      if (size < 9) fault(`"${words}" is too small to read`);
      for (const other of texts.slice(index + 1)) {
        // A text's box is a little taller than its letters.
        if (shared(box, other.box, "left", "right") > 1.5 && shared(box, other.box, "top", "bottom") > 2.5) {
          fault(`"${words}" overlaps "${other.words}"`);
        }
      }
    });
  }
  return faults;
}
