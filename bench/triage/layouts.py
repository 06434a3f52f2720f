"""How a data set is cut into files: paths, times and sizes, with all the ways that they vary."""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np

Random = np.random.Generator
DAY = timedelta(days=1)
REGIONS = ["emea", "amer", "apac", "latam", "anz", "nordics", "mena", "india"]


@dataclass(frozen=True)
class Slot:
    """A file that is yet to be filled."""

    path: str
    start: datetime
    end: datetime
    rows: int
    # The customer, region or device that all its rows belong to.
    owner: int = 0
    # The number of its date partition, if the path has a date.
    period: int | None = None


def first_day(random: Random) -> datetime:
    return datetime(2019, 1, 1, tzinfo=UTC) + int(random.integers(0, 2300)) * DAY


def typical_rows(random: Random) -> float:
    return math.exp(random.uniform(math.log(40), math.log(2500)))


def volume(random: Random, times: list[datetime]) -> list[float]:
    """Growth, weekends, nights, a yearly season, noise, and the odd sale or holiday."""
    growth = random.choice([1, 1.5, 3, 10]) if len(times) > 25 else random.uniform(1, 1.5)
    weekend, night = random.choice([1, 0.7, 0.4, 0.15, 1.8]), random.choice([0, 0.5, 0.85])
    season, noise = random.uniform(0, 0.4), random.choice([0.02, 0.08, 0.2])
    is_hourly = times[1] - times[0] < DAY
    by_day = times[1] - times[0] <= DAY
    return [
        growth ** (number / len(times) - 0.5)
        * (weekend if by_day and time.weekday() >= 5 else 1)
        * (1 - night * math.cos((time.hour - 3) * math.tau / 24) if is_hourly else 1)
        * (1 + season * math.sin(time.timetuple().tm_yday * math.tau / 365))
        * random.lognormal(0, noise)
        * (random.choice([0.55, 2.2]) if random.random() < 0.015 else 1)
        for number, time in enumerate(times)
    ]


def namer(random: Random) -> Callable[[int], str]:
    style = random.integers(0, 4)

    def name(part: int) -> str:
        job = uuid.UUID(bytes=random.bytes(16))
        names = [f"part-{part}", f"part-{part:05}-{job}.c000.snappy", job.hex, f"data_{part}"]
        return f"{names[style]}.parquet"

    return name


def cutter(random: Random, rows_per_file: float) -> Callable[[Slot], list[Slot]]:
    """Into equal shards of the whole span, or into full files in turn and a small last one."""
    in_turn = random.random() < 0.5

    def cut(whole: Slot) -> list[Slot]:
        size = max(20, int(rows_per_file))
        if not in_turn:
            count = max(1, round(whole.rows / size))
            return [replace(whole, rows=max(1, whole.rows // count))] * count
        step = (whole.end - whole.start) / whole.rows
        edges = [*range(0, whole.rows, size), whole.rows]
        return [
            replace(whole, start=whole.start + a * step, end=whole.start + b * step, rows=b - a)
            for a, b in pairwise(edges)
        ]

    return cut


def dated(
    pattern: str, step: str = "day", keyed: bool = False
) -> Callable[[Random, int], list[Slot]]:
    """`pattern` is formatted with the time `t`, the `owner` and the file's `name`."""

    def lay_out(random: Random, files: int) -> list[Slot]:
        owners = int(random.integers(2, min(8, max(2, files // 8)) + 1)) if keyed else 1
        parts = int(random.choice([1, 1, 3, 8])) if "{name}" in pattern else 1
        parts = max(1, min(parts, files // (12 * owners)))
        count = max(5, files // (owners * parts))
        start = first_day(random)
        if step == "month":
            edges = [
                datetime(2012 + n // 12, n % 12 + 1, 1, tzinfo=UTC)
                for n in range(min(count, 150) + 1)
            ]
        else:
            length = timedelta(hours=1) if step == "hour" else DAY
            edges = [start + number * length for number in range(count + 1)]
        rows, name, cut = typical_rows(random), namer(random), None
        if parts > 1:
            cut = cutter(random, rows)
        shares = random.lognormal(0, 0.8, owners) if keyed else [1.0]
        slots = []
        for period, size in enumerate(volume(random, edges[:-1])):
            time = edges[period]
            if step == "weekday" and time.weekday() >= 5 and count > 12:
                continue
            for owner, share in enumerate(shares):
                total = max(1, random.poisson(rows * parts * size * share))
                whole = Slot("", time, edges[period + 1], total, owner, period)
                for part, slot in enumerate(cut(whole) if cut else [whole]):
                    path = pattern.format(t=time, owner=REGIONS[owner], name=name(part))
                    slots.append(replace(slot, path=path))
        return slots

    return lay_out


def by_owner(pattern: str) -> Callable[[Random, int], list[Slot]]:
    """Owners from tiny to huge, each over the whole span."""

    def lay_out(random: Random, files: int) -> list[Slot]:
        start, rows, name = first_day(random), typical_rows(random), namer(random)
        cut = cutter(random, 2 * rows)
        slots: list[Slot] = []
        owner = 0
        while len(slots) < files or owner < 5:
            size = int(np.clip(rows * random.lognormal(-0.5, 1.6), 3, 40 * rows))
            whole = Slot("", start, start + 90 * DAY, size, owner)
            for part, slot in enumerate(cut(whole) if "{name}" in pattern else [whole]):
                slots.append(
                    replace(slot, path=pattern.format(owner=1000 + 7 * owner, name=name(part)))
                )
            owner += 1
        return slots

    return lay_out


def flat(random: Random, files: int) -> list[Slot]:
    start, rows, name = first_day(random), typical_rows(random), namer(random)
    noise = random.choice([0, 0.1, 0.6])
    sizes = [max(10, int(rows * random.lognormal(0, noise))) for _ in range(files)]
    sizes[-1] = max(1, int(sizes[-1] * random.uniform(0.01, 1)))
    return [
        Slot(name(number), start + number * DAY / 4, start + (number + 1) * DAY / 4, size)
        for number, size in enumerate(sizes)
    ]


LAYOUTS: dict[str, Callable[[Random, int], list[Slot]]] = {
    "dt": dated("dt={t:%Y-%m-%d}/{name}"),
    "year-month-day": dated("year={t:%Y}/month={t:%m}/day={t:%d}/{name}"),
    "unpadded": dated("year={t.year}/month={t.month}/day={t.day}/{name}"),
    "hour": dated("dt={t:%Y%m%d}/hour={t:%H}/{name}", "hour"),
    "plain": dated("{t:%Y/%m/%d}/{name}"),
    "plain-hour": dated("{t:%Y/%m/%d/%H}/{name}", "hour"),
    "weekdays": dated("{t:%Y-%m-%d}/{name}", "weekday"),
    "names": dated("export_{t:%Y%m%d}.parquet"),
    "monthly": dated("trips_{t:%Y-%m}.parquet", "month"),
    "region-date": dated("region={owner}/date={t:%Y-%m-%d}/{name}", keyed=True),
    "date-region": dated("date={t:%Y-%m-%d}/region={owner}/{name}", keyed=True),
    "region-in-name": dated("{t:%Y-%m-%d}/{owner}.parquet", keyed=True),
    "both-in-name": dated("{owner}_{t:%Y-%m-%d}.parquet", keyed=True),
    "customer": by_owner("customer=c{owner}/{name}"),
    "customer-files": by_owner("tenant_{owner}.parquet"),
    "flat": flat,
}
