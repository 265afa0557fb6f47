/** The file of the addon for a platform and a processor, as Node names them. */
export function addonName(platform: string, arch: string): string {
  return `zkdilithium.${platform}-${arch}.node`;
}
