/** Differs between any two builds of Gyre that might compile differently. The build writes it. */
export declare const BUILD_DIGEST: string;
