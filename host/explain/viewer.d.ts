// The build bundles web/viewer into this module, so that no host needs a permission to read it.

export const SCRIPT: string;
export const STYLE: string;
