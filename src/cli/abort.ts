/** For work that has something to clear away when it is interrupted. */
export function abortOn(interrupted: Promise<void>): AbortSignal {
  const controller = new AbortController();
  void interrupted.then(() => controller.abort());
  return controller.signal;
}
