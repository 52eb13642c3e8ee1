import { expect, test } from "vitest";
import { MAIL_HELP, mailSettingsSchema } from "../adapters/mail/settings.ts";
import { SLACK_HELP, slackSettingsSchema } from "../adapters/slack/settings.ts";
import { TEAMS_HELP, teamsSettingsSchema } from "../adapters/teams/settings.ts";
import { WEB_HELP, webSettingsSchema } from "../adapters/web/settings.ts";
import { analyticsGraph } from "../graphs/analytics/graph.ts";
import { supportGraph } from "../graphs/support/graph.ts";
import { SETTINGS_HELP } from "../src/infra/config/help.ts";
import { settingsSchema } from "../src/infra/config/settings.ts";

// `npm run generate` writes these files, and the tests fail when one has drifted from the code.

const NOTICE = "Made from the code by `npm run generate`.";

const SECTIONS = [
  ["Deskhand", settingsSchema, SETTINGS_HELP],
  ["Slack", slackSettingsSchema, SLACK_HELP],
  ["Teams", teamsSettingsSchema, TEAMS_HELP],
  ["Web chat", webSettingsSchema, WEB_HELP],
  ["Mail", mailSettingsSchema, MAIL_HELP],
].map(([title, { shape }, help]) => ({
  title,
  settings: Object.entries(help).map(([name, meaning]) => ({
    name,
    meaning,
    fallback: String(shape[name].safeParse(undefined).data ?? "").replace(`${process.cwd()}/`, ""),
  })),
}));

test("the settings page", async () => {
  const tables = SECTIONS.map(({ title, settings }) => {
    const rows = settings.map(
      ({ name, fallback, meaning }) => `| \`${name}\` | ${fallback && `\`${fallback}\``} | ${meaning} |\n`,
    );
    return `## ${title}\n\n| Setting | Default | Meaning |\n| --- | --- | --- |\n${rows.join("")}`;
  });
  const opening = `# Settings\n\n<!-- ${NOTICE} -->\n\nThey come from the environment, then from \`.env\` in the current folder. Those for tracing are under [operations](operations.md).\n`;
  await expect([opening, ...tables].join("\n")).toMatchFileSnapshot("../docs/settings.md");
});

test(".env.example", async () => {
  const blocks = SECTIONS.flatMap(({ settings }) =>
    settings.map(({ name, fallback, meaning }) => `# ${meaning}\n# ${name}=${fallback}\n`),
  );
  await expect([`# ${NOTICE}\n`, ...blocks].join("\n")).toMatchFileSnapshot("../.env.example");
});

test("the graph diagrams", async () => {
  const diagram = async (graph) =>
    `\`\`\`mermaid\n${(await graph.getGraphAsync()).drawMermaid({ withStyles: false }).trim()}\n\`\`\`\n`;
  const page = [
    `# Graphs\n\n<!-- ${NOTICE} -->\n\n## Support\n`,
    await diagram(supportGraph.compile()),
    "## Analytics\n",
    await diagram(analyticsGraph),
  ];
  await expect(page.join("\n")).toMatchFileSnapshot("../docs/graphs.md");
});
