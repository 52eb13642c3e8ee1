/** A link's label may be its address without the scheme. A password is then found, and masked, only in the address. */
export function repeatsSignIn(label: string, url: string): boolean {
  return label.includes("@") && /:\/\/[^\s:/]*:/.test(url) && url.includes(label);
}
