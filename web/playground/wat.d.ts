// The bundler gives a module's text for these.

declare module "*.wat" {
  const text: string;
  export default text;
}
