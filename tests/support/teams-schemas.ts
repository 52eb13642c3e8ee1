import { createRequire } from "node:module";

// Microsoft's own checks. Both packages are large, and so are loaded at their first use.
const require = createRequire(import.meta.url);

/** The library reads these by hand, so they are in no element's list of properties. */
const READ_BY_HAND = {
  AdaptiveCard: ["body", "actions", "msteams"],
  RichTextBlock: ["inlines"],
  ActionSet: ["actions"],
  Table: ["rows"],
  TableRow: ["cells"],
  TableCell: ["items"],
  "Action.ShowCard": ["card"],
};

/** What the Adaptive Cards library finds wrong with a card, at the version that the card states. */
export function cardProblems(card) {
  const { AdaptiveCard, SerializationContext, Version } = require("adaptivecards/dist/adaptivecards.js");
  const context = new SerializationContext(Version.parse(card.version));
  const problems = [];
  // The library passes over properties that it does not know, or that are too new, and over fallbacks.
  const inspect = (parsed, source) => {
    const schema = parsed.getSchema();
    const known = Array.from({ length: schema.getCount() }, (_, index) => schema.getItemAt(index))
      .filter(({ targetVersion }) => targetVersion.compareTo(context.targetVersion) <= 0)
      .map(({ name }) => name)
      .concat("type", "fallback", READ_BY_HAND[source.type] ?? []);
    for (const name of Object.keys(source))
      if (!known.includes(name)) problems.push(`${source.type} has no property "${name}".`);
    if (source.fallback) context.parseAction(parsed.parent, source.fallback, [], false);
  };
  context.onParseElement = inspect;
  context.onParseAction = inspect;
  const parsed = new AdaptiveCard();
  parsed.parse(card, context);
  const events = [
    ...Array.from({ length: context.eventCount }, (_, index) => context.getEventAt(index)),
    ...parsed.validateProperties().validationEvents,
  ];
  return [...new Set([...problems, ...events.map(({ message }) => message)])];
}

/** What Microsoft's published schema, of the manifest's own version, finds wrong with it. */
export function manifestProblems(manifest) {
  const { ManifestUtil } = require("@microsoft/app-manifest");
  const schema = require(
    `@microsoft/app-manifest/build/json-schemas/teams/v${manifest.manifestVersion}/MicrosoftTeams.schema.json`,
  );
  return ManifestUtil.validateManifestAgainstSchema(manifest, schema);
}
