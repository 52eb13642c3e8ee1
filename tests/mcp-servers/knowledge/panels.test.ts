import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { readPage } from "../../../mcp-servers/knowledge/reading/read-page.ts";
import { searchFolder } from "../../../mcp-servers/knowledge/search.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { folderOf } from "./support.ts";

const WINDOWS = ["Download the setup file.", "Run it as an administrator."];
const MAC = ["Download the disk image.", "Drag the app to Applications."];
const INTRO = "The desktop app shows your bookings.";
const AFTER = "Updates arrive by themselves every month.";

const numbered = (steps, indent = "") => steps.map((step, at) => `${indent}${at + 1}. ${step}`).join("\n");
const [win, mac] = [WINDOWS, MAC].map((steps) => `<ol><li>${steps.join("<li>")}</ol>`);
const both = (write) => write("Windows", win, "w") + write("macOS", mac, "m");
const bothInMarkdown = (write) => `${write("Windows", WINDOWS)}\n\n${write("macOS", MAC)}`;

const HTML = {
  "aria-labelledby": `<div role="tablist">${both((name, _, id) => `<button role="tab" id="${id}">${name}</button>`)}</div>
    <div role="tabpanel" aria-labelledby="w">${win}</div><div role="tabpanel" aria-labelledby="m" hidden>${mac}</div>`,
  "aria-controls, in another order": `<button role="tab" aria-controls="m">macOS</button><button role="tab" aria-controls="w">Windows</button>
    ${both((_, steps, id) => `<section id="${id}" style="display: none">${steps}</section>`)}`,
  Docusaurus: `<div class="tabs-container"><ul role="tablist">${both((name) => `<li role="tab">${name}</li>`)}</ul>
    <div><div role="tabpanel">${win}</div><div role="tabpanel" hidden="">${mac}</div></div></div>`,
  "Bootstrap tabs": `<nav><ul class="nav nav-tabs">${both((name, _, id) => `<li><a data-toggle="tab" href="#${id}">${name}</a>`)}</ul></nav>
    <div class="tab-content">${both((_, steps, id) => `<div class="tab-pane fade" id="${id}">${steps}</div>`)}</div>`,
  "a Bootstrap accordion": both(
    (name, steps, id) => `<h2><button data-bs-toggle="collapse" data-bs-target="#${id}">${name}</button></h2>
      <div id="${id}" class="collapse">${steps}</div>`,
  ),
  MkDocs: `<div class="tabbed-set"><input type="radio"><input type="radio"><div class="tabbed-labels">${both((name) => `<label>${name}</label>`)}</div>
    <div class="tabbed-content">${both((_, steps) => `<div class="tabbed-block">${steps}</div>`)}</div></div>`,
  "older MkDocs": `<div class="tabbed-set">${both((name, steps) => `<input type="radio"><label>${name}</label><div class="tabbed-content">${steps}</div>`)}</div>`,
  details: both((name, steps) => `<details><summary>${name}</summary>${steps}</details>`),
  "buttons in a list": `<ul>${both(
    (
      name,
      steps,
      id,
    ) => `<li><button aria-expanded="false" aria-controls="${id}">${name}<span aria-hidden="true">+</span></button>
      <div id="${id}" aria-hidden="true">${steps}</div>`,
  )}</ul>`,
  "buttons that name no region": `<dl>${both((name, steps) => `<dt><button aria-expanded="false">${name}</button></dt><dd hidden>${steps}</dd>`)}</dl>`,
  "until-found": both(
    (name, steps) =>
      `<h3><button aria-expanded="false">${name}</button></h3><div hidden="until-found">${steps}</div>`,
  ),
};

