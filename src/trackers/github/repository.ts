import { z } from "zod";
import type { GitHubSettings } from "../../domain/trackers.ts";
import type { Answer, Service } from "../request.ts";
import { TrackerError } from "../tracker.ts";
import { bodyOf, get, isLimited } from "./api.ts";

const REPOSITORY = z.object({
  id: z.int(),
  full_name: z.string(),
  private: z.boolean(),
  has_issues: z.boolean(),
  archived: z.boolean(),
});
type Repository = z.infer<typeof REPOSITORY>;

export async function findRepository(github: Service, name: string): Promise<Repository> {
  const answer = await get(github, `${github.url}/repos/${name}`);
  if (answer.status !== 404) return bodyOf(github, REPOSITORY, answer);
  throw new TrackerError(
    "denied",
    `GitHub shows this token no repository ${name}. Correct "repository", or give the token access to it.`,
  );
}

function unusable({ full_name }: Repository, obstacle: string): TrackerError {
  return new TrackerError("refused", `The GitHub repository ${full_name} ${obstacle}.`);
}

/** It is asked each time, since a repository can be made public at any moment. */
export async function allowedRepository(github: Service, settings: GitHubSettings): Promise<Repository> {
  const repository = await findRepository(github, settings.repository);
  if (repository.private || settings.allow_public) return repository;
  throw unusable(
    repository,
    'is public, so anyone could read what customers wrote. Use a private one, or set "allow_public"',
  );
}

function obstacleIn(repository: Repository): string | null {
  if (repository.archived) return "is archived. Unarchive it, or use another";
  return repository.has_issues ? null : "has issues turned off. Turn them on in its settings, or use another";
}

export async function repositoryToFileIn(github: Service, settings: GitHubSettings): Promise<Repository> {
  const repository = await allowedRepository(github, settings);
  const obstacle = obstacleIn(repository);
  if (obstacle) throw unusable(repository, obstacle);
  return repository;
}

/** The route that GitHub's own redirects and page links use. It outlasts a change of name or owner. */
export function issuesUrl(github: Service, repositoryId: number): string {
  return `${github.url}/repositories/${repositoryId}/issues`;
}

/**
 * Whether what was asked for in a repository is deleted or closed to us. A token that has lost the
 * repository in the settings gets 404 too, and that throws, or every issue would seem deleted.
 */
export async function isGone(
  github: Service,
  name: string,
  repositoryId: number,
  answer: Answer,
): Promise<boolean> {
  if (![403, 404, 410].includes(answer.status) || isLimited(answer)) return false;
  const present = await findRepository(github, name);
  return answer.status !== 403 || present.id !== repositoryId;
}
