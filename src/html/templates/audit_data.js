// The audit's data, and what all parts of the page derive from it.
const { folder, isByFile, slices, columns, files, groups } = JSON.parse(document.getElementById("data").textContent);

const WHOLE_FILE = -1;
const LEVELS = ["fine", "excused", "warning", "error"];
const rankOf = (group) => LEVELS.indexOf(group.level);

// An unscanned file is no finding, but must not look healthy.
if (files.unscanned.length > 0) {
  const members = files.unscanned.map(([file]) => file);
  const places = members.map((file) => [files.slice[file], WHOLE_FILE]);
  groups.push({ kind: "unscanned", level: "warning", files: members, places, messages: files.unscanned });
}

function addTo(map, key, group) {
  if (!map.has(key)) map.set(key, new Set());
  map.get(key).add(group);
}

const groupsByFile = new Map();
const groupsByPlace = new Map([WHOLE_FILE, ...columns.keys()].map((column) => [column, new Map()]));
for (const group of groups) {
  for (const file of group.files) addTo(groupsByFile, file, group);
  for (const [slice, column] of group.places) addTo(groupsByPlace.get(column), slice, group);
}

const worstRank = (some = []) => [...some].reduce((rank, group) => Math.max(rank, rankOf(group)), 0);
const kindsOf = (some = []) => [...new Set([...some].map((group) => group.kind))];

const sizes = { rows: slices.map(() => 0), files: slices.map(() => 0), bytes: slices.map(() => 0) };
files.slice.forEach((slice, file) => {
  sizes.rows[slice] += files.rows[file];
  sizes.files[slice] += 1;
  sizes.bytes[slice] += files.bytes[file];
});

const TOP = "(top folder)";
function sliceName(index) {
  const { first, last, parts } = slices[index];
  return parts > 1 ? `${first || TOP} … ${last}` : first || TOP;
}

const numberFormat = (options) => new Intl.NumberFormat("en-US", options).format;
const whole = numberFormat({ maximumFractionDigits: 0 });
const sixDigits = numberFormat({ maximumSignificantDigits: 6 });
const threeDigits = numberFormat({ maximumSignificantDigits: 3 });
const compact = numberFormat({ notation: "compact", maximumSignificantDigits: 4 });

function numberText(value, isBrief) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(isBrief ? 1 : 5);
  if (isBrief) return size >= 1e7 ? compact(value) : size >= 100 ? whole(value) : threeDigits(value);
  return size >= 1e5 ? whole(value) : sixDigits(value);
}

// What rounds to 1,000 takes the next unit.
function byteText(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes / 0.9995, 1)) / 3), 5);
  return `${threeDigits(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

function timeText(seconds, isBrief) {
  const time = new Date(seconds * 1000);
  if (Number.isNaN(time.getTime())) return `${numberText(seconds, true)} s`;
  const [day, clock] = time.toISOString().split("T");
  return isBrief ? day : `${day} ${clock.slice(0, 8)}`;
}

const percentText = (share) => (share < 1 && share > 0.999 ? "> 99.9%" : `${threeDigits(share * 100)}%`);

// Gives a function from a value to its text. Infinities come as text already.
function formatOf(column, metric) {
  const isTime = column.isTime && (metric === "min" || metric === "max");
  return (value, isBrief = false) => {
    if (typeof value !== "number") return value ?? "";
    if (isTime) return timeText(value, isBrief || column.isDate);
    return metric === "null_rate" ? percentText(value) : numberText(value, isBrief);
  };
}
