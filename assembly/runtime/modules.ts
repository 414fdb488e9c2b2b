// All that an output with no component can link.

export * from "./core";
export * from "./library/index";
export * from "./library/javascript/index";