const MARKDOWN = {
  TabItem: `<Tabs>\n${bothInMarkdown((name, steps) => `  <TabItem value="${name[0]}" label="${name}">\n${numbered(steps, "    ")}\n  </TabItem>`)}\n</Tabs>`,
  "labels on Tabs": `<Tabs values={[{label: 'macOS', value: 'm'}, {label: 'Windows', value: 'W'}]}>
${bothInMarkdown((name, steps) => `<TabItem value='${name[0]}'>\n${numbered(steps)}\n</TabItem>`)}\n</Tabs>`,
  Nextra: `<Tabs items={['Windows', 'macOS']}>\n${bothInMarkdown((_, steps) => `<Tabs.Tab>\n${numbered(steps)}\n</Tabs.Tab>`)}\n</Tabs>`,
  "Mintlify tabs": bothInMarkdown((name, steps) => `<Tab title="${name}">\n${numbered(steps)}\n</Tab>`),
  "Mintlify accordions": bothInMarkdown(
    (name, steps) => `<Accordion icon="box" title={"${name}"}>\n${numbered(steps)}\n</Accordion>`,
  ),
  "details in Markdown": bothInMarkdown(
    (name, steps) => `<details>\n<summary><b>${name}</b></summary>\n${numbered(steps)}\n</details>`,
  ),
  "MkDocs source": bothInMarkdown((name, steps) => `=== "${name}"\n\n${numbered(steps, "    ")}`),
  GitBook: bothInMarkdown((name, steps) => `{% tab title="${name}" %}\n${numbered(steps)}\n{% endtab %}`),
};

const inHtml = (tabs) => `<main><h1>Install the desktop app</h1><p>${INTRO}</p>${tabs}<p>${AFTER}</p></main>`;
const inMarkdown = (tabs) => `# Install the desktop app\n\n${INTRO}\n\n${tabs}\n\n${AFTER}`;

async function passagesOf(format, source) {
  const { passages } = await readPage({ path: "page", format, bytes: Buffer.from(source) });
  return passages.map(({ heading, text }) => [heading, text]);
}

test.each([
  ...Object.entries(HTML).map(([kind, tabs]) => [kind, "html", inHtml(tabs)]),
  ...Object.entries(MARKDOWN).map(([kind, tabs]) => [kind, "markdown", inMarkdown(tabs)]),
])("%s: each panel is read under its label, and what follows under none", async (_, format, source) => {
  expect(await passagesOf(format, source)).toEqual([
    [null, INTRO],
    ["Windows", numbered(WINDOWS)],
    ["macOS", numbered(MAC)],
    [null, AFTER],
  ]);
});

test.each([
  ["install.html", inHtml(HTML.Docusaurus)],
  ["install.html", inHtml(`<h2>Steps for each system</h2>${HTML["aria-labelledby"]}`)],
  ["install.mdx", inMarkdown(MARKDOWN.TabItem)],
])("a question that names a tab of %s is answered with its steps alone", async (path, source) => {
  const folder = folderOf({ [path]: source });
  cpSync(packagePath("examples", "help-centre"), folder, { recursive: true });
  const help = await searchFolder(folder, null);
  for (const [question, steps, others] of [
    ["how do I install the desktop app on macOS?", MAC, WINDOWS],
    ["install desktop app macOS", MAC, WINDOWS],
    ["how do I install the desktop app on Windows?", WINDOWS, MAC],
  ]) {
    const { confident, passages, excerpt } = await help.search(question, {
      includeInternal: false,
      limit: 1,
    });
    const quoted = confident ? (excerpt ?? passages[0].text) : "";
    expect(quoted, question).toContain(numbered(steps));
    expect(quoted, question).not.toContain(others[1]);
  }
});

const tabs = (panels) =>
  `<ul role="tablist"><li role="tab">${Object.keys(panels).join('<li role="tab">')}</ul>
   ${Object.values(panels)
     .map((content) => `<div role="tabpanel" hidden>${content}</div>`)
     .join("")}`;

