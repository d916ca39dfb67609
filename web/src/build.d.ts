/** What the build knows and the source cannot. `tooling/page.mjs` fills it in. */
declare module "chalkmine:build" {
  export const isSingleFile: boolean;
  export const catalogues: Record<"en" | "it", import("./engine/types").Catalogue>;
  /** Paths from the page. Each folder is named after its content, so versions never mix. */
  export const runtime: {
    pyscript: string;
    boot: string;
    worker: string;
    /** These are served with `.bin` added. `engine` is one of the `wheels`. */
    interpreter: string;
    library: string[];
    wheels: string[];
    engine: string;
  };
}

declare module "*.css";
