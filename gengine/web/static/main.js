import { $, rove } from "./page.js";
import { startTools } from "./tools.js";
import { startWriting } from "./write.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const refreshers = startTools();

function open(name) {
  for (const tab of tabs) {
    const own = tab.getAttribute("aria-controls");
    tab.ariaSelected = own === name;
    tab.tabIndex = own === name ? 0 : -1;
    $(`#${own}`).hidden = own !== name;
  }
  history.replaceState(null, "", `#/${name}`);
  refreshers[name]?.();
}

const select = (tab) => open(tab.getAttribute("aria-controls"));
rove(tabs, select);
tabs.forEach((tab) => tab.addEventListener("click", () => select(tab)));
document.addEventListener("submit", (event) => event.preventDefault());
const named = () => location.hash.slice(2);
addEventListener("hashchange", () => tabs.some((tab) => tab.getAttribute("aria-controls") === named()) && open(named()));
open(Object.hasOwn(refreshers, named()) ? named() : "write");
startWriting();
