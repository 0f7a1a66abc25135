declare module "abcjs/src/write/svg" {
  export default class Svg {
    insertStyles(styles: string): void;
  }
}
