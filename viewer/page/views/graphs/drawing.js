// Turns Graphviz's SVG into elements of the page, which zoom and pan.

const SVG = "http://www.w3.org/2000/svg";
const ELEMENTS = new Set(["g", "path", "polygon", "polyline", "ellipse", "text"]);
const ATTRIBUTES = new Set(
  `class transform d points x y cx cy rx ry stroke-width stroke-dasharray text-anchor font-size
   font-weight`.split(/\s+/),
);
const LEGIBLE_SCALE = 0.75;
const LARGEST_FIT = 1.3;

/**
 * Copies shapes and text alone. Colours come from graphs.css, and ids become `data-id`.
 * @param {Element} from
 * @param {Element} to
 */
function copyHarmless(from, to) {
  for (const child of from.children) {
    if (!ELEMENTS.has(child.localName)) continue;
    const copy = to.appendChild(document.createElementNS(SVG, child.localName));
    for (const { name, value } of child.attributes)
      if (ATTRIBUTES.has(name)) copy.setAttribute(name, value);
    if (child.id) copy.setAttribute("data-id", child.id);
    if (child.localName === "text") copy.textContent = child.textContent;
    else copyHarmless(child, copy);
  }
}

/**
 * Graphviz placed each line by its start, in a font that the browser may not have.
 * @param {Element} layer
 */
function centreLabels(layer) {
  const nodes = [...layer.querySelectorAll(".node")];
  const boxes = nodes.map((node) => /** @type {SVGPathElement} */ (node.children[0]).getBBox());
  nodes.forEach((node, i) =>
    d3
      .select(node)
      .selectAll("text")
      .attr("text-anchor", "middle")
      .attr("x", boxes[i].x + boxes[i].width / 2),
  );
}

/** @typedef {{k: number, x: number, y: number}} Zoom */

/**
 * @param {HTMLElement} frame in the document
 * @param {string} text Graphviz's SVG
 * @param {Zoom | null} start
 * @param {(zoom: Zoom) => void} onZoom told where the user has left it
 */
export function insertDrawing(frame, text, start, onZoom) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const [, , width = 1, height = 1] = (parsed.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const svg = frame.appendChild(document.createElementNS(SVG, "svg"));
  const layer = svg.appendChild(document.createElementNS(SVG, "g"));
  copyHarmless(parsed, layer);
  centreLabels(layer);

  const selection = d3.select(/** @type {Element} */ (svg));
  const zoom = d3.zoom().scaleExtent([0.1, 5]);
  selection.call(zoom.on("zoom", () => layer.setAttribute("transform", d3.event.transform)));
  const place = (/** @type {Zoom} */ { k, x, y }) =>
    selection.call(zoom.transform, d3.zoomIdentity.translate(x, y).scale(k));
  const fit = (/** @type {number} */ smallest) => {
    const room = svg.getBoundingClientRect();
    const k = Math.max(smallest, Math.min(room.width / width, room.height / height, LARGEST_FIT));
    const centred = (/** @type {number} */ spare) => Math.max(0, spare / 2);
    place({ k, x: centred(room.width - k * width), y: centred(room.height - k * height) });
  };
  if (start) place(start);
  else fit(Math.min(LEGIBLE_SCALE, Math.max(0.5, frame.clientWidth / width)));
  zoom.on("end", () => onZoom(d3.zoomTransform(svg)));

  return {
    svg,
    fit: () => fit(0.1),
    scale: (/** @type {number} */ factor) => selection.call(zoom.scaleBy, factor),
    pan(/** @type {number} */ x, /** @type {number} */ y) {
      const { k } = d3.zoomTransform(svg);
      selection.call(zoom.translateBy, x / k, y / k);
    },
  };
}
