// A tracker's settings, as the policy file gives them.

interface Common {
  token: string;
  /** Without it, the tracker's webhooks are refused, and changes are found by polling alone. */
  webhook_secret?: string | undefined;
  poll_every: number;
}

export interface LinearSettings extends Common {
  kind: "linear";
  /** The team's key, such as ENG. */
  team: string;
  /** Of the GraphQL endpoint. */
  api_url: string;
}

export interface JiraSettings extends Common {
  kind: "jira";
  /** Such as https://acme.atlassian.net. */
  site: string;
  /** For a scoped token, whose calls go to https://api.atlassian.com/ex/jira/CLOUD_ID and not to the site. */
  api_url?: string | undefined;
  email: string;
  /** The project's key, such as ENG. */
  project: string;
  /** By name, such as Bug. */
  issue_type: string;
}

export interface GitHubSettings extends Common {
  kind: "github";
  /** As owner/name. */
  repository: string;
  allow_public: boolean;
  api_url: string;
}

export type TrackerSettings = LinearSettings | JiraSettings | GitHubSettings;