test.each([
  [
    "html",
    `<h1>A</h1><h2>Setup</h2>${tabs({ Linux: `${tabs({ Debian: "apt", Fedora: "dnf" })}<p>Reboot</p>`, macOS: "<h2>Brew</h2>brew" })}Done`,
  ],
  [
    "markdown",
    `# A\n## Setup\n<Tab title="Linux"><Tab title="Debian">apt</Tab><Tab title="Fedora">dnf</Tab>Reboot</Tab>
<Tab title="macOS">\n## Brew\nbrew</Tab>Done`,
  ],
  [
    "markdown",
    `# A\n## Setup\n=== "Linux"\n    === "Debian"\n        apt\n    === "Fedora"\n        dnf\n\n    Reboot\n=== "macOS"\n    ## Brew\n    brew\n\nDone`,
  ],
])("nested tabs and headings in %s keep every label above them", async (format, source) => {
  expect(await passagesOf(format, source)).toEqual([
    ["Setup: Linux: Debian", "apt"],
    ["Setup: Linux: Fedora", "dnf"],
    ["Setup: Linux", "Reboot"],
    ["Setup: macOS: Brew", "brew"],
    ["Setup", "Done"],
  ]);
});

test("a lead-in goes with each tab, and a list goes on after tabs in one of its steps", async () => {
  const row = tabs({ npm: "<pre>npm i</pre>", Yarn: "<pre>yarn</pre>" });
  expect(await passagesOf("html", `<p>Run this:</p>${row}<ol><li>Fetch it${row}<li>Start it</ol>`)).toEqual([
    ["npm", "Run this:\n\n```\nnpm i\n```"],
    ["Yarn", "Run this:\n\n```\nyarn\n```"],
    [null, "1. Fetch it"],
    ["npm", "```\nnpm i\n```"],
    ["Yarn", "```\nyarn\n```"],
    [null, "2. Start it"],
  ]);
});

test("a panel gets no other tab's label when only some panels are in the page", async () => {
  const row =
    '<ul role="tablist"><li role="tab">Windows<li role="tab" aria-selected="true">macOS<li role="tab">Linux</ul>';
  const panel = (text) => `<div role="tabpanel">${text}</div>`;
  expect(await passagesOf("html", row + panel("Drag") + row + panel("One") + panel("Two"))).toEqual([
    ["macOS", "Drag"],
    [null, "One"],
    [null, "Two"],
  ]);
});

test.each([
  ["html", "<table><tr><th>Plan<tr><td><details><summary>Gold </summary>Ten seats</details></table>"],
  ["markdown", "| Plan |\n|-|\n| <details><summary>Gold</summary>Ten seats</details> |"],
])("a fold in a table in %s stays in its cell", async (format, source) => {
  expect(await passagesOf(format, source)).toEqual([
    [null, expect.stringMatching(/^\| Plan \|\n.*\n\| Gold ?Ten seats \|$/)],
  ]);
});

test.each([
  '<p hidden>Secret</p><p style="color: red; DISPLAY:none">Secret</p><div aria-hidden="true">Secret</div>',
  '<button aria-expanded="false" aria-controls="a">More</button><ul id="a" hidden><li><a href="https://example.com">Secret</a></ul>',
  '<button aria-expanded="false" aria-haspopup="true" aria-controls="a">Share</button><div id="a" hidden>Secret</div>',
  '<button aria-expanded="false" aria-controls="a">Sign up</button><div id="a" role="dialog" hidden>Secret</div>',
  '<button data-bs-toggle="modal" data-bs-target="#a">Open</button><div id="a" class="modal" aria-hidden="true">Secret</div>',
  '<nav><button aria-expanded="false" aria-controls="a">Menu</button></nav><div id="a" hidden>Secret</div>',
  '<button aria-expanded="false" aria-controls="a"><svg></svg></button><div id="a" hidden>Secret</div>',
  `<div class="cookie-banner">${tabs({ Secret: "Secret" })}</div><div hidden>${tabs({ Secret: "Secret" })}</div>`,
  "<details hidden><summary>Secret</summary>Secret</details>",
  tabs({ Linux: "Open<p hidden>Secret</p>" }),
])("what is hidden for another reason stays unread: %s", async (hidden) => {
  expect(JSON.stringify(await passagesOf("html", inHtml(hidden)))).not.toContain("Secret");
});
