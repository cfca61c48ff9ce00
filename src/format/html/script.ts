/** The page's filters. It reads only attributes and text, and writes only `hidden`. */
export const SCRIPT = `
const nav = document.querySelector("nav");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function filter() {
  const severities = all(":checked[type=checkbox]", nav).map((box) => box.value);
  const subject = nav.querySelector("select").value;
  const words = nav.querySelector("[type=search]").value.trim().toLowerCase();
  for (const section of all("section")) {
    const title = section.firstElementChild.textContent;
    const cards = all("article", section);
    for (const card of cards) {
      card.hidden = !card.dataset.severity.split(" ").some((name) => severities.includes(name)) ||
        (subject !== "" && !card.dataset.subjects.split(" ").includes(subject)) ||
        (words !== "" && !(title + " " + card.textContent).toLowerCase().includes(words));
    }
    section.hidden = cards.every((card) => card.hidden);
  }
  for (const place of all("li[data-subject]")) place.hidden = subject !== "" && place.dataset.subject !== subject;
  document.getElementById("nothing").hidden = all("section").some((section) => !section.hidden);
}

if (nav) {
  nav.hidden = false;
  nav.addEventListener("input", filter);
  addEventListener("pageshow", filter);
}
`;
