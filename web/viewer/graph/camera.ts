// Pans and zooms a picture, and shows in a small map where the reader is.

import { append, classes, fill, html, svg } from "../dom.js";
import type { Point, Rectangle } from "./boxes.js";
import type { Placement } from "./layout.js";

const LEAST_SCALE = 0.01;
const MOST_SCALE = 2.5;
/** Below this, text cannot be read and is not drawn. */
const LEGIBLE_SCALE = 0.32;
const READING_SCALE = 0.8;
/** A press that moves less is a click. */
const DRAG_PIXELS = 4;
const MARGIN = 24;

export class Camera {
  readonly element: HTMLElement;
  readonly canvas: SVGSVGElement = svg("svg", "canvas");
  private readonly world = svg("g");
  private readonly map = svg("svg", "map", { preserveAspectRatio: "none", "aria-hidden": "true" });
  private readonly mapWindow = svg("rect", "window");
  private size = { width: 1, height: 1 };
  private corner: Point = { x: 0, y: 0 };
  private scale = 1;
  /** In pixels, at the last update. */
  private width = 0;

  /** `click` gets what was pressed without dragging. */
  constructor(click: (target: Element) => void) {
    this.canvas.append(this.world);
    this.element = html("div", "camera", { tabindex: 0, role: "application" }, this.canvas, this.map);
    this.canvas.addEventListener("pointerdown", (event) => this.drag(event, click));
    this.canvas.addEventListener("wheel", (event) => this.roll(event), { passive: false });
    for (const name of ["pointerdown", "pointermove"] as const) {
      this.map.addEventListener(name, (event) => event.buttons === 1 && this.jump(event));
    }
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  show(picture: SVGElement, { width, height, boxes, loops }: Placement): void {
    this.size = { width, height };
    fill(this.world, picture);
    const outline = (kind: string, { x, y, width, height }: Rectangle): SVGElement =>
      svg("rect", kind, { x, y, width, height });
    this.map.style.setProperty("--aspect", `${width / height}`);
    this.map.setAttribute("viewBox", `0 0 ${width} ${height}`);
    append(fill(this.map), [
      ...loops.map((loop) => outline("loop", loop)),
      ...boxes.map((box) => outline(classes("block", box.foldedLoop && "loop"), box)),
      this.mapWindow,
    ]);
    this.update();
  }

  fit(): void {
    this.scale = Math.max(LEAST_SCALE, this.fittingScale);
    this.centre({ x: this.size.width / 2, y: this.size.height / 2 });
  }

  /** All of the picture if that can be read, and else the part from `start` down. */
  begin(start: Rectangle): void {
    if (this.fittingScale >= READING_SCALE) {
      this.fit();
      return;
    }
    this.scale = READING_SCALE;
    const sight = this.sight;
    const middle = this.size.width < sight.width ? this.size.width / 2 : start.x + start.width / 2;
    this.centre({ x: middle, y: start.y - MARGIN + sight.height / 2 });
  }

  reveal(rectangle: Rectangle): void {
    if (this.sees(rectangle)) return;
    this.scale = Math.max(this.scale, READING_SCALE);
    this.centre({ x: rectangle.x + rectangle.width / 2, y: rectangle.y + rectangle.height / 2 });
  }

  sees({ x, y, width, height }: Rectangle): boolean {
    const sight = this.sight;
    const isAcross = x + width / 2 > sight.x && x + width / 2 < sight.x + sight.width;
    return this.scale >= LEGIBLE_SCALE && isAcross && y >= sight.y && y + height <= sight.y + sight.height;
  }

  /** In the picture's units. */
  pan(x: number, y: number): void {
    this.corner = { x: this.corner.x + x, y: this.corner.y + y };
    this.update();
  }

  panOnScreen(x: number, y: number): void {
    this.pan(x / this.scale, y / this.scale);
  }

  /** The point, in pixels, stays where it is. */
  zoom(factor: number, x: number = this.element.clientWidth / 2, y: number = this.element.clientHeight / 2): void {
    const scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    const shift = 1 / this.scale - 1 / scale;
    this.scale = scale;
    this.pan(x * shift, y * shift);
  }

  private get fittingScale(): number {
    return Math.min(1, this.element.clientWidth / this.size.width, this.element.clientHeight / this.size.height);
  }

  private get sight(): Rectangle {
    const { clientWidth, clientHeight } = this.element;
    return { ...this.corner, width: clientWidth / this.scale, height: clientHeight / this.scale };
  }

  private centre({ x, y }: Point): void {
    const { width, height } = this.sight;
    this.corner = { x: x - width / 2, y: y - height / 2 };
    this.update();
  }

  /** What was in the middle, from left to right, stays there. */
  private resize(): void {
    this.panOnScreen((this.width - this.element.clientWidth) / 2, 0);
  }

  private update(): void {
    const sight = this.sight;
    this.width = this.element.clientWidth;
    this.world.setAttribute("transform", `scale(${this.scale}) translate(${-sight.x} ${-sight.y})`);
    this.canvas.classList.toggle("far", this.scale < LEGIBLE_SCALE);
    this.map.classList.toggle("needless", this.scale <= this.fittingScale);
    for (const [name, value] of Object.entries(sight)) this.mapWindow.setAttribute(name, `${value}`);
  }

  private roll(event: WheelEvent): void {
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    const exponent = -Math.max(-60, Math.min(60, event.deltaY)) / 200;
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(exponent), event.clientX - left, event.clientY - top);
    else this.panOnScreen(event.deltaX, event.deltaY);
  }

  private drag(press: PointerEvent, click: (target: Element) => void): void {
    if (press.button !== 0) return;
    const target = press.target as Element;
    const listening = new AbortController();
    const { signal } = listening;
    let last = press;
    const follow = (move: PointerEvent): void => {
      if (last === press && Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) < DRAG_PIXELS)
        return;
      this.panOnScreen(last.clientX - move.clientX, last.clientY - move.clientY);
      last = move;
    };
    const release = (event: PointerEvent): void => {
      listening.abort();
      if (last === press && event.type === "pointerup") click(target);
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", release, { signal });
    addEventListener("pointercancel", release, { signal });
  }

  private jump({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.map.getBoundingClientRect();
    this.centre({ x: ((clientX - left) / width) * this.size.width, y: ((clientY - top) / height) * this.size.height });
  }
}
