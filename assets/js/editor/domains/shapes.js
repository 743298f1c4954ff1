// Domains in words and in small pictures. A domain is written as in a game file.
import { el } from "../../shell/dom.js";

const size = (domain) =>
  ({ box: domain.bounds?.length, ball: domain.center?.length, polygon: 2, points: domain.points?.[0].length })[
    domain.kind
  ] ?? domain.dimension;

const coordinates = (domain, player) =>
  size(domain) === 1 ? [player] : Array.from({ length: size(domain) }, (_, k) => player + (k + 1));

const rings = ({ exterior, holes }) => (exterior.length ? [exterior, ...holes] : []);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The least and the greatest corner of the box around some points.
const extent = (points) =>
  [Math.min, Math.max].map((end) => [0, 1].map((k) => end(...points.map((point) => point[k]))));

const sum = (one, other) => {
  const decimals = 14 - Math.floor(Math.log10(Math.max(Math.abs(one), Math.abs(other))));
  return Number((one + other).toFixed(Math.min(Math.max(decimals, 0), 100)));
};

const path = (polygon) => polygon.map((ring) => `M${ring.join("L")}Z`).join("");

// A label too long for its place gives way: the fields beside the picture hold the numbers.
const brief = (text, room, instead = "") => (String(text).length <= room ? text : instead);

const words = {
  box: ({ bounds }) => [
    ["Interval", "Rectangle", "Box"][bounds.length - 1],
    bounds.map((ends) => `[${ends.join(", ")}]`).join(" × "),
  ],
  ball: ({ center, radius }) => [
    center.length === 2 ? "Disc" : "Ball",
    `centre (${center.join(", ")}), radius ${radius}`,
  ],
  simplex: ({ dimension }) => ["Simplex", `${dimension} shares that add up to 1`],
  points: ({ points, labels }) => {
    const names = labels?.length ? labels : points.map((point) => (point.length > 1 ? `(${point.join(", ")})` : point));
    return [
      counted(points.length, "point"),
      names.length > 5 ? `${names.slice(0, 4).join(", ")}, …` : names.join(", "),
    ];
  },
  polygon: (domain) => [
    "Polygon",
    `${counted(rings(domain).flat().length, "corner")}, ${counted(domain.holes.length, "hole")}`,
  ],
};

