// Tabs within a page: a [role=tablist] of [role=tab] buttons, each naming its panel in aria-controls.

const tabsBeside = (tab) => [...tab.closest("[role=tablist]").querySelectorAll("[role=tab]")];

let latest;

function select(chosen) {
  latest = chosen;
  for (const tab of tabsBeside(chosen)) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[role=tab]");
  if (tab) select(tab);
});

document.addEventListener("keydown", ({ target, key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step || !target.matches("[role=tab]")) return;
  const tabs = tabsBeside(target);
  const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
  next.focus();
  next.click();
});

document.addEventListener("live:updated", () => latest?.isConnected && select(latest));
