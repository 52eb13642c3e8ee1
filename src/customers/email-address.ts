export function isEmailAddress(value: string): boolean {
  return /^[^\s@<>(),;:"]+@(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}$/u.test(value) && !value.includes("..");
}
