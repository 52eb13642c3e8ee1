import { z } from "zod";
import { allPages } from "../paging.ts";
import type { Service } from "../request.ts";
import { TrackerError } from "../tracker.ts";
import { confirmToken, get, nextStart } from "./api.ts";

// What a project lets us create.

const ISSUE_TYPE = z.object({ id: z.string(), name: z.string(), subtask: z.boolean().optional() });
type IssueType = z.infer<typeof ISSUE_TYPE>;

const FIELD = z.object({
  fieldId: z.string(),
  name: z.string(),
  required: z.boolean(),
  hasDefaultValue: z.boolean().optional(),
});

// Jira's schema gives each of these lists two names.
const ISSUE_TYPES = z.union([
  z.object({ total: z.number(), issueTypes: z.array(ISSUE_TYPE) }),
  z
    .object({ total: z.number(), createMetaIssueType: z.array(ISSUE_TYPE) })
    .transform(({ total, createMetaIssueType }) => ({ total, issueTypes: createMetaIssueType })),
]);
const FIELDS = z.union([
  z.object({ total: z.number(), fields: z.array(FIELD) }),
  z
    .object({ total: z.number(), results: z.array(FIELD) })
    .transform(({ total, results }) => ({ total, fields: results })),
]);

const SENT_FIELDS = ["summary", "description", "labels"];
/** Jira takes the reporter from the token. */
const FILLED_FIELDS = [...SENT_FIELDS, "project", "issuetype", "reporter"];

async function createMeta<Shape>(
  jira: Service,
  project: string,
  rest: string,
  shape: z.ZodType<Shape>,
): Promise<Shape> {
  const page = await get(jira, `/issue/createmeta/${encodeURIComponent(project)}/issuetypes${rest}`, shape);
  if (page) return page;
  throw new TrackerError(
    "refused",
    `Jira shows this account no project ${project} in which it may create issues. Correct "project", or give the account that permission.`,
  );
}

export async function findIssueType(jira: Service, project: string, wanted: string): Promise<IssueType> {
  const types = await allPages(async (start) => {
    const { issueTypes, total } = await createMeta(jira, project, `?startAt=${start ?? 0}`, ISSUE_TYPES);
    return {
      items: issueTypes.filter(({ subtask }) => !subtask),
      next: nextStart(start, issueTypes.length, total),
    };
  });
  const type = types.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (type) return type;
  await confirmToken(jira);
  const remedy =
    types.length > 0
      ? `Set "issue_type" to one of: ${types.map(({ name }) => name).join(", ")}.`
      : "Give the account permission to create issues there.";
  throw new TrackerError("refused", `The Jira project ${project} offers no issue type ${wanted}. ${remedy}`);
}

/** Throws if the create screen would refuse every issue that we send. */
export async function checkFields(jira: Service, project: string, type: IssueType): Promise<void> {
  const fields = await allPages(async (start) => {
    const page = await createMeta(jira, project, `/${type.id}?startAt=${start ?? 0}`, FIELDS);
    return { items: page.fields, next: nextStart(start, page.fields.length, page.total) };
  });
  const absent = SENT_FIELDS.filter((id) => !fields.some(({ fieldId }) => fieldId === id));
  if (absent.length > 0)
    throw new TrackerError(
      "refused",
      `Jira's create screen for a ${type.name} in ${project} lacks fields that Deskhand fills in. Add these to it: ${absent.join(", ")}.`,
    );
  const unfilled = fields.filter(
    (field) => field.required && !field.hasDefaultValue && !FILLED_FIELDS.includes(field.fieldId),
  );
  if (unfilled.length > 0)
    throw new TrackerError(
      "refused",
      `Jira requires fields of a ${type.name} in ${project} that Deskhand cannot fill in. Make these optional, or give them defaults: ${unfilled.map(({ name }) => name).join(", ")}.`,
    );
}
