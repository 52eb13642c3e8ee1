import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";

/** For `catch`: adds to a failure what it has left behind. */
export function failure(outcome: string): (error: unknown) => never {
  return (error) => {
    throw new SetupError(
      `${error instanceof SetupError ? error.message : `${errorText(error)}.`}\n${outcome}`,
    );
  };
}
