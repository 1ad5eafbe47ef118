// Made by ../icons.ts. The names are those at https://lucide.dev/icons.
declare module "icons/*" {
  const Icon: import("svelte").Component<{ size: number; strokeWidth?: number; fill?: string }>;
  export default Icon;
}