// Each drawing fills a square of side 100: its outline, edges in front, edges behind, and labels.
const segment = (low, high) => ({
  edges: "M4,50H96M4,44V56M96,44V56",
  labels: [
    [4, 66, brief(low, 12)],
    [96, 66, brief(high, 12)],
  ],
});
const drawings = {
  box({ bounds }, names) {
    if (bounds.length === 1) return segment(...bounds[0]);
    const ranges = bounds.map(([low, high], k) => brief(`${names[k]}: ${low} to ${high}`, 18, names[k]));
    if (bounds.length === 3) {
      return {
        outline: "M6,94V30L30,6H94V70L70,94Z",
        edges: "M6,30H70V94M70,30L94,6",
        behind: "M30,6V70H94M30,70L6,94",
        labels: [
          [38, 102, ranges[0]],
          [88, 87, ranges[1], "middle", -45],
          [1, 62, ranges[2], "middle", -90],
        ],
      };
    }
    const sides = bounds.map(([low, high]) => (high - low > 0 ? high - low : 1));
    const [across, up] = sides.map((side) => Math.max((44 * side) / Math.max(...sides), 5));
    return {
      outline: `M${50 - across},${50 - up}H${50 + across}V${50 + up}H${50 - across}Z`,
      labels: [
        [50, 58 + up, ranges[0]],
        [45 - across, 50, ranges[1], "middle", -90],
      ],
    };
  },
  ball({ center, radius }) {
    if (center.length === 1) {
      const ends = [-radius, +radius].map((reach) => sum(+center[0], reach));
      return segment(...ends.map((end) => (Number.isFinite(end) ? end : "")));
    }
    const solid = center.length === 3;
    return {
      outline: "M4,50a46,46 0 0 0 92,0a46,46 0 0 0 -92,0Z",
      edges: `M49,50a1,1 0 1 0 0,-0.1M50,50L82.5,17.5${solid ? "M4,50a46,16 0 0 0 92,0" : ""}`,
      behind: solid && "M4,50a46,16 0 0 1 92,0",
      labels: [
        [50, 59, brief(`(${center.join(", ")})`, 18, "centre")],
        [65, 30, brief(`radius ${radius}`, 11, "radius"), "middle", -45],
      ],
    };
  },
  simplex({ dimension }, names) {
    const all = names.map((name) => `${name} = 1`);
    if (dimension === 2) return segment(all[1], all[0]);
    const labels = [
      [4, 98, all[0]],
      [96, 98, all[1]],
      [50, 5, all[2]],
    ];
    if (dimension === 3) return { outline: "M4,90H96L50,10Z", labels };
    return {
      outline: "M4,78L62,94L96,64L48,8Z",
      edges: "M48,8L62,94",
      behind: "M4,78L96,64",
      labels: [
        [2, 87, all[0]],
        [62, 102, all[1]],
        [102, 74, all[2]],
        [48, 4, all[3]],
      ],
    };
  },
  // Points with more than two coordinates are drawn by their first two.
  points({ points, labels }) {
    const flat = points.map(([across, up = 0]) => [across, up]);
    const [low, high] = extent(flat);
    const scale = 92 / (Math.max(high[0] - low[0], high[1] - low[1]) || 1);
    const places = flat.map((point) =>
      [1, -1].map((sign, k) => 50 + sign * scale * (point[k] - (low[k] + high[k]) / 2)),
    );
    const apart = (place) =>
      places.every((other) => other === place || Math.hypot(other[0] - place[0], other[1] - place[1]) > 12);
    const name = (k) => brief(labels?.[k] ?? points[k].join(", "), 10);
    return {
      dots: places.map((place) => `M${place}h0.01`).join(""),
      labels: places.length > 30 ? [] : places.map((place, k) => [place[0], place[1] + 9, apart(place) ? name(k) : ""]),
    };
  },
  polygon(domain) {
    const [low, high] = extent(rings(domain).flat());
    const scale = 92 / (Math.max(high[0] - low[0], high[1] - low[1]) || 1);
    const place = (point) => [1, -1].map((sign, k) => 50 + sign * scale * (point[k] - (low[k] + high[k]) / 2));
    return { outline: path(rings(domain).map((ring) => ring.map(place))), labels: [] };
  },
};

export const shapes = {
  size,
  coordinates,
  rings,
  counted,
  extent,
  path,
  // Rounding the sum keeps 0.1 + 0.2 short, and a coordinate that does not move keeps its digits.
  shifted: (point, shift) => point.map((at, k) => (shift[k] ? sum(at, shift[k]) : at)),
  isInterval: (domain) => domain.kind === "box" && size(domain) === 1,
  // A name, and the details.
  describe: (domain) => words[domain.kind](domain),

  // What a formula may call a player's action.
  naming(domain, player) {
    if (size(domain) === 1) return `${player} is a number`;
    return `${player} is the point (${coordinates(domain, player).join(", ")})`;
  },

  // Naming a player labels the picture with that player's coordinates.
  picture(domain, player) {
    const names = coordinates(domain, player ?? "x");
    const { labels, ...lines } = drawings[domain.kind](domain, names);
    const label = ([x, y, text, anchor = "middle", angle = 0]) => {
      const transform = `translate(${x} ${y}) rotate(${angle})`;
      return el("svg:text", { transform, "text-anchor": anchor }, String(text));
    };
    const viewBox = player ? "-14 -8 128 120" : "0 0 100 100";
    return el(
      "svg:svg",
      { class: "shape", viewBox, "aria-hidden": true },
      Object.entries(lines).map(([name, d]) => d && el("svg:path", { class: name, d })),
      player ? labels.map(label) : [],
    );
  },
};
