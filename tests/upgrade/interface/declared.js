import { createRequire } from "node:module";
import { join } from "node:path";
import { schemaNames } from "./names.js";

// What a checkout declares, read from its live commands, schemas and routers. It runs in the checkout's process.

const SETTINGS_MODULES = [
  "src/infra/config/settings.js",
  ...["slack", "teams", "web", "mail"].map((adapter) => `adapters/${adapter}/settings.js`),
];
/** Libraries read these for themselves, so they are in no schema. */
const TRACING_SETTINGS = ["OTEL_EXPORTER_OTLP_ENDPOINT", "LANGSMITH_TRACING", "LANGSMITH_API_KEY"];

function argumentNames(command, argument, position) {
  const name = `argument ${position + 1}`;
  return [
    `${command} ${name}`,
    ...(argument.required ? [`${command} requires ${name}`] : []),
    ...(argument.variadic ? [`${command} ${name} repeats`] : []),
    ...(argument.argChoices ?? []).map((choice) => `${command} ${name} = ${choice}`),
  ];
}

function flagNames(command, option) {
  const spellings = [option.long, option.short].filter(Boolean);
  return [
    ...spellings.map((flag) => `${command} ${flag}${option.required ? " VALUE" : ""}`),
    ...(option.argChoices ?? []).map((choice) => `${command} ${spellings[0]} = ${choice}`),
    ...(option.mandatory ? [`${command} requires ${spellings[0]}`] : []),
  ];
}

function commandNames(command, parent = "command") {
  // The first list lacks --help, and the second the hidden flags.
  const options = [...command.options, ...command.createHelp().visibleOptions(command)];
  return [command.name(), ...command.aliases()].flatMap((word) => {
    const name = `${parent} ${word}`;
    return [
      name,
      ...command.registeredArguments.flatMap((argument, position) => argumentNames(name, argument, position)),
      ...options.flatMap((option) => flagNames(name, option)),
      ...command.commands.flatMap((child) => commandNames(child, name)),
    ];
  });
}

/** A placeholder is required when the policy refuses a wording that has all the others. */
function templateNames({ TEMPLATES, placeholdersIn }, policy) {
  return Object.entries(TEMPLATES).flatMap(([name, standard]) => {
    const accepts = (text) => policy.safeParse({ templates: { [name]: text } }).success;
    const all = [...new Set(["bot", ...placeholdersIn(standard)])].map((one) => `{${one}}`);
    if (!accepts(all.join(" "))) return [];
    const required = all.filter((one) => !accepts(`Without it: ${all.join(" ").replace(one, "")}`));
    return [
      `template ${name}`,
      ...all.map((one) => `template ${name} ${one}`),
      ...required.map((one) => `template ${name} requires ${one}`),
    ];
  });
}

export async function declaredNames(root, program) {
  const load = (path) => import(join(root, "dist", path));
  const jsonSchema = (schema) => schema.toJSONSchema({ io: "input", unrepresentable: "any" });
  const settings = (await Promise.all(SETTINGS_MODULES.map(load)))
    .flatMap(Object.entries)
    .filter(([name]) => /settingsSchema$/i.test(name))
    .flatMap(([, schema]) => Object.entries(jsonSchema(schema).properties));
  const { loadConfig } = await load("src/app/config.js");
  const { tracing } = loadConfig(Object.fromEntries(TRACING_SETTINGS.map((name) => [name, "set"])));
  const policy = (await load("src/desk/policy/schema.js")).policySchema((address) => address, {});
  const { ACTIONS } = await load("src/domain/message.js");
  const { processMetrics } = await load("src/infra/metrics.js");
  const ownMetrics = processMetrics.getMetricsAsArray().filter(({ name }) => name.startsWith("deskhand_"));
  return [
    ...commandNames(program),
    ...settings.flatMap(([name, schema]) => schemaNames(`setting ${name}`, schema)),
    ...Object.keys(tracing).map((name) => `setting ${name}`),
    ...schemaNames("policy ", jsonSchema(policy)).filter((name) => !name.startsWith("policy .templates.")),
    ...templateNames(await load("src/domain/wording.js"), policy),
    ...ACTIONS.map((action) => `button ${action}`),
    // A label is on the metrics page only once it has been counted.
    ...ownMetrics.flatMap(({ name, labelNames }) =>
      labelNames.map((label) => `metric ${name} label ${label}`),
    ),
  ];
}

/** Express forgets where a router is mounted, so this notes it. What it returns lists the last server's routes. */
export function watchRoutes(root) {
  const { Router, application } = createRequire(join(root, "package.json"))("express");
  const mountedAt = new WeakMap();
  const { use } = Router.prototype;
  const { listen } = application;
  let app;
  Router.prototype.use = function (...args) {
    const before = this.stack.length;
    use.apply(this, args);
    const path = typeof args[0] === "string" ? args[0].replace(/\/$/, "") : "";
    for (const layer of this.stack.slice(before)) mountedAt.set(layer, path);
    return this;
  };
  application.listen = function (...args) {
    app = this;
    return listen.apply(this, args);
  };

  function routesIn(router, prefix) {
    return router.stack.flatMap((layer) => {
      if (!layer.route) {
        const path = prefix + (mountedAt.get(layer) ?? "");
        return [
          ...(path ? [`route ${path}`] : []),
          ...(layer.handle.stack ? routesIn(layer.handle, path) : []),
        ];
      }
      const methods = layer.route.methods._all ? ["get", "post"] : Object.keys(layer.route.methods);
      // A parameter's name, and a slash at the end, mean nothing to a client.
      const paths = [layer.route.path]
        .flat()
        .map((path) => (prefix + path).replace(/:\w+/g, "*").replace(/(.)\/$/, "$1"));
      return paths.flatMap((path) => methods.map((method) => `route ${method.toUpperCase()} ${path}`));
    });
  }
  return () => routesIn(app.router, "");
}
