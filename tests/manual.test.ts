import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { program } from "../src/cli/program.ts";
import { packagePath } from "../src/infra/package-path.ts";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(packagePath("docs")).map((file) => `docs/${file}`),
].filter((file) => file.endsWith(".md"));
const read = (page) => readFileSync(packagePath(page), "utf8");

function commandsUnder(command, name = command.name()) {
  return [
    [name, command],
    ...command.commands.flatMap((child) => commandsUnder(child, `${name} ${child.name()}`)),
  ];
}

test.each(commandsUnder(program))("the help of %s ends with an example of it", (name, command) => {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help.split("\nExample:\n")[1]).toContain(name);
});

test("the reference names every command", () => {
  const names = program.commands.map((command) => command.name());
  expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(read("docs/reference.md")))).toEqual([]);
});

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(packagePath(file)) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
