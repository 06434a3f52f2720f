"""Healthy tables of several kinds. Each draws its own character, and one for each owner."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from bench.triage.layouts import Slot

Columns = dict[str, Any]
Floats = npt.NDArray[np.float64]


@dataclass(frozen=True)
class Kind:
    """`fill` makes a file's columns. The names say where each sort of fault can be planted."""

    fill: Callable[[Source, Slot], Columns]
    key: str | None
    varied: str
    measure: str
    time: str | None
    text: str


class Source:
    """The state behind one data set."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = np.random.default_rng(seed)
        self.trait = cache(self._trait)
        self.next_id = int(self.choice("first id", [0, 1, 10**6, 1_500_000_000]))

    def _trait(self, name: str, owner: int = -1) -> float:
        """From 0 to 1, and always the same for this name and owner."""
        return float(np.random.default_rng([self.seed, owner + 1, *name.encode()]).random())

    def choice(self, name: str, options: list[Any]) -> Any:
        return options[int(self.trait(name) * len(options))]

    def level(self, name: str, slot: Slot, spreads: list[float]) -> float:
        """A factor that belongs to the slot's owner."""
        share = min(max(self.trait(name, slot.owner), 1e-3), 1 - 1e-3)
        return math.exp(
            self.choice(f"{name} spread", spreads) * math.log(share / (1 - share)) / 1.8
        )

    def ids(self, slot: Slot) -> npt.NDArray[np.int64]:
        self.next_id += slot.rows
        return np.arange(self.next_id - slot.rows, self.next_id)

    def seconds(self, slot: Slot) -> Floats:
        """In some sets the partitions follow a local clock, or a few rows arrive late."""
        times = np.sort(
            self.random.uniform(slot.start.timestamp(), slot.end.timestamp(), slot.rows)
        )
        is_late = self.random.random(slot.rows) < self.choice("late", [0, 0, 0, 0.002, 0.03])
        offset: int = self.choice("zone", [0, 0, 0, 0, -9, 5]) * 3600
        delays: Floats = is_late * self.random.exponential(3 * 3600, slot.rows)
        return np.asarray(times + offset - delays)

    def timestamps(self, seconds: Floats) -> pa.Array:
        unit, ticks = self.choice("unit", [("ms", 1e3), ("us", 1e6), ("ns", 1e9)])
        return pa.array((seconds * ticks).astype(np.int64), pa.timestamp(unit, "UTC"))

    def holed(self, name: str, slot: Slot, values: Any, rates: list[float]) -> pa.Array:
        """Null rates differ by owner, at weekends and from file to file."""
        rate = self.choice(f"{name} nulls", rates)
        odds = rate / (1 - rate) * self.level(f"{name} nulls", slot, [0, 0, 0.5])
        odds *= self.random.lognormal(0, self.choice(f"{name} wobble", [0, 0.1, 0.3]))
        odds *= self.choice(f"{name} weekend", [1, 1, 2]) if slot.start.weekday() >= 5 else 1
        return pa.array(values, mask=self.random.random(slot.rows) < odds / (1 + odds))

    def skewed(self, slot: Slot, choices: int, power: float = 3) -> npt.NDArray[np.int64]:
        return (self.random.random(slot.rows) ** power * choices).astype(np.int64)

    def labels(self, slot: Slot, names: str, power: float = 2) -> npt.NDArray[np.str_]:
        choices = np.array(names.split(), np.str_)
        return choices[self.skewed(slot, len(choices), power)]


def years(slot: Slot) -> float:
    return slot.start.timestamp() / (365.25 * 86400) - 50


