// The types of js/ui/dom.js.

/** Strings and numbers become text. Null, undefined and false draw nothing. */
type Child = Node | string | number | false | null | undefined | Child[];

interface Attributes {
  onclick?: (event: MouseEvent) => unknown;
  oninput?: (event: Event) => unknown;
  onchange?: (event: Event) => unknown;
  onsubmit?: (event: SubmitEvent) => unknown;
  /** Classes to add to the selector's. */
  class?: (string | false | null | undefined)[];
  /** CSS custom properties, without their dashes. */
  vars?: Record<string, string | number>;
  [name: string]: unknown;
}

/** The element that a selector such as `button.primary` makes. */
type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : SVGElement;