def events(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    prices = random.lognormal(3, source.choice("tail", [0.5, 1, 1.8]), rows) * 1.08 ** years(slot)
    return {
        "event_id": source.ids(slot),
        "user_id": source.holed(
            "user", slot, 10_000 + source.skewed(slot, 200_000), [0, 0.001, 0.02, 0.1]
        ),
        "ts": source.timestamps(source.seconds(slot)),
        "action": source.labels(slot, "view search cart buy refund"),
        "revenue": source.holed("revenue", slot, prices.round(2), [0, 0.05, 0.3]),
        "coupon": source.holed(
            "coupon", slot, source.labels(slot, "SPRING VIP"), [0.7, 0.95, 0.995]
        ),
        "session": [f"s{slot.start:%j%H}-{n}" for n in random.integers(0, 1 + rows // 8, rows)],
        "is_mobile": random.random(rows) < 0.6,
    }


def orders(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    seconds = source.seconds(slot)
    cents = (random.pareto(source.choice("tail", [1.2, 2.5]), rows) + 1) * 900
    cents *= source.level("basket", slot, [0, 0.3, 0.7]) * np.where(
        random.random(rows) < 0.03, -1, 1
    )
    buyers = 1 + int(rows * source.level("buyers", slot, [0, 0.5]))
    return {
        "order_ref": [
            f"{number * 2654435761 % 2**40:010x}" for number in source.ids(slot).tolist()
        ],
        "buyer": source.holed(
            "buyer", slot, 500_000 + source.skewed(slot, 40 + buyers, 1.5), [0, 0.01]
        ),
        "placed": (seconds * 1000).astype(np.int64),
        "shipped": source.holed(
            "shipped",
            slot,
            (seconds + random.gamma(2, 86400, rows)).astype("datetime64[s]"),
            [0.1, 0.3],
        ),
        "total_cents": cents.astype(np.int64),
        "discount": np.where(random.random(rows) < 0.9, 0, random.lognormal(1, 1, rows)),
        "quantity": random.geometric(0.6, rows).astype(np.int32),
        "status": source.labels(slot, "paid sent returned lost", 12),
        "currency": np.full(
            rows, ["EUR", "USD", "GBP"][int(source.trait("currency", slot.owner) * 3)]
        ),
    }


def sensors(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    seconds = source.seconds(slot)
    weather = random.normal(0, 2.5) + 4 * np.sin(seconds * math.tau / 86400)
    mean = source.choice("climate", [3, 12, 22]) + 8 * source.trait("site", slot.owner) - 4
    temperature = mean - 12 * np.cos(seconds * math.tau / 31_557_600) + weather
    pressure = random.normal(1013 + random.normal(0, 6), 2, rows)
    pressure[random.random(rows) < source.choice("glitches", [0, 0, 0.003])] = np.nan
    return {
        "device": source.holed("device", slot, source.skewed(slot, 60, 1) + 100 * slot.owner, [0]),
        "observed": source.timestamps(seconds),
        "temperature": source.holed(
            "temp", slot, (temperature + random.normal(0, 0.4, rows)).astype(np.float32), [0, 0.02]
        ),
        "pressure": pressure,
        "rain": random.exponential(random.lognormal(0, 0.8), rows) * (random.random(rows) < 0.3),
        "vibration": random.normal(0, 0.02 * source.level("shake", slot, [0, 0.6]), rows),
        "meter": source.ids(slot) * 0.37,
        "rssi": random.integers(-95, -40, rows).astype(np.int16),
        "state": source.labels(slot, "ok idle charging degraded", 4),
    }


def snapshots(source: Source, slot: Slot) -> Columns:
    """A slowly changing table: each file has nearly the same rows as the one before."""
    rows = slot.rows
    fixed = [np.random.default_rng([source.seed, slot.owner, n]) for n in range(5)]
    changed = source.random.random(rows) < 0.02
    changed[0] = True
    drift = np.where(changed, source.random.lognormal(0, 0.2, rows), 1)
    born = fixed[0].uniform(-30, 35, rows) * 31_557_600
    is_open = fixed[1].random(rows) < 0.8
    ends = np.where(is_open, 253_402_214_400, fixed[2].uniform(1.3e9, 1.5e9, rows))
    return {
        "account": np.arange(1, rows + 1),
        "branch_id": pa.array(fixed[3].integers(1, 300, rows).astype(np.int32)),
        "born": born.astype(np.int64).astype("datetime64[s]"),
        "valid_to": ends.astype(np.int64).astype("datetime64[s]"),
        "balance": (fixed[4].lognormal(7, 1.5, rows) * drift).round(6),
        "tier": np.array(["basic", "plus", "gold"])[np.arange(rows) % 7 % 3],
    }


def trades(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    market = math.exp(0.5 * math.sin(years(slot) * 2.3) + 0.2 * math.sin(years(slot) * 17))
    price = 80 * market * source.level("price", slot, [0, 0.5]) * random.lognormal(0, 0.01, rows)
    return {
        "seq": source.ids(slot),
        "counterparty": source.holed(
            "party", slot, [f"P{n}" for n in source.skewed(slot, 900)], [0, 0.04]
        ),
        "exec_time_us": (source.seconds(slot) * 1e6).astype(np.int64),
        "px": pa.array(price.round(4)).cast(pa.decimal128(18, 4), safe=False),
        "notional": price * np.ceil(random.pareto(1.1, rows) + 1) * 100,
        "pnl": random.standard_t(3, rows) * 40 * random.lognormal(0, 0.4),
        "venue": source.labels(slot, "XNYS XNAS BATS IEXG DARK"),
    }


def requests(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    load = random.lognormal(0, 0.25) * (2.5 if random.random() < 0.02 else 1)
    failed = random.random(rows) < 0.01 * load
    ends = np.concatenate([[0], random.integers(0, 3, rows).cumsum()])
    return {
        "trace": [random.bytes(8).hex() for _ in range(rows)],
        "client": source.holed(
            "client",
            slot,
            [f"10.0.{n // 250}.{n % 250}" for n in source.skewed(slot, 20_000, 5)],
            [0, 0.005],
        ),
        "received": source.timestamps(source.seconds(slot)),
        "code": np.where(failed, 503, np.array([200, 304, 404])[source.skewed(slot, 3, 8)]),
        "latencyMs": random.lognormal(4, 1.1, rows) * load,
        "size": (random.lognormal(8, 2.2, rows) * (random.random(rows) < 0.8)).astype(np.int64),
        "failure": pa.array(source.labels(slot, "timeout reset"), mask=~failed),
        "route": source.labels(slot, "/ /search /item /cart /login /api/v1 /api/v2 /health"),
        "flags": pa.ListArray.from_arrays(ends, random.integers(0, 9, ends[-1])),
    }


def rides(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    seconds = source.seconds(slot)
    miles = random.gamma(1.5, 2 * source.level("distance", slot, [0, 0.3]), rows)
    place = {"lat": random.normal(40.7, 0.05, rows), "lon": random.normal(-74, 0.05, rows)}
    return {
        "RideNo": source.ids(slot) * 3,
        "DriverID": source.holed("driver", slot, source.skewed(slot, 3000, 1), [0, 0.03]),
        "pickup": source.timestamps(seconds),
        "dropoff": source.timestamps(seconds + miles * 240),
        "origin": pa.StructArray.from_arrays(list(place.values()), list(place)),
        "riders": source.holed("riders", slot, random.geometric(0.7, rows), [0.03, 0.2]),
        "fare": (3 + 2.5 * miles * (1.6 if slot.start.hour < 5 else 1)).round(2),
        "tip": np.where(random.random(rows) < 0.4, 0, miles * 0.5).round(2),
        "payment": source.labels(slot, "card cash app voucher", 3),
    }


def plays(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    length = random.normal(210, 50, rows).clip(20)
    heard = np.where(random.random(rows) < 0.35, random.uniform(0.5, 10, rows), length)
    return {
        "play_key": [f"{number:x}-{number % 97}" for number in source.ids(slot).tolist()],
        "listener": source.holed(
            "listener", slot, source.skewed(slot, 9_000_000, 2) + 1, [0, 0.15]
        ),
        "started": source.seconds(slot).astype(np.int64),
        "heard_s": heard * source.level("patience", slot, [0, 0.2]),
        "rating": source.holed("rating", slot, random.integers(1, 6, rows), [0.6, 0.9]),
        "bitrate": np.array([320, 160, 96])[source.skewed(slot, 3)],
        "platform": source.labels(slot, "ios android web tv car"),
    }


def ledger(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    month_end = 2 if slot.start.day >= 28 else 1
    gross = random.lognormal(5, 2, rows) * month_end * source.level("turnover", slot, [0, 0.4])
    seconds = source.seconds(slot)
    return {
        "entry": source.ids(slot),
        "accountId": source.holed("account", slot, source.skewed(slot, 5000) + 40_000, [0, 0.002]),
        "booked_at": source.timestamps(seconds),
        "value_date": (seconds // 86_400 + random.integers(0, 3, rows)).astype("datetime64[D]"),
        "gross": gross,
        "net": gross * random.choice([-1, 1], rows),
        "fx_rate": np.full(rows, 1.1 + 0.1 * math.sin(years(slot) * 5)),
        "memo": source.holed("memo", slot, source.labels(slot, "rent fee wages"), [0.3, 0.5]),
        "journal": source.labels(slot, "sales purchases bank payroll"),
    }


def meters(source: Source, slot: Slot) -> Columns:
    random, rows = source.random, slot.rows
    seconds = source.seconds(slot)
    winter = 1 + 0.6 * np.cos(seconds * math.tau / 31_557_600)
    sun = np.maximum(0, -np.cos(seconds * math.tau / 86_400)) * random.beta(3, 2)
    return {
        "mpan": source.holed("mpan", slot, [f"M{n:06}" for n in source.skewed(slot, 4000, 1)], [0]),
        "read_ts": source.timestamps(seconds),
        "kwh": random.gamma(2, 0.2, rows) * winter * source.level("use", slot, [0, 0.4]),
        "solar_kwh": (sun * random.uniform(1, 3, rows)).round(3),
        "volts": source.holed("volts", slot, random.normal(230, 3, rows), [0.001, 0.05]),
        "quality": source.labels(slot, "actual estimated substituted", 6),
    }


KINDS = {
    "events": Kind(events, "event_id", "user_id", "revenue", "ts", "action"),
    "orders": Kind(orders, "order_ref", "buyer", "total_cents", "placed", "status"),
    "sensors": Kind(sensors, None, "device", "pressure", "observed", "state"),
    "snapshots": Kind(snapshots, "account", "branch_id", "balance", None, "tier"),
    "trades": Kind(trades, "seq", "counterparty", "notional", "exec_time_us", "venue"),
    "requests": Kind(requests, "trace", "client", "latencyMs", "received", "route"),
    "rides": Kind(rides, "RideNo", "DriverID", "fare", "pickup", "payment"),
    "plays": Kind(plays, "play_key", "listener", "heard_s", "started", "platform"),
    "ledger": Kind(ledger, "entry", "accountId", "gross", "booked_at", "journal"),
    "meters": Kind(meters, None, "mpan", "kwh", "read_ts", "quality"),
}
